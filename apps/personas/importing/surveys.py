"""Makes a persona of each respondent in any survey with a weight column, from their answers in words."""

import re
from collections.abc import Mapping, Sequence

from apps.personas.groups import in_order
from apps.personas.importing.interface import ImportedPersonas, ImportOptions, some
from apps.personas.importing.lists import check_traits, unify_with_note
from apps.personas.importing.records import MISSING, draw_if_asked, records_in
from apps.personas.limits import LONGEST_DESCRIPTION, LONGEST_TRAIT
from apps.personas.persona import OWN_COLUMNS, Member
from apps.personas.provenance import MOST_CHARTED, UNKNOWN_YEAR, Margin, Provenance, shares_of
from apps.tables.cells import as_heading
from apps.tables.problems import TableError
from apps.tables.reading import Table

WEIGHT = re.compile(
    r"(?!over|under|birth|body)\w*(?:weight|wgt|gewicht)\w*|(?:\w+[_.]|per|hh|fin|samp)?wt(?:[_.\d]\w*)?"
    r"|(?:sample|sampling|survey|person|final) weight"
)
MOST_UNCHOSEN = 30  # columns
FEWEST_TO_TELL = 20  # records, below which a column of distinct values may be no identifier


def header_score(cells: Sequence[str], weight: str) -> int:
    """How surely these cells are the header of a survey. The highest score gets the file."""
    weighted = weight in cells if weight else any(WEIGHT.fullmatch(cell[:60]) for cell in cells)
    return 5 if weighted and sum(map(bool, cells)) > 1 else 0


def answers_in(row: Mapping[str, str], columns: Sequence[str]) -> dict[str, str]:
    return {column: " ".join(row[column].split()) for column in columns if row[column].lower() not in MISSING}


def describe(answers: Mapping[str, str], area: str = "") -> str:
    said = " ".join(f"{title}: {answer.rstrip('.')}." for title, answer in answers.items())
    where = f" in {area}" if area else ""
    return f"You are the person{where} who gave these answers. {said}"


def identifying(rows: Sequence[Mapping[str, str]], columns: Sequence[str]) -> list[str]:
    """The columns in which nearly every record differs, so that they could identify a respondent."""
    if len(rows) < FEWEST_TO_TELL:
        return []
    return [column for column in columns if 10 * len({row[column] for row in rows}) > 9 * len(rows)]


def read_survey(table: Table, options: ImportOptions) -> ImportedPersonas:
    notes: list[str] = []
    weight, columns = _columns_to_read(table, options, notes)
    records = list(records_in(table, columns, weight, options.only, notes))
    if not options.columns and (naming := identifying([row for _, row, _ in records], columns)):
        notes.append(f"These are left out, as they could identify a respondent: {', '.join(naming)}.")
        columns = [column for column in columns if column not in naming]
    if reserved := [column for column in columns if column in OWN_COLUMNS]:
        raise TableError(f"“{reserved[0]}” cannot be a trait. Rename that column, or name the others to use.")
    members = _respondents(table, records, columns, options.area)
    notes += unify_with_note(members)

    year = options.year or UNKNOWN_YEAR
    place = options.area or "place not stated"
    provenance = _provenance(table, members, columns, place, year)
    source = (
        f"One persona for each respondent in the survey {table.name} ({place}, {year}), weighted by {weight}."
    )
    members = draw_if_asked(members, options, notes)
    return ImportedPersonas("survey records", members, provenance, source, notes)


def _columns_to_read(table: Table, options: ImportOptions, notes: list[str]) -> tuple[str, list[str]]:
    """The weight column, and those that describe a person."""
    weights = [column for column in table.columns if WEIGHT.fullmatch(column[:60])]
    if not options.weight and len(weights) > 1:
        raise TableError(f"{table.name} has several weights: {some(weights, 6, ', ')}. Say which one to use.")
    weight = as_heading(options.weight) or weights[0]
    chosen = [as_heading(column) for column in options.columns]
    if unknown := [column for column in chosen if column not in table.columns]:
        raise TableError(
            f"{table.name} has no column “{unknown[0][:40]}”. It has: {some(table.header, 40, ', ')}."
        )
    columns = chosen or [column for column in table.columns if column and column not in (weight, *weights)]
    if not chosen and len(columns) > MOST_UNCHOSEN:
        raise TableError(
            f"{table.name} has {len(columns)} columns. Name those that describe a person, "
            f"from: {some(columns, 40, ', ')}."
        )
    check_traits(table, columns)
    if not options.weight:
        notes.append(f"It is weighted by the column “{weight}”.")
    others = [column for column in weights if column != weight]
    if others and not chosen:
        notes.append(f"These look like other weights, and are left out: {some(others, 20, ', ')}.")
    return weight, columns


def _respondents(
    table: Table, records: Sequence[tuple[int, dict[str, str], float]], columns: Sequence[str], area: str
) -> list[Member]:
    members: list[Member] = []
    titles = _titles(table)
    for number, row, weight in records:
        answers = answers_in(row, columns)
        description = describe({titles[column]: answer for column, answer in answers.items()}, area)
        if not answers:
            table.problems.add(number, "it has a weight but no answers")
        elif len(description) > LONGEST_DESCRIPTION or max(map(len, answers.values())) > LONGEST_TRAIT:
            limits = f"{LONGEST_TRAIT} characters each and {LONGEST_DESCRIPTION:,} in all"
            table.problems.add(number, f"its answers are over the limit of {limits}. Use fewer columns")
        members.append(Member("", f"Respondent {len(members) + 1:04}", description, weight, answers))
    table.problems.raise_any()
    return members


def _provenance(
    table: Table, members: Sequence[Member], columns: Sequence[str], place: str, year: str
) -> Provenance:
    titles = _titles(table)
    margins = []
    coded = []
    for column in columns:
        shares = shares_of(((member.attributes, member.weight) for member in members), column)
        if len(shares) > MOST_CHARTED:
            shares = {}
        if shares and all(re.fullmatch(r"-?\d\d?", value) for value in shares):
            coded.append(column)
        margin = Margin(
            trait=column,
            table=f"{table.name}, {titles[column]}",
            geography=place,
            year=year,
            universe="weighted respondents",
            shares={value: shares[value] for value in sorted(shares, key=in_order)},
        )
        margins.append(margin)
    caveat = f"These hold bare numbers. If they are codes, a model cannot read them: {', '.join(coded)}."
    return Provenance(margins=margins, caveats=[caveat] if coded else [])


def _titles(table: Table) -> dict[str, str]:
    """Each column's heading as the file spells it."""
    return dict(zip(table.columns, table.header, strict=True))
