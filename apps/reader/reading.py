"""Reads a file, whatever it is called.

Each file is read in a new process, so a format's libraries are imported only when it is met.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, NoReturn

from apps.reader.document import AS_IT_COMES, Reading, UnreadableError, Wanted
from apps.reader.limits import LARGEST_FILE, Progress, too_large

_ADVICE = "Upload a PDF, a Word (.docx) or OpenDocument (.odt) file, official XML, HTML or plain text."
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_IMAGES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*", b"RIFF")
# The first tag, after any declaration, comments and document type.
_FIRST_TAG = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE\s+(?P<type>\w*)[^\[>]*(?:\[.*?\]\s*)?>)*+"
    r"<(?P<tag>[A-Za-z][\w:.-]*)[\s/>]",
    re.DOTALL | re.IGNORECASE,
)
_HTML_TAGS = {
    "a", "b", "br", "img", "ol", "ul", "meta", "title", "link", "style", "script", "div", "p", "pre", "table",
    "span", "font", "center", "main", "article", "section", "h1", "h2", "h3",
}  # fmt: skip


@dataclass
class Source:
    """A file's content, and what is asked of its reader."""

    data: bytes
    wanted: Wanted
    progress: Progress

    @cached_property
    def text(self) -> str:
        from apps.text.decoding import decode

        if (text := decode(self.data)) is None:
            raise UnreadableError(f"The file holds binary data, not text. {_ADVICE}")
        return text.lstrip("\ufeff")

    @cached_property
    def markup(self) -> str:
        """Which of "html" and "xml" the text is. Empty if it is neither."""
        found = _FIRST_TAG.match(self.text)
        if found is None:
            return ""
        tag = found["tag"].lower()
        if tag in ("html", "head", "body") or (found["type"] or "").lower() == "html":
            return "html"
        # Markdown and plain text may start with a tag too, but do not end with one.
        is_declared = found["type"] or "<?xml" in found[0] or "xmlns" in self.text[found.end() :][:200]
        if not is_declared and not self.text.rstrip().endswith(">"):
            return ""
        return "html" if tag in _HTML_TAGS else "xml"


class Format(NamedTuple):
    """A kind of file: how to know one by its content, and how to read it."""

    matches: Callable[[Source], bool]
    read: Callable[[Source], Reading]


def is_pdf(source: Source) -> bool:
    data = source.data
    return data.startswith(b"%PDF-") or (b"%PDF-" in data[:1024] and b"endobj" in data)


def is_word(source: Source) -> bool:
    return source.data.startswith(_ZIP) and not _is_odt(source)


def _is_odt(source: Source) -> bool:
    """An OpenDocument archive starts with the entry that names its type."""
    return source.data.startswith(_ZIP) and source.data[30:38] == b"mimetype"


def _is_flat_odt(source: Source) -> bool:
    return source.markup == "xml" and "<office:document " in source.text[:1024]


def _read_pdf(source: Source) -> Reading:
    from apps.reader.formats.pdf.pages import extract_pages
    from apps.reader.pages.stages import read_pages

    return replace(read_pages(extract_pages(source.data, source.progress), source.wanted), drawable=True)


def _read_docx(source: Source) -> Reading:
    from apps.reader.formats.docx import read_docx

    return read_docx(source.data, source.wanted)


def _read_odt(source: Source) -> Reading:
    from apps.reader.formats.odt import read_odt

    return read_odt(source.data, source.wanted)


def _read_flat_odt(source: Source) -> Reading:
    from apps.reader.formats.odt import read_flat_odt

    return read_flat_odt(source.text, source.wanted)


def _read_html(source: Source) -> Reading:
    from apps.reader.formats.html import read_html

    return read_html(source.text, source.wanted)


def _read_xml(source: Source) -> Reading:
    from apps.reader.formats.xml import read_xml

    return read_xml(source.text)


def _read_text(source: Source) -> Reading:
    from apps.reader.formats.text.plain import read_text

    return read_text(source.text, source.wanted)


def _refuse_old_office(source: Source) -> NoReturn:
    if "EncryptedPackage".encode("utf-16-le") in source.data:
        raise UnreadableError("The Word file is password-protected. Upload a copy that opens without one.")
    raise UnreadableError(f"The file is in an older Word or Office format. {_ADVICE}")


def _refused(name: str, *signatures: bytes) -> Format:
    def refuse(_: Source) -> NoReturn:
        raise UnreadableError(f"The file is {name}. {_ADVICE}")

    return Format(
        lambda source: source.data[:1024].lstrip(b"\xef\xbb\xbf \r\n").startswith(signatures), refuse
    )


# The first that matches reads the file. Those that are known by their bytes come before those that are text.
FORMATS = (
    Format(_is_odt, _read_odt),
    Format(is_word, _read_docx),
    Format(lambda source: source.data.startswith(_OLD_OFFICE), _refuse_old_office),
    _refused("an image", *_IMAGES),
    _refused("a rich text (RTF) document", b"{\\rtf"),
    _refused(
        "a web archive (MHTML)", b"From: <Saved by", b"MIME-Version: 1.0\r\nContent-Type: multipart/rel"
    ),
    Format(is_pdf, _read_pdf),
    Format(_is_flat_odt, _read_flat_odt),
    Format(lambda source: source.markup == "html", _read_html),
    Format(lambda source: source.markup == "xml", _read_xml),
    Format(lambda source: True, _read_text),
)


def read_file(
    path: Path, *, language: str = "", numbering: str = "", progress: Progress = lambda *_: None
) -> Reading:
    """`language` and `numbering` are those of `Wanted`."""
    source = source_of(path, Wanted(language, numbering), progress)
    return next(each for each in FORMATS if each.matches(source)).read(source)


def source_of(path: Path, wanted: Wanted = AS_IT_COMES, progress: Progress = lambda *_: None) -> Source:
    try:
        if (size := path.stat().st_size) > LARGEST_FILE:
            raise UnreadableError(too_large(size))
        data = path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from error
    if not data.strip():
        raise UnreadableError("The file is empty.")
    return Source(data, wanted, progress)
