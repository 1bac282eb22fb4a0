"""Reads typed or pasted text. It has no pages, so its passages have no page or line."""

import re

from apps.bills.reading.characters import SOFT_HYPHEN, clean
from apps.bills.reading.document import Reading, Span, UnreadableError
from apps.bills.reading.hyphens import Vocabulary
from apps.bills.reading.layout import BOLD, Line
from apps.bills.reading.patterns import BARE_NUMBER, CONTAINER, ENUMERATOR, NAMED_NUMBER
from apps.bills.reading.structure import find_structure

_HASHES = re.compile(r"#{1,6} (?=\S)")
_UNDERLINE = re.compile(r"={3,}|-{3,}")
_STOP = re.compile(r"(?:[.:;?!—]|--|[;,] (?:and|or))[”’\"')]*$")
_WIDEST_WRAP = 132


def read_text(text: str) -> Reading:
    rows = [" ".join(clean(row).split()).strip(SOFT_HYPHEN) for row in text.splitlines()]
    widths = sorted(len(row) for row in rows if row)
    if not widths:
        raise UnreadableError("There is no text to read.")
    width = widths[int(len(widths) * 0.9)]
    lines: list[Line] = []
    for before, row in zip(["", *rows], rows, strict=False):
        if before and lines and _UNDERLINE.fullmatch(row):
            lines[-1].styles = bytes([BOLD]) * len(lines[-1].text)
        elif row:
            hashes = _HASHES.match(row)
            words = row[hashes.end() :] if hashes else row
            opens = bool(hashes) or _opens(before, row, width)
            lines.append(Line(words, bytes([BOLD if hashes else 0]) * len(words), Span(0), opens, size=1))
    return find_structure(lines, Vocabulary(line.text for line in lines), None, [])


def _opens(before: str, row: str, width: int) -> bool:
    """A line break starts a paragraph unless the line before was wrapped for want of room."""
    if not before or _HASHES.match(before) or _UNDERLINE.fullmatch(before) or row.startswith(("- ", "* ")):
        return True
    stopped = bool(_STOP.search(before[-12:]))
    if row[0].islower() and not ENUMERATOR.match(row):
        return stopped and len(before) < width / 2
    if not 45 <= width <= _WIDEST_WRAP or len(before) + len(row.split()[0]) < 0.8 * width:
        return True
    if (number := BARE_NUMBER.match(row)) and number["stop"]:
        return stopped or len(number["number"]) < 3
    if ENUMERATOR.match(row):
        return stopped or before.endswith(",") or bool(ENUMERATOR.match(before))
    return stopped and bool(NAMED_NUMBER.match(row) or CONTAINER.match(row))
