"""Where this machine has no font for a script, one of the Noto fonts that PyMuPDF carries fills the gap."""

import base64
import contextlib
import logging
from collections.abc import Iterable, Iterator

FACE = '@font-face { font-family: %s; src: url("data:font/otf;base64,%s") }'


@contextlib.contextmanager
def noting_gaps() -> Iterator[set[str]]:
    """WeasyPrint tells of a character that it cannot draw only in its log."""
    gaps: set[str] = set()

    def note(record: logging.LogRecord) -> bool:
        if missing := str(record.msg).startswith(".notdef"):
            gaps.add(str(next(iter(record.args or ""), "")))
        return not missing

    log = logging.getLogger("weasyprint")
    log.addFilter(note)
    try:
        yield gaps
    finally:
        log.removeFilter(note)


def with_faces(css: str, characters: Iterable[str]) -> str:
    """The stylesheet, with families that can draw them wherever it says `/* fallback */`."""
    from pymupdf import Font, mupdf

    plain, files = Font("helv"), {}
    for character in sorted(characters):
        glyph, font = mupdf.fz_encode_character_with_fallback(plain.this, ord(character), 0, 0)
        if glyph and (name := mupdf.fz_font_name(font)) not in files:
            files[name] = mupdf.fz_buffer_extract_copy(
                mupdf.FzBuffer(mupdf.ll_fz_keep_buffer(font.m_internal.buffer))
            )
    sources = {f"f{n}": base64.b64encode(data).decode() for n, data in enumerate(files.values())}
    faces = "".join(FACE % each for each in sources.items())
    return faces + css.replace("/* fallback */", "".join(f"{name}, " for name in sources))
