"""One cell, on its way out to a spreadsheet or back in."""

import re
import unicodedata
from collections.abc import Iterator

Cell = str | int | float | None
Rows = Iterator[list[Cell]]

FORMULA = re.compile(r"'*\s*[=+\-@]")
INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f\xad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]"
)
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)|#{3,}")


def defused(cell: Cell) -> Cell:
    """The cell with an apostrophe in front, if a spreadsheet would run it as a formula."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def restored(text: str) -> str:
    """Undoes `defused`."""
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def cleaned(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text.strip()
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    return unicodedata.normalize("NFC", INVISIBLE.sub("", text)).strip()


def as_heading(text: str) -> str:
    return " ".join(cleaned(text).lower().split())
