"""What census person records and other surveys share: weights, a filter, and perhaps a smaller draw."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from apps.personas.balance import balanced_panel
from apps.personas.importing.interface import ImportOptions, some
from apps.personas.importing.lists import checked_weight
from apps.personas.limits import LARGEST_DRAW, MOST_PERSONAS
from apps.personas.persona import Member
from apps.tables.cells import as_heading
from apps.tables.numbers import NumberColumn
from apps.tables.problems import TableError
from apps.tables.reading import Table

MISSING = {"", ".", "na", "n/a", "nan", "null", "#n/a"}
MOST_RECORDS = 100_000  # once filtered


class RecordFilter(NamedTuple):
    """A value, or a range of codes, that a record should have in one column."""

    column: str
    value: str

    def has(self, cell: str) -> bool:
        """Codes match with or without their leading zeros, and may be a range."""
        low, _, high = self.value.partition("-")
        if cell.isdecimal() and low.isdecimal() and (high or low).isdecimal() and len(cell + self.value) < 40:
            return int(low) <= int(cell) <= int(high or low)
        return as_heading(cell) == self.value


def records_in(
    table: Table, columns: Collection[str], weight: str, only: Sequence[str], notes: list[str]
) -> Iterator[tuple[int, dict[str, str], float]]:
    """Yields the row number, cells and weight of each record that passes the filters and has a weight."""
    kept = _filtered(table, {*columns, weight}, _filters(table, only))
    weights = NumberColumn((row[weight] for _, row in kept), table.grid.decimal_mark)
    weightless = 0
    for number, row in kept:
        if row[weight].lower() in MISSING or not row[weight].strip("0.,"):
            weightless += 1
            continue
        try:
            share = checked_weight(weights, row[weight])
        except ValueError as error:
            table.problems.add(number, error)
        else:
            yield number, row, share
    if weightless:
        notes.append(f"{weightless:,} records in {table.name} have no weight, or 0, and are left out.")


def _filters(table: Table, only: Sequence[str]) -> dict[str, list[RecordFilter]]:
    """By column, from lines of COLUMN=VALUE. A value alone is a PUMA code."""
    filters: dict[str, list[RecordFilter]] = {}
    for line in only:
        column, _, value = line.rpartition("=")
        column = as_heading(column) or "puma"
        if column not in table.columns:
            raise TableError(f"{table.name} has no column “{column[:40]}” to choose by. Write COLUMN=VALUE.")
        filters.setdefault(column, []).append(RecordFilter(column, as_heading(value.replace("–", "-"))))
    return filters


def _filtered(
    table: Table, columns: Collection[str], filters: dict[str, list[RecordFilter]]
) -> list[tuple[int, dict[str, str]]]:
    """A record is kept if, in each column that has filters, it passes one of them."""
    kept = []
    matched: set[RecordFilter] = set()
    for number, row in table.rows({*columns, *filters}):
        found = [[each for each in own if each.has(row[column])] for column, own in filters.items()]
        matched.update(*found)
        if all(found):
            kept.append((number, row))
        if len(kept) > MOST_RECORDS:
            raise TableError(
                f"{table.name} has over {MOST_RECORDS:,} records, which is the limit. Keep only some places."
            )
    if unmatched := [f"{e.column}={e.value}" for own in filters.values() for e in own if e not in matched]:
        table.problems.raise_any()
        raise TableError(f"No record in {table.name} has {some(unmatched)}.")
    return kept


def draw_if_asked(members: list[Member], options: ImportOptions, notes: list[str]) -> list[Member]:
    """All of them with their weights, or fewer who stand for equal shares."""
    size = options.size or (LARGEST_DRAW if len(members) > MOST_PERSONAS else None)
    if not size or not members:
        return members
    if 4 * size > len(members):
        raise TableError(
            f"{len(members):,} records can fairly supply at most {len(members) // 4:,} equal personas. "
            "Ask for fewer, or leave the number empty to keep every record with its weight."
        )
    notes.append(f"{size:,} of the {len(members):,} records were drawn, balanced to match them all.")
    chosen = {id(member) for member in balanced_panel(members, size, Random(options.seed))}
    return [replace(member, weight=1.0) for member in members if id(member) in chosen]
