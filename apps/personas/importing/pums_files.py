"""Makes a persona of each adult in the Census Bureau's person records."""

from collections.abc import Sequence

from apps.personas.census import pums
from apps.personas.importing.interface import ImportedPersonas, ImportOptions, some
from apps.personas.importing.records import drawn, records_in
from apps.personas.persona import Member
from apps.personas.provenance import UNKNOWN_YEAR, Provenance
from apps.personas.wording import describe, label
from apps.tables.problems import TableError
from apps.tables.reading import Table

HOUSEHOLD = "serialno"
OF_A_HOUSEHOLD = ("ten", "hincp", "np", "typehugq")


def likeness(cells: Sequence[str]) -> int:
    return 15 * (pums.WEIGHT in cells or {HOUSEHOLD, "wgtp"} <= set(cells))


def read_pums(tables: Sequence[Table], options: ImportOptions) -> ImportedPersonas:
    """The Bureau keeps tenure and household income in a housing file, which is joined if it is given."""
    persons = [table for table in tables if pums.WEIGHT in table.columns]
    if not persons:
        raise TableError(
            f"{tables[0].name} has housing records. Add the file of person records that goes with it."
        )
    notes: list[str] = []
    records = [
        (table, *record)
        for table in persons
        for record in records_in(
            table, {*pums.COLUMNS, HOUSEHOLD, "puma", "sporder"}, pums.WEIGHT, options.only, notes
        )
    ]
    homes: dict[str | None, dict[str, str]] = {row.get(HOUSEHOLD): {} for _, _, row, _ in records}
    for table in (table for table in tables if pums.WEIGHT not in table.columns):
        homes |= {
            r[HOUSEHOLD]: r for _, r in table.rows({HOUSEHOLD, *OF_A_HOUSEHOLD}) if r[HOUSEHOLD] in homes
        }
        table.problems.raise_any()
    if len(persons) < len(tables) and (unhoused := sum(not home for home in homes.values())):
        problem = f"{unhoused:,} of the {len(homes):,} households have no housing record."
        raise TableError(f"{problem} Use the housing file of the same state and year.")

    members: list[Member] = []
    people, children, seen = [], 0, set()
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
        own = {trait: traits[trait] for trait in pums.GROUPING if trait in traits}
        name = label(len(members) + 1, traits, options.area, age)
        members.append(Member("", name, describe(traits, options.area, age), weight, own))
        people.append((own, weight))
    for table in persons:
        table.problems.raise_any()
    if members and not any(own for own, _ in people):
        known = ", ".join(sorted(pums.CODES[trait].column.upper() for trait in pums.GROUPING))
        raise TableError(f"{persons[0].name} has none of the columns that describe a person: {known}.")
    notes += [f"{children:,} people under {pums.ADULT}, or of no stated age, are left out."] * bool(children)

    areas = sorted({row["puma"].zfill(5) for _, _, row, _ in records if row.get("puma")})
    place = options.area or (f"PUMA {some(areas, 3, ', ')}" if areas else "a place not stated")
    year = options.year or _year({row.get(HOUSEHOLD, "")[:4] for _, _, row, _ in records})
    caveats = ["Incomes are as reported, with no adjustment for inflation."]
    caveats += ["The records give no age, so they may include children."] * (
        pums.AGE not in persons[0].columns
    )
    if not any("housing" in own for own, _ in people):
        notes.append("Tenure and household income are in the Bureau's housing file. Add it to have them.")
    source = (
        f"Adults in {place}, each from an anonymous person record of the U.S. Census Bureau's "
        f"American Community Survey ({year}). They have circumstances but no recorded opinions."
    )
    provenance = Provenance(margins=pums.margins(people, place, year), caveats=caveats)
    return ImportedPersonas(
        "census person records", drawn(members, options, notes), provenance, source, notes
    )


def _year(openings: set[str]) -> str:
    """A serial number starts with its year."""
    years = sorted(
        each for each in openings if each.isdecimal() and "2005" <= each < "2100" and len(each) == 4
    )
    if not years or len(years) < len(openings):
        return UNKNOWN_YEAR
    return f"{years[0]}–{years[-1]}" if years[1:] else years[0]
