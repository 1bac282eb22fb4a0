"""Removes running heads and feet, and reads the printed page number from them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from apps.reader.layout import PageLayout, Row
from apps.reader.pages.rows import group_rows
from apps.reader.patterns import CONTAINER, NAMED_NUMBER, SCHEDULE

_DEPTH = 6  # rows from each edge that may be a running head or foot
_PAGE_NUMBER = re.compile(r"(?:page\s*)?[-–—(\[ ]*(\d{1,4}|[ivx]{1,6})[-–—)\] ]*(?:(?:of|/)\s*\d+)?", re.I)
_FIGURES = re.compile(r"(?<![\d.])\d{1,5}(?!\d|\.\d)")
_YEARS = re.compile(r"(?:19|20)\d\d ?[-–/] ?\d{2,4}")


@dataclass(slots=True)
class _Edge:
    """A row near the top or bottom of its page."""

    row: Row
    text: str
    level: int  # distance from that edge, negative at the foot
    words: str  # without figures or order, since facing pages mirror each other
    offsets: set[int]  # each figure in it, less the PDF page
    gap: float  # to the next row inward
    unnumbered: bool  # on a page whose every line has a number
    outside: bool  # and at the very edge, other than where a cover has its title
    repeats: int = 0  # rows with the same words at this level, on any page
    paged: bool = False  # it has a number that keeps step with the pages


def remove_running_heads(pages: list[PageLayout], body: float) -> None:
    edges = [(list(_edge(page, top=True)), list(_edge(page, top=False))) for page in pages]
    everything = [edge for sides in edges for side in sides for edge in side]
    _find_repeats(everything)
    levels: defaultdict[int, list[bool]] = defaultdict(list)
    for edge in everything:
        for level in range(edge.level - 2, edge.level + 3):
            levels[level].append(edge.repeats > 1 or edge.paged)
    running = {level for level, seen in levels.items() if sum(seen) >= 0.6 * len(seen)}
    # In a double-spaced print, a gap must be wider than the usual one to set a row apart.
    gaps = [b.y - a.y for page in pages[:40] for a, b in pairwise(page.rows)]
    wide = max(1.7 * body, 1.15 * median(gaps or [0]))
    removed = []
    for page, (head, foot) in zip(pages, edges, strict=True):
        gone = [
            edge for side in (head, foot) for edge in _running_rows(side, running, body, wide, len(pages))
        ]
        page.rows = [row for row in page.rows if not any(row is edge.row for edge in gone)]
        page.heads = [edge.row for edge in gone]
        removed.append(gone)
    _set_printed_pages(pages, removed)
    last = next((page.rows for page in reversed(pages) if page.rows), [])
    if len(last) > 1 and len(last[-1].text) == 1 and not last[-1].text.isascii() and not last[-1].number:
        del last[-1]  # the printer's ornament that marks the end
    _remove_stamps(pages)


def _remove_stamps(pages: list[PageLayout]) -> None:
    """Sideways words that recur on many pages."""
    stamps = Counter(_words(text) for page in pages for text in set(page.turned))
    for page in pages:
        page.turned = [text for text in page.turned if stamps[_words(text)] < max(2, len(pages) / 3)]


def remove_watermarks(pages: list[PageLayout], body: float) -> None:
    """Huge type in the same place on most pages."""
    least = 2.4 * body
    huge = [[run for row in page.rows for run in row.runs if run.size > least] for page in pages]
    seen = Counter(place for runs in huge for place in {round(run.y / 5) for run in runs})
    for page, runs in zip(pages, huge, strict=True):
        if marks := {id(run) for run in runs if seen[round(run.y / 5)] > max(len(pages) / 2, 1)}:
            page.rows = group_rows([run for row in page.rows for run in row.runs if id(run) not in marks])


def _words(text: str) -> str:
    return " ".join(sorted(re.findall(r"\b(?![ivx]+\b)[^\W\d]+", text.lower())))


def _edge(page: PageLayout, *, top: bool) -> Iterator[_Edge]:
    rows = page.rows if top else page.rows[::-1]
    for index, row in enumerate(rows[:_DEPTH]):
        level = row.y if top else row.y - page.height
        if row.number or abs(level) > 0.3 * page.height:
            return
        text = row.text
        offsets = {int(figure) - page.number for figure in _FIGURES.findall(_YEARS.sub("", text))}
        gap = abs(rows[index + 1].y - row.y) if index + 1 < len(rows) else page.height
        unnumbered = page.line_step == 1
        outside = unnumbered and abs(level) < 0.1 * page.height and index < 2 and page.number > 1
        yield _Edge(row, text, round(level), _words(text), offsets, gap, unnumbered, outside)


def _find_repeats(edges: list[_Edge]) -> None:
    texts = Counter((edge.level, edge.words) for edge in edges)
    offsets = Counter((edge.level, offset) for edge in edges for offset in edge.offsets)
    for edge in edges:
        near = range(edge.level - 2, edge.level + 3)
        edge.repeats = sum(texts[level, edge.words] for level in near)
        ends = _ends(edge.row)
        edge.paged = any(_PAGE_NUMBER.fullmatch(end) and gap > edge.row.size for end, gap in ends) and any(
            sum(offsets[level, offset] for level in near) > 1 for offset in edge.offsets
        )


def _running_rows(
    side: list[_Edge], running: set[int], body: float, wide: float, page_count: int
) -> list[_Edge]:
    """The running heads or feet on one side of a page, from the edge inward."""
    count = 0
    for index, edge in enumerate(side):
        small = edge.row.size < 0.92 * body
        clear = small or edge.gap > 1.7 * body
        apart = small or edge.gap > wide
        heading = any(pattern.fullmatch(edge.text) for pattern in (NAMED_NUMBER, CONTAINER, SCHEDULE))
        if (
            heading
            and edge.level > 0
            and not (small or edge.unnumbered or edge.repeats > max(6, page_count / 2))
        ):
            break  # an article that happens to start each page
        page_number = _PAGE_NUMBER.fullmatch(edge.text) and index == count and (clear or edge.paged)
        usual = edge.repeats >= max(2 if edge.unnumbered else 3, page_count / 2)
        repeated = edge.level in running and (usual or (clear and edge.paged) or (apart and edge.repeats > 1))
        # In a print of two pages nothing can repeat, but a head has the page's number, or no line number.
        lone = page_count < 4 and clear and ((index == 0 and _has_own_number(edge, body)) or edge.outside)
        # A cover's foot may differ from the others by a letter, but it stands where they do.
        alike = edge.level < 0 and edge.level in running and edge.unnumbered and apart
        if (page_number and (index == 0 or edge.level < 0 or edge.paged)) or repeated or lone or alike:
            count = index + 1
        elif not small and edge.gap < 1.7 * body:
            break
    # A head that names the current part changes too often to repeat, but sits close under one that does.
    if count and side[0].level > 0:
        for index in range(count, len(side)):
            if side[index].row.size >= 0.92 * body or side[index - 1].gap > 1.5 * side[index].row.size:
                break
            if side[index].gap > 1.7 * body:
                return side[: index + 1]
    return side[:count]


def _ends(row: Row) -> list[tuple[str, float]]:
    """Its first run and its last, each with the gap that parts it from the rest."""
    runs = [run for run in row.runs if not run.text.isspace()]
    if len(runs) < 2 or _PAGE_NUMBER.fullmatch(row.text):
        return [(row.text, math.inf)]
    return [
        (runs[0].text.strip(), runs[1].x0 - runs[0].x1),
        (runs[-1].text.strip(), runs[-1].x0 - runs[-2].x1),
    ]


def _has_own_number(edge: _Edge, body: float) -> bool:
    return 0 in edge.offsets and any(
        _PAGE_NUMBER.fullmatch(end) and gap > 4 * body for end, gap in _ends(edge.row)
    )


def _set_printed_pages(pages: list[PageLayout], removed: list[list[_Edge]]) -> None:
    offsets = [{offset for edge in gone for offset in edge.offsets} for gone in removed]
    support = Counter(offset for on_page in offsets for offset in on_page)
    for index, (page, gone) in enumerate(zip(pages, removed, strict=True)):
        nearby = set().union(*offsets[max(index - 2, 0) : index], *offsets[index + 1 : index + 3])
        pieces = [text for edge in gone for text in (edge.text, *(run.text for run in edge.row.runs))]
        page_numbers = [found[1] for text in pieces if (found := _PAGE_NUMBER.fullmatch(text.strip()))]
        if shared := offsets[index] & nearby:
            page.printed_page = str(page.number + max(shared, key=lambda offset: (support[offset], offset)))
        elif alone := [found[1] for edge in gone if (found := _PAGE_NUMBER.fullmatch(edge.text))]:
            page.printed_page = alone[0]
        elif 0 in offsets[index] and page.number > 1:
            page.printed_page = str(page.number)
        elif roman := [
            page_number for page_number in page_numbers if page_number.isalpha() and page_number.islower()
        ]:
            page.printed_page = roman[0]
    # An opening page is counted, though its number is not printed.
    for page, after in zip(pages[-2::-1], pages[:0:-1], strict=True):
        following = after.printed_page or ""
        if page.printed_page is None and following.isdigit() and int(following) > 1:
            page.printed_page = str(int(following) - 1)
