"""Removes running heads and feet, and reads the printed page number from them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from apps.reader.layout import Row, Sheet
from apps.reader.pages.rows import group_rows
from apps.reader.patterns import CONTAINER, NAMED_NUMBER, SCHEDULE

_DEPTH = 6  # rows from each edge that may be furniture
_FOLIO = re.compile(r"(?:page\s*)?[-–—(\[ ]*(\d{1,4}|[ivx]{1,6})[-–—)\] ]*(?:(?:of|/)\s*\d+)?", re.I)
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
    repeats: int = 0
    paged: bool = False


def remove_furniture(sheets: list[Sheet], body: float) -> None:
    edges = [(list(_edge(sheet, top=True)), list(_edge(sheet, top=False))) for sheet in sheets]
    everything = [edge for page in edges for side in page for edge in side]
    _find_repeats(everything)
    levels: defaultdict[int, list[bool]] = defaultdict(list)
    for edge in everything:
        for level in range(edge.level - 2, edge.level + 3):
            levels[level].append(edge.repeats > 1 or edge.paged)
    running = {level for level, seen in levels.items() if sum(seen) >= 0.6 * len(seen)}
    # In a double-spaced print, a gap must be wider than the usual one to set a row apart.
    gaps = [b.y - a.y for sheet in sheets[:40] for a, b in pairwise(sheet.rows)]
    wide = max(1.7 * body, 1.15 * median(gaps or [0]))
    removed = []
    for sheet, (head, foot) in zip(sheets, edges, strict=True):
        gone = [edge for side in (head, foot) for edge in _peel(side, running, body, wide, len(sheets))]
        sheet.rows = [row for row in sheet.rows if not any(row is edge.row for edge in gone)]
        removed.append(gone)
    _name_pages(sheets, removed)
    last = next((sheet.rows for sheet in reversed(sheets) if sheet.rows), [])
    if len(last) > 1 and len(mark := last[-1].text) == 1 and not mark.isascii() and not last[-1].number:
        del last[-1]  # the printer's ornament that marks the end
    stamps = Counter(_words(text) for sheet in sheets for text in set(sheet.turned))
    for sheet in sheets:
        sheet.turned = [text for text in sheet.turned if stamps[_words(text)] < max(2, len(sheets) / 3)]


def remove_watermarks(sheets: list[Sheet], body: float) -> None:
    """Huge type in the same place on most pages."""
    huge = [[run for row in sheet.rows for run in row.runs if run.size > 2.4 * body] for sheet in sheets]
    seen = Counter(place for runs in huge for place in {round(run.y / 5) for run in runs})
    for sheet, runs in zip(sheets, huge, strict=True):
        if marks := {id(run) for run in runs if seen[round(run.y / 5)] > max(len(sheets) / 2, 1)}:
            sheet.rows = group_rows([run for row in sheet.rows for run in row.runs if id(run) not in marks])


def _words(text: str) -> str:
    return " ".join(sorted(re.findall(r"\b(?![ivx]+\b)[^\W\d]+", text.lower())))


def _edge(sheet: Sheet, *, top: bool) -> Iterator[_Edge]:
    rows = sheet.rows if top else sheet.rows[::-1]
    for index, row in enumerate(rows[:_DEPTH]):
        level = row.y if top else row.y - sheet.height
        if row.number or abs(level) > 0.3 * sheet.height:
            return
        text = row.text
        offsets = {int(figure) - sheet.page for figure in _FIGURES.findall(_YEARS.sub("", text))}
        gap = abs(rows[index + 1].y - row.y) if index + 1 < len(rows) else sheet.height
        unnumbered = sheet.line_step == 1
        outside = unnumbered and abs(level) < 0.1 * sheet.height and index < 2 and sheet.page > 1
        yield _Edge(row, text, round(level), _words(text), offsets, gap, unnumbered, outside)


def _find_repeats(edges: list[_Edge]) -> None:
    texts = Counter((edge.level, edge.words) for edge in edges)
    offsets = Counter((edge.level, offset) for edge in edges for offset in edge.offsets)
    for edge in edges:
        near = range(edge.level - 2, edge.level + 3)
        edge.repeats = sum(texts[level, edge.words] for level in near)
        ends = _ends(edge.row)
        edge.paged = any(_FOLIO.fullmatch(end) and gap > edge.row.size for end, gap in ends) and any(
            sum(offsets[level, offset] for level in near) > 1 for offset in edge.offsets
        )


def _peel(side: list[_Edge], running: set[int], body: float, wide: float, pages: int) -> list[_Edge]:
    """The furniture on one side of a page, from the edge inward."""
    count = 0
    for index, edge in enumerate(side):
        small = edge.row.size < 0.92 * body
        clear, apart = small or edge.gap > 1.7 * body, small or edge.gap > wide
        heading = any(pattern.fullmatch(edge.text) for pattern in (NAMED_NUMBER, CONTAINER, SCHEDULE))
        if heading and edge.level > 0 and not (small or edge.unnumbered or edge.repeats > max(6, pages / 2)):
            break  # an article that happens to start each page
        folio = _FOLIO.fullmatch(edge.text) and index == count and (clear or edge.paged)
        usual = edge.repeats >= max(3, pages / 2)
        repeated = edge.level in running and (usual or (clear and edge.paged) or (apart and edge.repeats > 1))
        # In a print of two pages nothing can repeat, but a head has the page's number, or no line number.
        lone = pages < 4 and clear and ((index == 0 and _has_own_number(edge, body)) or edge.outside)
        if (folio and (index == 0 or edge.level < 0 or edge.paged)) or repeated or lone:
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
    if len(runs) < 2 or _FOLIO.fullmatch(row.text):
        return [(row.text, math.inf)]
    return [
        (runs[0].text.strip(), runs[1].x0 - runs[0].x1),
        (runs[-1].text.strip(), runs[-1].x0 - runs[-2].x1),
    ]


def _has_own_number(edge: _Edge, body: float) -> bool:
    return 0 in edge.offsets and any(_FOLIO.fullmatch(end) and gap > 4 * body for end, gap in _ends(edge.row))


def _name_pages(sheets: list[Sheet], removed: list[list[_Edge]]) -> None:
    offsets = [{offset for edge in gone for offset in edge.offsets} for gone in removed]
    support = Counter(offset for page in offsets for offset in page)
    for index, (sheet, gone) in enumerate(zip(sheets, removed, strict=True)):
        nearby = set().union(*offsets[max(index - 2, 0) : index], *offsets[index + 1 : index + 3])
        pieces = [text for edge in gone for text in (edge.text, *(run.text for run in edge.row.runs))]
        folios = [found[1] for text in pieces if (found := _FOLIO.fullmatch(text.strip()))]
        if shared := offsets[index] & nearby:
            sheet.printed_page = str(sheet.page + max(shared, key=lambda offset: (support[offset], offset)))
        elif alone := [found[1] for edge in gone if (found := _FOLIO.fullmatch(edge.text))]:
            sheet.printed_page = alone[0]
        elif 0 in offsets[index] and sheet.page > 1:
            sheet.printed_page = str(sheet.page)
        elif roman := [folio for folio in folios if folio.isalpha() and folio.islower()]:
            sheet.printed_page = roman[0]
    # An opening page is counted, though its number is not printed.
    for sheet, after in zip(sheets[-2::-1], sheets[:0:-1], strict=True):
        following = after.printed_page or ""
        if sheet.printed_page is None and following.isdigit() and int(following) > 1:
            sheet.printed_page = str(int(following) - 1)
