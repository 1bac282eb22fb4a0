"""Reads plain text and Markdown."""

import re
from collections.abc import Iterable

from apps.reader.characters import SOFT_HYPHEN
from apps.reader.document import AS_IT_COMES, Reading, Span, Wanted
from apps.reader.formats.text.markdown import is_markdown, markdown_rows
from apps.reader.formats.text.saved_print import saved_pages
from apps.reader.formats.unpaged import check_length, read_flowing
from apps.reader.layout import Line, styled_line
from apps.reader.pages.stages import read_pages
from apps.reader.patterns import BARE_NUMBER, CONTAINER, ENUMERATOR, NAMED_NUMBER

_DEBRIS = re.compile(r"\x1b\[[\d;]*m|\x00")  # a terminal's colour codes, and padding
_STOP = re.compile(r"(?:[.:;?!—]|--|[;,] (?:and|or))[”’\"')]*$")
_WIDEST_WRAP = 132


def read_text(text: str, wanted: Wanted = AS_IT_COMES) -> Reading:
    check_length(len(text))
    text = _DEBRIS.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    if pages := saved_pages(text):
        return read_pages(pages, wanted)
    if is_markdown(text):
        rows: Iterable[Line | None] = markdown_rows(text)
    else:
        rows = (Line(row, bytes(len(row)), Span(0)) for row in text.splitlines())
    lines = [_tidied(row) if row else None for row in rows]
    widths = sorted(len(line.text) for line in lines if line)
    for before, line in zip([None, *lines], lines, strict=False):
        if line:
            line.opens = not before or _opens(before.text, line.text, widths[int(len(widths) * 0.9)])
    return read_flowing([line for line in lines if line], wanted)


def _tidied(row: Line) -> Line | None:
    if line := styled_line(row.text, row.styles):
        line.is_row = row.is_row
    return line


def _opens(before: str, row: str, width: int) -> bool:
    """A line break starts a paragraph unless the line before was wrapped for want of room."""
    if before.endswith(SOFT_HYPHEN):
        return False
    if row.startswith(("- ", "* ")) or (
        before.isupper() and not row.isupper() and NAMED_NUMBER.match(before)
    ):
        return True
    stopped = bool(_STOP.search(before[-12:]))
    if before.endswith(":") and not row[0].islower():
        return True
    if row[0].islower() and not ENUMERATOR.match(row):
        return stopped and len(before) < width / 2
    is_wrapped = width >= 45 and max(width, len(before)) <= _WIDEST_WRAP
    if not is_wrapped or len(before) + len(row.split()[0]) < 0.8 * width:
        return True
    if (number := BARE_NUMBER.match(row)) and number["stop"]:
        return stopped or len(number["number"]) < 3
    if ENUMERATOR.match(row):
        return stopped or before.endswith(",") or bool(ENUMERATOR.match(before))
    return (stopped or (row.isupper() and not before.isupper())) and bool(
        NAMED_NUMBER.match(row) or CONTAINER.match(row)
    )
