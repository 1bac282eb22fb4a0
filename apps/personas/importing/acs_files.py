"""Reads ACS tables in each form that data.census.gov and the Bureau's API give them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from apps.personas.census.acs import LAYOUTS, MEDIAN, SUPPORTED_TABLES, Figure, counts_in, figure_in
from apps.personas.importing.interface import some
from apps.tables.cells import as_heading, cleaned
from apps.tables.problems import TableError
from apps.tables.reading import Table

VARIABLE = re.compile(r"((?:[bc]\d{5}|s\d{4}|[dc]p\d\d)[a-z]{0,3})(?:_c\d\d)?_(\d{3,4})(p?[em]a?)")
LABELS = "label (grouping)"
FORMATTED = {"label", "estimate"}
PRODUCT = re.compile(r"ACS[A-Z]{2}([135])Y(\d{4})(?:\.([A-Z]{1,2}\d{2,5}[A-Z]{0,3}))?", re.IGNORECASE)
DOLLARS_OF = re.compile(r"in (\d{4}) inflation-adjusted", re.IGNORECASE)


class PlaceCells(NamedTuple):
    """One place's cells in one table."""

    row: int
    place: str
    code: str
    table: str
    cells: dict[int, str]  # by line


@dataclass
class CensusPlace:
    """One place's figures, gathered from all the tables."""

    name: str
    code: str
    totals: dict[str, int] = field(default_factory=dict)  # by table
    counts: dict[str, dict[str, int]] = field(default_factory=dict)
    median: Figure = None
    tables: set[str] = field(default_factory=set)  # that have a row for it


@dataclass
class CensusTables:
    """The census tables of one import, joined by place."""

    places: dict[str, CensusPlace] = field(default_factory=dict)
    years: dict[str, str] = field(default_factory=dict)  # by table; empty if the file does not say
    notes: list[str] = field(default_factory=list)


def header_score(cells: Sequence[str]) -> int:
    """How surely these cells are the header of a census table. The highest score gets the file."""
    labelled = (LABELS in cells and sum(map(bool, cells)) > 1) or set(cells) >= FORMATTED
    coded = any(VARIABLE.fullmatch(cell) for cell in cells)
    return 10 if labelled or coded else 0


def read_census(tables: Sequence[Table]) -> CensusTables:
    census = CensusTables()
    seen: dict[tuple[str, str], dict[int, Figure]] = {}
    for table in tables:
        if set(table.columns) >= FORMATTED:
            raise TableError(
                f"{table.name} is the site's formatted workbook. Download the table as CSV or ZIP."
            )
        entries = list(_by_label(table) if LABELS in table.columns else _by_code(table, census.notes))
        codes = defaultdict(set)
        for entry in entries:
            codes[entry.place].add(entry.code)
        year = _year(table)
        for entry in entries:
            if census.years.setdefault(entry.table, year) != year:
                raise TableError(f"{entry.table} is given for two different years. Keep one of those files.")
            # Two places may share a name. Otherwise names are what joins files, as not all have codes.
            name = f"{entry.place} ({entry.code})" if len(codes[entry.place]) > 1 else entry.place
            place = census.places.setdefault(as_heading(name), CensusPlace(name, entry.code))
            try:
                lines = {line: figure_in(cell, entry.table) for line, cell in entry.cells.items()}
                if seen.setdefault((as_heading(name), entry.table), lines) != lines:
                    raise ValueError(f"{name} has other figures for {entry.table} earlier on")
                _store_figures(place, entry.table, lines)
            except ValueError as error:
                table.problems.add(entry.row, error)
            except LookupError as error:
                raise TableError(f"In {table.name}, {error}") from error
        table.problems.raise_any()
        if not entries:
            raise TableError(f"{table.name} has a header but no places.")
    return census


def _store_figures(place: CensusPlace, table: str, lines: dict[int, Figure]) -> None:
    place.tables.add(table)
    if table == MEDIAN:
        place.median = lines.get(1)
        return
    counts = counts_in(table, lines)
    total = lines.get(1, sum(counts.values()))
    if isinstance(total, int):
        place.totals[table] = total
    if sum(counts.values()):
        place.counts[table] = counts


