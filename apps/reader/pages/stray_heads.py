"""Removes what is left of running heads and feet: those that wander or are misread, and catchwords."""

import re
from collections import Counter
from difflib import SequenceMatcher
from itertools import pairwise

from apps.reader.layout import PageLayout, Row
from apps.reader.pages.rows import make_row
from apps.reader.patterns import BARE_NUMBER, CONTAINER, ENUMERATOR, NAMED_NUMBER, SCHEDULE

_DEEPEST = 4  # rows
_NEAR = 4  # pages on each side that are compared
_SENTENCE = re.compile(r" [a-zà-ÿ]{3,}\)?[.;]$")
_PAGE_NUMBER = re.compile(r"[-–—] ?\d{1,4} ?[-–—]|Page ?\d{1,4}(?: of \d+)?")


def remove_stray_heads(pages: list[PageLayout], body: float) -> None:
    _remove_corner_heads(pages)
    _remove_known_heads(pages)
    _remove_changing_heads(pages, body)
    for top in (True, False):
        blocks = [_block(page, body, top=top) for page in pages]
        keys = [_letters(" ".join(row.text for row in block)) for block in blocks]
        for index, page in enumerate(pages):
            others = [
                n for n in range(max(index - _NEAR, 0), min(index + _NEAR + 1, len(pages))) if n != index
            ]
            level = [n for n in others if _is_level(blocks[index], blocks[n], page.scanned)]
            alike = sum(_alike(keys[index], keys[n], page.scanned) for n in level)
            numbers_page = len(blocks[index]) == 1 and _PAGE_NUMBER.fullmatch(blocks[index][0].text)
            if numbers_page or alike >= max(0.4 * len(others), 1):
                page.rows = [row for row in page.rows if not any(row is each for each in blocks[index])]
    for page, after in pairwise(pages):
        if page.rows and after.rows and _is_catchword(page, after.rows[0]):
            del page.rows[-1]


def _remove_corner_heads(pages: list[PageLayout]) -> None:
    """A head in the outer margin shares its baseline with the first line of the text."""
    corners = [(page, page.rows[0].runs[-1]) for page in pages if page.rows and len(page.rows[0].runs) > 1]
    seen = Counter((run.text.strip(), round(run.x0 / 3)) for _, run in corners)
    for page, run in corners:
        recurs = seen[run.text.strip(), round(run.x0 / 3)] > max(len(pages) / 3, 2)
        if recurs and len(run.text) > 5 and run.x0 > 0.7 * page.width and not page.rows[0].number:
            page.rows[:1] = filter(None, [make_row(page.rows[0].runs[:-1])])


def _remove_known_heads(pages: list[PageLayout]) -> None:
    """What was a head on other pages is one here, though it is set or read a little differently."""
    counts = Counter(_letters(row.text) for page in pages for row in page.heads)
    known = [letters for letters, count in counts.most_common(6) if count > 1]
    for page in pages[1:]:  # on the first, the same words are the title
        reach = (0.15 if page.scanned else 0.1) * page.height
        outer = [row for row in page.rows if min(row.y, page.height - row.y) < reach and not _is_law(row)]
        for row in outer:
            is_head = any(_alike(_letters(row.text), head, page.scanned) for head in known)
            if is_head or _PAGE_NUMBER.fullmatch(row.text):
                page.rows = [each for each in page.rows if each is not row]


def _remove_changing_heads(pages: list[PageLayout], body: float) -> None:
    """Part of a head may name the section or the side of the sheet. The rest of it stays the same."""
    tops = [_block(page, body, top=True)[:1] for page in pages]
    seen = Counter(
        piece for page, top in zip(pages, tops, strict=True) for piece in _pieces([*page.heads, *top])
    )
    for page, top in zip(pages, tops, strict=True):
        if any(seen[piece] >= max(0.6 * len(pages), 2) for piece in _pieces(top)):
            del page.rows[0]


def _pieces(rows: list[Row]) -> set[tuple[str, int]]:
    return {(run.text.strip(), round(row.y / 4)) for row in rows for run in row.runs if len(run.text) > 6}


def _is_law(row: Row) -> bool:
    if row.number:
        return True
    listed = (found := BARE_NUMBER.match(row.text)) and found["stop"]
    numbered = any(each.match(row.text) for each in (NAMED_NUMBER, CONTAINER, SCHEDULE, ENUMERATOR))
    return bool(listed or numbered)


def _block(page: PageLayout, body: float, *, top: bool) -> list[Row]:
    """The rows at one edge that a wide gap parts from the rest, unless they look like law."""
    rows = page.rows if top else page.rows[::-1]
    reach = (0.22 if page.scanned else 0.14) * page.height
    for count, (row, inner) in enumerate(pairwise(rows[: _DEEPEST + 1]), 1):
        if (row.y if top else page.height - row.y) > reach or _is_law(row):
            break
        if row.size > 0.95 * body and _SENTENCE.search(row.text):
            break  # such as a penalty, which ends one section after another
        if abs(inner.y - row.y) > 2.2 * body:
            return rows[:count]
    return []


def _is_level(block: list[Row], other: list[Row], scanned: bool) -> bool:
    return bool(block and other) and abs(block[0].y - other[0].y) < (40 if scanned else 4)


def _letters(text: str) -> str:
    """Without figures or order, since facing pages mirror each other."""
    return "".join(sorted(re.findall(r"[^\W\d]+", text.lower())))


def _alike(a: str, b: str, scanned: bool) -> bool:
    if min(len(a), len(b)) < 4:
        return False
    return a == b or (scanned and SequenceMatcher(None, a, b).ratio() > 0.65)


def _is_catchword(page: PageLayout, next_row: Row) -> bool:
    """Some printers end a page with the first words of the next, at the right."""
    last = page.rows[-1]
    if last.number or last.runs[0].x0 < 0.6 * page.width:
        return False
    words, following = ("".join(filter(str.isalnum, row.text.lower())) for row in (last, next_row))
    return len(words) > 2 and following.startswith(words)
