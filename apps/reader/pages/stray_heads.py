"""Removes what is left of running heads and feet: those that wander or are misread, and catchwords."""

import re
from difflib import SequenceMatcher
from itertools import pairwise

from apps.reader.layout import PageLayout, Row
from apps.reader.patterns import BARE_NUMBER, CONTAINER, ENUMERATOR, NAMED_NUMBER, SCHEDULE

_DEEPEST = 4  # rows
_NEAR = 4  # pages on each side that are compared
_PAGE_NUMBER = re.compile(r"[-–—] ?\d{1,4} ?[-–—]")


def remove_stray_heads(pages: list[PageLayout], body: float) -> None:
    for top in (True, False):
        blocks = [_block(page, body, top=top) for page in pages]
        keys = [_letters(block) for block in blocks]
        for index, page in enumerate(pages):
            others = keys[max(index - _NEAR, 0) : index] + keys[index + 1 : index + 1 + _NEAR]
            alike = sum(_alike(keys[index], other, page.scanned) for other in others)
            numbers_page = len(blocks[index]) == 1 and _PAGE_NUMBER.fullmatch(blocks[index][0].text)
            if numbers_page or alike >= max(0.4 * len(others), 1):
                page.rows = [row for row in page.rows if not any(row is each for each in blocks[index])]
    for page, after in pairwise(pages):
        if page.rows and after.rows and _is_catchword(page, after.rows[0]):
            del page.rows[-1]


def _block(page: PageLayout, body: float, *, top: bool) -> list[Row]:
    """The rows at one edge that a wide gap parts from the rest, unless they look like law."""
    rows = page.rows if top else page.rows[::-1]
    reach = (0.22 if page.scanned else 0.14) * page.height
    for count, (row, inner) in enumerate(pairwise(rows[: _DEEPEST + 1]), 1):
        is_law = any(each.match(row.text) for each in (NAMED_NUMBER, CONTAINER, SCHEDULE, ENUMERATOR))
        listed = (found := BARE_NUMBER.match(row.text)) and found["stop"]
        if row.number or is_law or listed or (row.y if top else page.height - row.y) > reach:
            break
        if abs(inner.y - row.y) > 2.2 * body:
            return rows[:count]
    return []


def _letters(block: list[Row]) -> str:
    """Without figures or order, since facing pages mirror each other."""
    return "".join(sorted(re.findall(r"[^\W\d]{2,}", " ".join(row.text for row in block).lower())))


def _alike(a: str, b: str, scanned: bool) -> bool:
    if min(len(a), len(b)) < 4:
        return False
    return a == b or (scanned and SequenceMatcher(None, a, b).ratio() > 0.7)


def _is_catchword(page: PageLayout, next_row: Row) -> bool:
    """Some printers end a page with the first words of the next, at the right."""
    last = page.rows[-1]
    words, following = ("".join(filter(str.isalnum, row.text.lower())) for row in (last, next_row))
    return (
        last.runs[0].x0 > 0.6 * page.width
        and not last.number
        and len(words) > 2
        and following.startswith(words)
    )
