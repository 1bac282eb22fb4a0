"""Finds tables on a page, and puts their words in order cell by cell."""

import re
from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from apps.reader.document import Box
from apps.reader.layout import Cell, PageLayout, Row, TextRun
from apps.reader.pages.rows import make_row
from apps.reader.patterns import LEADER, NAMED_NUMBER

# A list's mark stands apart from its words too, but makes no column.
_MARK = re.compile(r"[“\"‘„«*]? ?(?:\(?[\w.-]{1,4}[.)°]|\d[\w.-]{0,10}|[^\w\s]|[A-Z])(?: ?\(\w{1,4}\))*")
_RECITES = re.compile(r"(?:and )?whereas\b|resolved\b", re.I)
_GUTTER = 1.2  # the least space between unruled columns, in multiples of the type size

Stretch = tuple[float, float]


class _Split(NamedTuple):
    """A row, cut wherever its words stand far apart or a rule parts them."""

    row: Row
    pieces: list[list[TextRun]]


def order_tables(pages: list[PageLayout]) -> None:
    for page in pages:
        splits = [_Split(row, _pieces(row, page.rules)) for row in page.rows]
        if sum(len(split.pieces) > 1 for split in splits) < 2:
            continue
        page.rows = []
        index = 0
        while index < len(splits):
            table = _table_from(splits[index:], page.rules) if len(splits[index].pieces) > 1 else []
            page.rows += _in_cell_order(table, page.rules) if table else [splits[index].row]
            index += len(table) or 1


def _pieces(row: Row, rules: list[Box]) -> list[list[TextRun]]:
    if len(row.runs) == 1 or (row.text[-1].isdigit() and LEADER.search(row.text[-24:])):
        return [row.runs]
    upright = [x0 for x0, top, x1, bottom in rules if x1 - x0 < 3 and top < row.y < bottom + 2]
    pieces: list[list[TextRun]] = []
    edge = 0.0
    for run in row.runs:
        if run.text.isspace():
            if pieces:
                pieces[-1].append(run)
            continue
        apart = run.x0 - edge > _GUTTER * row.size or any(edge - 2 < x < run.x0 + 1 for x in upright)
        if not pieces or apart:
            pieces.append([])
        pieces[-1].append(run)
        edge = run.x1
    if len(pieces) > 1:
        first = "".join(run.text for run in pieces[0]).strip()
        is_mark = _MARK.fullmatch(first) or NAMED_NUMBER.fullmatch(first)
        if is_mark and (not upright or len(pieces) == 2):
            pieces[:2] = [pieces[0] + pieces[1]]
    return pieces


def _extent(piece: list[TextRun]) -> Stretch:
    return piece[0].x0, max(run.x1 for run in piece if not run.text.isspace())


def _columns(stretches: list[Stretch]) -> list[Stretch]:
    columns: list[Stretch] = []
    for x0, x1 in sorted(stretches):
        if columns and x0 < columns[-1][1] + 2:
            columns[-1] = columns[-1][0], max(columns[-1][1], x1)
        else:
            columns.append((x0, x1))
    return columns


def _table_from(splits: list[_Split], rules: list[Box]) -> list[_Split]:
    """The rows that keep to the first one's columns. None unless enough of them fill more than one."""
    table = splits[:1]
    columns = _columns(list(map(_extent, table[0].pieces)))
    for split in splits[1:]:
        row, above = split.row, table[-1].row
        wider = _columns([*columns, *map(_extent, split.pieces)])
        far = row.column != above.column or row.y - above.y > 8 * row.size
        if far or len(wider) < len(columns) or (len(split.pieces) == 1 and NAMED_NUMBER.match(row.text)):
            break
        table.append(split)
        columns = wider
    while len(table[-1].pieces) == 1 and not _ends_a_cell(table, columns, rules):
        table.pop()
    filled = sum(len(split.pieces) > 1 for split in table)
    if _is_boxed(table[0].row, rules):
        return table if filled >= 2 else []
    if any(NAMED_NUMBER.match(split.row.text) or _RECITES.match(split.row.text) for split in table):
        return []  # prose that is set out with tabs
    clear = all(b[0] - a[1] > 0.8 * table[0].row.size for a, b in pairwise(columns))
    return table if clear and filled >= max(3, len(table) / 4) else []


def _is_boxed(row: Row, rules: list[Box]) -> bool:
    left, right = row.runs[0].x0, row.runs[-1].x1
    return any(
        x1 - x0 < 3 and left < x0 < right and top < row.y < bottom + 2 for x0, top, x1, bottom in rules
    )


def _ends_a_cell(table: list[_Split], columns: list[Stretch], rules: list[Box]) -> bool:
    """Whether the last row finishes a cell above it, as against starting the text below the table."""
    row, above = table[-1].row, table[-2].row
    if any(x1 - x0 < 3 and top < above.y and row.y < bottom + 2 for x0, top, x1, bottom in rules):
        return True
    return row.y - above.y < 1.6 * row.size and (row.text[0].islower() or row.runs[0].x0 > columns[0][1])


def _column_starts(table: list[_Split]) -> list[float]:
    """Neighbours that no row fills together are one column, as are a heading and the figures under it."""
    starts: list[float] = []
    filled: set[int] = set()
    for x0, x1 in _columns([_extent(piece) for split in table for piece in split.pieces]):
        rows = {n for n, split in enumerate(table) if any(x0 <= piece[0].x0 <= x1 for piece in split.pieces)}
        if len(starts) < 2 or rows & filled:
            starts.append(x0)
            filled = set()
        filled |= rows
    return starts


def _in_cell_order(table: list[_Split], rules: list[Box]) -> list[Row]:
    starts = _column_starts(table)
    level = [top for x0, top, x1, bottom in rules if bottom - top < 3 and x0 < starts[1] and x1 > starts[0]]
    parted = [any(a.row.y < y < b.row.y for y in level) for a, b in pairwise(table)]
    ruled = sum(parted) > 1 or (any(parted) and _is_boxed(table[0].row, rules))
    entries: list[list[list[Row]]] = []  # the lines of each cell of each of the table's own rows
    for (row, pieces), below_rule in zip(table, [True, *parted], strict=True):
        cells: dict[int, list[TextRun]] = {}
        for piece in pieces:
            cells.setdefault(bisect_right(starts, piece[0].x0) - 1, []).extend(piece)
        lines = {column: line for column, runs in cells.items() if (line := make_row(runs))}
        if below_rule or (not ruled and _starts_an_entry(lines, entries[-1])):
            entries.append([[] for _ in starts])
        for column, line in lines.items():
            line.column, line.number = row.column, row.number
            entries[-1][column].append(line)
        first = lines[min(lines)]
        first.notes, first.side_note = row.notes, row.side_note
    return [line for entry in entries for line in _marked(entry)]


def _starts_an_entry(lines: dict[int, Row], above: list[list[Row]]) -> bool:
    """With no rules to go by, a row of the table starts where its first column does afresh."""
    if 0 not in lines:
        return False
    last = max((cell[-1] for cell in above if cell), key=lambda line: line.y)
    if lines[0].y - last.y > 1.7 * last.size:
        return True
    if not any(above[1:]):
        return not lines[0].text[0].islower()  # or else a long name ends beside its figures
    return not any(line.text[0].islower() for line in lines.values())


def _marked(entry: list[list[Row]]) -> list[Row]:
    lines: list[Row] = []
    breaks = 0
    for cell in entry:
        for line in cell:
            line.cell = Cell(opens_row=not lines, breaks=breaks)
            lines.append(line)
            breaks = 0
        breaks += 1
    return lines
