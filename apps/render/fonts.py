"""Fallback fonts, so that a PDF shows every script even where this machine has no font for it.

They are the Noto fonts that PyMuPDF carries. Pango turns to them only for characters that the stylesheet's
own families lack.
"""

import base64
from collections.abc import Iterator

import pymupdf

FACE = '@font-face { font-family: fallback%d; src: url("data:font/otf;base64,%s") }'
IN_EVERY_FONT = set(bytes(range(256)).decode("cp1252", errors="ignore") + "−")  # so most memos load none
SCRIPTS = range(256)  # PyMuPDF numbers Unicode's scripts, and then music, mathematics, symbols and emoji


def fallback_faces(text: str) -> str:
    """CSS that loads a font for each character of `text` that a Western font may lack."""
    wanted = {ord(character) for character in set(text) - IN_EVERY_FONT}
    faces = []
    for script, font in _carried_fonts():
        if not wanted:
            break
        if covered := {code for code in wanted if font.has_glyph(code)}:
            faces.append(FACE % (script, base64.b64encode(font.buffer).decode()))
            wanted -= covered
    return "".join(faces)


def _carried_fonts() -> Iterator[tuple[int, pymupdf.Font]]:
    for script in SCRIPTS:
        try:
            font = pymupdf.Font(script=script)
        except (AttributeError, RuntimeError):  # how it says that it has none for this script
            continue
        yield script, font
