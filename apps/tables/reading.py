"""Finds the table in a file: its delimiter or sheet, and its header below any title."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from apps.tables.cells import as_heading, cleaned
from apps.tables.grids import MOST_COLUMNS, Grid, NamedBytes, grids_of
from apps.tables.problems import Problems, TableError

ABOVE_THE_HEADER = 50  # rows, at most
MOST_ROWS = 1_000_000
Likeness = Callable[[Sequence[str]], int]  # how much a row of lower-case cells is like the header; 0 for not


@dataclass
class Table:
    """A table that was found in a file: its header, and a way to read its rows."""

    name: str
    header: list[str]  # as written
    columns: list[str]  # in lower case
    header_row: int
    title: str  # whatever stands above the header
    notes: list[str]
    problems: Problems
    grid: Grid

    def rows(self, only: Collection[str] | None = None) -> Iterator[tuple[int, dict[str, str]]]:
        """By their number in a spreadsheet. Blank rows and repeats of the header are passed over."""
        places = {name: n for n, name in enumerate(self.columns) if name and (only is None or name in only)}
        for number, cells in self.cells():
            yield number, {name: cleaned(cells[n]) for name, n in places.items()}

    def cells(self) -> Iterator[tuple[int, list[str]]]:
        """As they are, but as many as the header has."""
        width = len(self.columns)
        unnamed = [n for n, name in enumerate(self.columns) if not name]
        first = next(n for n, name in enumerate(self.columns) if name)
        start = 1 if self.grid.made_header else self.header_row + 1
        last_is_short = False
        earlier_were_full = True
        for number, cells in enumerate(islice(self.grid.rows(), self.header_row, None), start):
            if number > MOST_ROWS + self.header_row and any(cells):
                raise TableError(f"{self.name} has more than {MOST_ROWS:,} rows, which is the limit.")
            if not any(map(cleaned, cells)):
                continue
            if last_is_short:
                earlier_were_full = False
            last_is_short = len(cells) < width
            cells += [""] * (width - len(cells))
            if (
                as_heading(cells[first]) == self.columns[first]
                and [*map(as_heading, cells[:width])] == self.columns
            ):
                continue
            # Numbers in an unnamed first column are the row labels that pandas and R write.
            stray = (
                cleaned(cells[n])
                for n in (*unnamed, *range(width, len(cells)))
                if n or not cells[0].isdecimal()
            )
            if lost := next(filter(None, stray), ""):
                advice = (
                    "Name that column or, if it belongs to the cell before, put that cell in quotation marks"
                )
                self.problems.add(number, f"“{lost[:30]}” is in a column with no heading. {advice}")
            else:
                yield number, cells
        if last_is_short and earlier_were_full and self.grid.unfinished:
            self.problems.add(number, "it has too few cells, so the file seems to be cut short")


def table_in(file: NamedBytes, likeness: Likeness, expected: str, objects: bool = False) -> Table:
    """`expected` ends the sentence “It should have a header with ...”."""
    found = [(*_header_in(grid, likeness), grid) for grid in grids_of(file, objects)]
    if not any(score for score, _, _ in found):
        first = _first_row(found[0][2]) if found else []
        begins = f" It begins “{cleaned(', '.join(first))[:80]}”." if first else " It is empty."
        raise TableError(f"{file.name} should have a header with {expected}.{begins}")
    _, (*above, header), grid = max(found, key=lambda each: each[0])
    while not cleaned(header[-1]):
        header.pop()
    columns = [as_heading(cell) for cell in header]
    if len(columns) > MOST_COLUMNS:
        raise TableError(f"{file.name} has {len(columns):,} columns, and the limit is {MOST_COLUMNS:,}.")
    if twice := [name for name, count in Counter(columns).items() if name and count > 1]:
        raise TableError(f"{file.name} has two columns headed “{twice[0][:40]}”. Rename or remove one.")
    notes = [grid.note] if grid.note else []
    if others := [other.sheet for score, _, other in found if score and other.sheet != grid.sheet]:
        notes.append(f"Only the sheet “{grid.sheet}” of {file.name} was read, and not: {', '.join(others)}.")
    title = " ".join(filter(None, (cleaned(cell) for row in above for cell in row)))
    header = [cleaned(cell) for cell in header]
    return Table(file.name, header, columns, len(above) + 1, title, notes, Problems(file.name), grid)


def _first_row(grid: Grid) -> list[str]:
    return next((row for row in islice(grid.rows(), ABOVE_THE_HEADER) if any(row)), [])


def _header_in(grid: Grid, likeness: Likeness) -> tuple[int, list[list[str]]]:
    """The best row's likeness, and the rows down to it."""
    rows: list[list[str]] = []
    with suppress(TableError):  # with the wrong delimiter, quotation marks are out of place
        for row in islice(grid.rows(), ABOVE_THE_HEADER):
            rows.append(row)
    scores = [likeness([as_heading(cell) for cell in row[: MOST_COLUMNS + 1]]) for row in rows]
    best = max(scores, default=0)
    return best, rows[: scores.index(best) + 1] if best else []


def column_for(names: Sequence[str], columns: Sequence[str]) -> str:
    """The first of the names that heads a column, or nothing."""
    return next((name for name in names if name in columns), "")


def column_headed(names: Sequence[str], columns: Sequence[str]) -> str:
    """Like `column_for`, where a database has written “full name” as “full_name”."""
    return column_for([form for name in names for form in (name, name.replace(" ", "_"))], columns)
