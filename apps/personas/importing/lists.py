"""A list of personas: a name, a description, perhaps a weight, and any other columns as traits."""

from collections.abc import Iterator, Sequence

from apps.personas.groups import unify_capitals
from apps.personas.importing.interface import ImportedPersonas, some
from apps.personas.limits import (
    HEAVIEST,
    LIGHTEST,
    LONGEST_DESCRIPTION,
    LONGEST_NAME,
    LONGEST_TRAIT,
    MOST_PERSONAS,
    MOST_TRAITS,
)
from apps.personas.persona import OWN_COLUMNS, Member
from apps.tables.cells import SPREADSHEET_ERROR, restored
from apps.tables.numbers import NumberColumn
from apps.tables.problems import TableError
from apps.tables.reading import Table

LONGEST = {"name": LONGEST_NAME, "description": LONGEST_DESCRIPTION}


def header_score(cells: Sequence[str]) -> int:
    """How surely these cells are the header of a list of personas. The highest score gets the file."""
    if "name" in cells and "description" in cells:
        return 20
    return 1 if "name" in cells or "description" in cells else 0


def read_list(table: Table) -> ImportedPersonas:
    if lacking := [column for column in LONGEST if column not in table.columns]:
        raise TableError(
            f"{table.name} has no column “{lacking[0]}”. It has: {some(table.header, 12, ', ')}."
        )
    traits = [column for column in table.columns if column and column not in OWN_COLUMNS]
    check_traits(table, traits)
    rows = []
    for number, row in table.rows():
        rows.append((number, {column: restored(cell) for column, cell in row.items()}))
        if len(rows) > MOST_PERSONAS:
            raise TableError(f"{table.name} has more than {MOST_PERSONAS:,} personas, which is the limit.")
    weights = NumberColumn((row.get("weight", "") for _, row in rows), table.grid.decimal_mark)
    members = []
    first_rows: dict[str, int] = {}  # by name
    for number, row in rows:
        name = " ".join(row["name"].split())
        weight = 1.0
        for fault in _faults(row):
            table.problems.add(number, fault)
        first_row = first_rows.setdefault(name.casefold(), number)
        if name and first_row != number:
            table.problems.add(number, f"the name “{name[:40]}” is already in row {first_row}")
        try:
            weight = checked_weight(weights, row["weight"]) if row.get("weight") else weight
        except ValueError as error:
            table.problems.add(number, error)
        own = {restored(trait): " ".join(row[trait].split()) for trait in traits if row[trait]}
        members.append(Member("", name, row["description"], weight, own))
    table.problems.raise_any()
    notes = unify_with_note(members)
    blank = sum(not row.get("weight") for _, row in rows)
    if 0 < blank < len(rows):
        notes.append(f"{blank:,} of the personas have no weight, and so have a weight of 1.")
    return ImportedPersonas("a list of personas", members, notes=notes, weighted=blank < len(rows))


def check_traits(table: Table, traits: Sequence[str]) -> None:
    if len(traits) > MOST_TRAITS:
        raise TableError(
            f"{table.name} has {len(traits):,} columns of traits, and the limit is {MOST_TRAITS}."
        )
    if split := [trait for trait in traits if ":" in trait]:
        raise TableError(f"In {table.name}, the heading “{split[0][:40]}” has a colon, which a trait cannot.")
    if long := [trait for trait in traits if len(trait) > LONGEST_TRAIT]:
        raise TableError(
            f"In {table.name}, the heading “{long[0][:40]}…” is over {LONGEST_TRAIT} characters."
        )


def checked_weight(numbers: NumberColumn, cell: str) -> float:
    try:
        weight = numbers.of(cell)
    except ValueError as error:
        raise ValueError(f"the weight {error}") from error
    if not LIGHTEST <= weight <= HEAVIEST:
        raise ValueError(f"the weight “{cell[:30]}” is not from {LIGHTEST:f} to {HEAVIEST:,.0f}")
    return weight


def unify_with_note(members: Sequence[Member]) -> list[str]:
    if unified := unify_capitals(members):
        return [f"Values that differ only in capitals were made one: {some(unified, 8)}."]
    return []


def _faults(row: dict[str, str]) -> Iterator[str]:
    for column, cell in row.items():
        if not cell and column in LONGEST:
            yield f"the {column} is empty"
        elif len(cell) > (longest := LONGEST.get(column, LONGEST_TRAIT)):
            yield f"the {column[:40]} has {len(cell):,} characters, and the limit is {longest:,}"
        elif SPREADSHEET_ERROR.fullmatch(cell) and column != "weight":
            yield f"the {column[:40]} is the spreadsheet error {cell}"
