"""Makes a persona of each respondent in any survey with a weight column, from their answers in words."""

import re
from collections.abc import Mapping, Sequence

from apps.personas.groups import in_order
from apps.personas.importing.interface import ImportedPersonas, ImportOptions, some
from apps.personas.importing.lists import check_traits, spell_alike
from apps.personas.importing.records import MISSING, drawn, records_in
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


def likeness(cells: Sequence[str], weight: str) -> int:
    weighted = weight in cells if weight else any(WEIGHT.fullmatch(cell[:60]) for cell in cells)
    return 5 * (weighted and sum(map(bool, cells)) > 1)


def answers_in(row: Mapping[str, str], columns: Sequence[str]) -> dict[str, str]:
    return {column: " ".join(row[column].split()) for column in columns if row[column].lower() not in MISSING}


def describe(answers: Mapping[str, str], area: str = "") -> str:
    said = " ".join(f"{title}: {answer.rstrip('.')}." for title, answer in answers.items())
    return f"You are the person{f' in {area}' * bool(area)} who gave these answers. {said}"


def identifying(rows: Sequence[Mapping[str, str]], columns: Sequence[str]) -> list[str]:
    if len(rows) < FEWEST_TO_TELL:
        return []
    return [column for column in columns if 10 * len({row[column] for row in rows}) > 9 * len(rows)]


def read_survey(table: Table, options: ImportOptions) -> ImportedPersonas:
    weights = [column for column in table.columns if WEIGHT.fullmatch(column[:60])]
    if not options.weight and weights[1:]:
        raise TableError(f"{table.name} has several weights: {some(weights, 6, ', ')}. Say which one to use.")
    weight, notes = as_heading(options.weight) or weights[0], list[str]()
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
    notes += [f"It is weighted by the column “{weight}”."] * (not options.weight)
    if others := [column for column in weights if column != weight and not chosen]:
        notes.append(f"These look like other weights, and are left out: {some(others, 20, ', ')}.")
    records = list(records_in(table, columns, weight, options.only, notes))
    if not chosen and (naming := identifying([row for _, row, _ in records], columns)):
        notes.append(f"These are left out, as they could identify a respondent: {', '.join(naming)}.")
        columns = [column for column in columns if column not in naming]
    if own := [column for column in columns if column in OWN_COLUMNS]:
        raise TableError(f"“{own[0]}” cannot be a trait. Rename that column, or name the others to use.")

    members: list[Member] = []
    titles = dict(zip(table.columns, table.header, strict=True))
    for number, row, value in records:
        answers = answers_in(row, columns)
        description = describe({titles[column]: answer for column, answer in answers.items()}, options.area)
        if not answers:
            table.problems.add(number, "it has a weight but no answers")
        elif len(description) > LONGEST_DESCRIPTION or max(map(len, answers.values())) > LONGEST_TRAIT:
            limits = f"{LONGEST_TRAIT} characters each and {LONGEST_DESCRIPTION:,} in all"
            table.problems.add(number, f"its answers are over the limit of {limits}. Use fewer columns")
        members.append(Member("", f"Respondent {len(members) + 1:04}", description, value, answers))
    table.problems.raise_any()
    notes += spell_alike(members)

    year, place, margins, coded = options.year or UNKNOWN_YEAR, options.area or "place not stated", [], []
    for column in columns:
        shares = shares_of(((member.attributes, member.weight) for member in members), column)
        coded += [column] * (
            0 < len(shares) <= MOST_CHARTED and all(re.fullmatch(r"-?\d\d?", v) for v in shares)
        )
        ordered = {v: shares[v] for v in sorted(shares, key=in_order)} if len(shares) <= MOST_CHARTED else {}
        about = {"table": f"{table.name}, {titles[column]}", "geography": place, "year": year}
        margins.append(Margin(trait=column, universe="weighted respondents", shares=ordered, **about))
    caveats = [f"These hold bare numbers. If they are codes, a model cannot read them: {', '.join(coded)}."]
    source = (
        f"One persona for each respondent in the survey {table.name} ({place}, {year}), weighted by {weight}."
    )
    provenance = Provenance(margins=margins, caveats=caveats * bool(coded))
    return ImportedPersonas("survey records", drawn(members, options, notes), provenance, source, notes)
