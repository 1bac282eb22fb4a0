"""Makes a persona of each adult in the Census Bureau's person records."""

from collections.abc import Sequence
from typing import NamedTuple

from apps.personas.census import pums
from apps.personas.importing.interface import ImportedPersonas, ImportOptions, some
from apps.personas.importing.records import draw_if_asked, records_in
from apps.personas.persona import Member
from apps.personas.provenance import UNKNOWN_YEAR, Provenance
from apps.personas.wording import describe, label
from apps.tables.problems import TableError
from apps.tables.reading import Table

HOUSEHOLD = "serialno"
OF_A_HOUSEHOLD = ("ten", "hincp", "np", "typehugq")


class _Record(NamedTuple):
    table: Table
    number: int  # of its row
    cells: dict[str, str]
    weight: float


def header_score(cells: Sequence[str]) -> int:
    """How surely these cells are the header of PUMS records. The highest score gets the file."""
    is_housing_file = HOUSEHOLD in cells and "wgtp" in cells
    return 15 if pums.WEIGHT in cells or is_housing_file else 0


def read_pums(tables: Sequence[Table], options: ImportOptions) -> ImportedPersonas:
    """The Bureau keeps tenure and household income in a housing file, which is joined if it is given."""
    person_files = [table for table in tables if pums.WEIGHT in table.columns]
    housing_files = [table for table in tables if pums.WEIGHT not in table.columns]
    if not person_files:
        raise TableError(
            f"{tables[0].name} has housing records. Add the file of person records that goes with it."
        )
    notes: list[str] = []
    columns = {*pums.COLUMNS, HOUSEHOLD, "puma", "sporder"}
    records = [
        _Record(table, *found)
        for table in person_files
        for found in records_in(table, columns, pums.WEIGHT, options.only, notes)
    ]
    members = _adults(records, _homes(records, housing_files), options.area, notes)
    for table in person_files:
        table.problems.raise_any()
    if members and not any(member.attributes for member in members):
        known = ", ".join(sorted(pums.CODES[trait].column.upper() for trait in pums.GROUPING))
        raise TableError(f"{person_files[0].name} has none of the columns that describe a person: {known}.")
    if not any("housing" in member.attributes for member in members):
        notes.append("Tenure and household income are in the Bureau's housing file. Add it to have them.")

    place = options.area or _place(records)
    year = options.year or _year(records)
    caveats = ["Incomes are as reported, with no adjustment for inflation."]
    if pums.AGE not in person_files[0].columns:
        caveats.append("The records give no age, so they may include children.")
    source = (
        f"Adults in {place}, each from an anonymous person record of the U.S. Census Bureau's "
        f"American Community Survey ({year}). They have circumstances but no recorded opinions."
    )
    people = [(member.attributes, member.weight) for member in members]
    provenance = Provenance(margins=pums.margins(people, place, year), caveats=caveats)
    members = draw_if_asked(members, options, notes)
    return ImportedPersonas("census person records", members, provenance, source, notes)


def _homes(records: Sequence[_Record], housing_files: Sequence[Table]) -> dict[str | None, dict[str, str]]:
    """Each household's housing record, by serial number. All are empty if there is no housing file."""
    homes: dict[str | None, dict[str, str]] = {record.cells.get(HOUSEHOLD): {} for record in records}
    for table in housing_files:
        for _, row in table.rows({HOUSEHOLD, *OF_A_HOUSEHOLD}):
            if row[HOUSEHOLD] in homes:
                homes[row[HOUSEHOLD]] = row
        table.problems.raise_any()
    unhoused = sum(not home for home in homes.values())
    if housing_files and unhoused:
        problem = f"{unhoused:,} of the {len(homes):,} households have no housing record."
        raise TableError(f"{problem} Use the housing file of the same state and year.")
    return homes


def _adults(
    records: Sequence[_Record], homes: dict[str | None, dict[str, str]], area: str, notes: list[str]
) -> list[Member]:
    """A record that cannot be read is added to its table's problems."""
    members: list[Member] = []
    children = 0
    seen = set()
    for table, number, row, weight in records:
        try:
            traits = pums.traits_in(homes[row.get(HOUSEHOLD)] | row)
            if row.get(HOUSEHOLD) and row.get("sporder"):
                if (row[HOUSEHOLD], row["sporder"]) in seen:
                    raise ValueError(f"person {row['sporder']} of household {row[HOUSEHOLD]} is given twice")
                seen.add((row[HOUSEHOLD], row["sporder"]))
        except ValueError as error:
            table.problems.add(number, error)
            continue
        age = pums.CODES["age"].number(row) if "age" in traits else None
        if pums.AGE in row and not age:
            children += 1
            continue
        grouping = {trait: traits[trait] for trait in pums.GROUPING if trait in traits}
        name = label(len(members) + 1, traits, area, age)
        members.append(Member("", name, describe(traits, area, age), weight, grouping))
    if children:
        notes.append(f"{children:,} people under {pums.ADULT}, or of no stated age, are left out.")
    return members


def _place(records: Sequence[_Record]) -> str:
    areas = sorted({record.cells["puma"].zfill(5) for record in records if record.cells.get("puma")})
    return f"PUMA {some(areas, 3, ', ')}" if areas else "a place not stated"


def _year(records: Sequence[_Record]) -> str:
    """A serial number starts with its year."""
    starts = {record.cells.get(HOUSEHOLD, "")[:4] for record in records}
    years = sorted(each for each in starts if each.isdecimal() and "2005" <= each < "2100" and len(each) == 4)
    if not years or len(years) < len(starts):
        return UNKNOWN_YEAR
    return f"{years[0]}–{years[-1]}" if len(years) > 1 else years[0]