def _by_code(table: Table, notes: list[str]) -> Iterator[PlaceCells]:
    """A row for each place: a download's Data file, whose second header has labels, or the API's reply."""
    variables = {column: found for column in table.columns if (found := VARIABLE.fullmatch(column))}
    wanted: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for column, variable in variables.items():
        name, line, kind = variable.groups()
        if kind == "e" and name.upper() in LAYOUTS:
            wanted[name.upper()][int(line)] = column
    unused = sorted({found[1].upper() for found in variables.values()} - wanted.keys())
    if not wanted:
        raise TableError(
            f"{table.name} has {some(unused, 6, ', ')}, but no estimates from {SUPPORTED_TABLES}."
        )
    if unused:
        notes.append(f"These tables in {table.name} are not used: {some(unused, 20, ', ')}.")
    geography = [
        column for column in table.columns if column and column not in variables and column != "name"
    ]
    for number, row in table.rows():
        code = row.get("geo_id") or "".join(row[column] for column in geography)
        if (
            as_heading(code) in ("geography", "id")
            or as_heading(row.get("name", "")) == "geographic area name"
        ):
            table.title += " ".join(row.values())
            continue
        place = row.get("name") or ", ".join(f"{column} {row[column]}" for column in geography if row[column])
        if not place:
            table.problems.add(number, "the place has no name")
        for name, lines in wanted.items():
            cells = {line: row[column] for line, column in lines.items()}
            yield PlaceCells(number, place.replace(";", ","), code, name, cells)


def _by_label(table: Table) -> Iterator[PlaceCells]:
    """The table as the site shows it: a row for each line and a column for each place, or transposed."""
    first = table.columns.index(LABELS)
    rows = [(number, [cleaned(cell) for cell in cells[first:]]) for number, cells in table.cells()]
    header = table.header[first:]
    places = {
        n: cell[: -len("!!estimate")] for n, cell in enumerate(header) if cell.lower().endswith("!!estimate")
    }
    table.title += " ".join([*header, *(cells[0] for _, cells in rows)])
    if places:
        name = _table_of(table, [cells[0] for _, cells in rows])
        for column, place in places.items():
            lines = {line: cells[column] for line, (_, cells) in enumerate(rows, 1)}
            yield PlaceCells(rows[0][0], place.replace(";", ","), "", name, lines)
        return
    name = _table_of(table, [label.rpartition("!!")[2] for label in header[1:]])
    place = ""
    for number, (label, *cells) in rows:
        if label.lower() == "estimate":
            lines = dict(enumerate(cells[: len(header) - 1], 1))
            yield PlaceCells(number, place.replace(";", ","), "", name, lines)
        elif label.lower() != "margin of error":
            place = label


def _table_of(table: Table, labels: Sequence[str]) -> str:
    """Which table has these labels. Those for one race have the same, so any stated name must agree."""
    product = PRODUCT.search(f"{table.name} {table.title}")
    stated = product[3].upper() if product and product[3] else ""
    for name, layout in LAYOUTS.items():
        line, label = layout.landmark
        alike = len(labels) == layout.lines and labels[line - 1].lower().startswith(label)
        if alike and (stated == name or (not stated and layout.trait)):  # a lone "Total" could be of anything
            return name
    if stated in LAYOUTS:
        raise TableError(
            f"{table.name} should have the {LAYOUTS[stated].lines} lines of {stated}, in their order."
        )
    raise TableError(
        f"{table.name} is {stated or 'a census table'}, but not the whole of {SUPPORTED_TABLES}."
    )


def _year(table: Table) -> str:
    if product := PRODUCT.search(f"{table.name} {table.title}"):
        span, last = int(product[1]), int(product[2])
        return f"{last - span + 1}–{last}" if span > 1 else str(last)
    dollars = DOLLARS_OF.search(table.title)
    return dollars[1] if dollars else ""
