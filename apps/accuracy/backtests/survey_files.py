"""Reads a survey: one table of questions, and one of respondents with their traits and answers."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from apps.accuracy.backtests.content import NEITHER, NO, YES, Survey, SurveyQuestion
from apps.personas.importing.interface import some
from apps.personas.importing.lists import check_traits, checked_weight
from apps.personas.importing.records import MISSING, MOST_RECORDS
from apps.personas.importing.surveys import MOST_UNCHOSEN, WEIGHT, answers_in, describe, identifying
from apps.personas.limits import LONGEST_DESCRIPTION
from apps.tables.cells import as_heading
from apps.tables.grids import NamedBytes
from apps.tables.numbers import NumberColumn
from apps.tables.problems import TableError
from apps.tables.reading import Table, column_for, table_in

CODES, WORDINGS = ("code", "column", "variable", "id", "name"), ("wording", "question", "text", "label")
EXPECTED = "“code” and “wording”"
MOST_QUESTIONS, LONGEST_WORDING = 300, 2_000
MOST_GROUPS, MOST_LEVELS = 5, 60
PARTY = re.compile(r"pid\d?|.*party.*|.*partij.*")
SPELLINGS = {
    YES: "support, supports, yes, y, for, agree, favor, favour, in favor, in favour, approve, true, 1, "
    "ja, voor, eens",
    NO: "oppose, opposes, opposed, no, n, against, disagree, disapprove, false, 0, nee, tegen, oneens",
    NEITHER: "don't know, do not know, dk, not sure, unsure, no opinion, neither, neutral, skipped, "
    "undecided, prefer not to say, no answer, refused, not asked, "
    "neither agree nor disagree, neither support nor oppose, weet niet, -",
}
ANSWERS = {word: answer for answer, words in SPELLINGS.items() for word in words.split(", ")}
ANSWERS |= dict.fromkeys(MISSING, NEITHER)
DEGREE = re.compile(
    r"^(?:strongly|somewhat|slightly|tend to) | (?:strongly|somewhat|slightly)$|(?<=\d)[.,]0$"
)
Row = dict[str, str]


class SurveyOptions(NamedTuple):
    """Which of a survey's questions and columns to import."""

    only: Sequence[str] = ()  # of the questions, as COLUMN=VALUE
    columns: Sequence[str] = ()
    groups: Sequence[str] = ()
    weight: str = ""
    area: str = ""

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "SurveyOptions":
        """From a form or a command, where lists of columns have commas."""
        columns, groups = (
            [each.strip() for each in given.get(name, "").split(",") if each.strip()]
            for name in ("columns", "groups")
        )
        return cls(given.get("only", ()), columns, groups, given.get("weight", ""), given.get("area", ""))


class _Asked(NamedTuple):
    code: str
    wording: str
    weight: str


def read_survey(
    questions: NamedBytes, respondents: NamedBytes, options: SurveyOptions
) -> tuple[Survey, list[str]]:
    """With notes on how it was read. Raises TableError with every faulty row."""
    asked, codes, notes = _questions(questions, options.only)
    table = table_in(
        respondents, lambda row: len(codes.intersection(row)), "the questions' codes", objects=True
    )
    _require(table, [each.code for each in asked])
    notes += table.notes
    rows = list(islice(table.rows(), MOST_RECORDS + 1))
    if len(rows) > MOST_RECORDS:
        raise TableError(f"{table.name} has over {MOST_RECORDS:,} respondents, which is the limit.")
    table.problems.raise_any()
    usual = _usual_weight(table, options.weight, notes) if not all(each.weight for each in asked) else ""
    asked = [each._replace(weight=as_heading(options.weight) or each.weight or usual) for each in asked]
    weights = {name: _weights(table, rows, name) for name in dict.fromkeys(each.weight for each in asked)}
    answers = {each.code: _answers(table, rows, each.code, weights[each.weight]) for each in asked}
    table.problems.raise_any()
    cells, named = [row for _, row in rows], list(dict.fromkeys(map(as_heading, options.columns)))
    _require(table, named)
    if both := [each for each in named if each in codes]:
        raise TableError(f"“{both[0]}” is one of the questions, so it cannot also describe a respondent.")
    rest = [c for c in table.columns if c and c not in {*codes, *weights} and not WEIGHT.fullmatch(c[:60])]
    telling = [each for each in named or rest if _tells(each, cells, codes, answers)]
    traits = named or _unnamed(table, cells, rest, telling, notes)
    check_traits(table, traits)
    titles = dict(zip(table.columns, table.header, strict=True))
    people = []
    for number, row in rows:
        given = answers_in(row, traits)
        people.append([given.get(each, "") for each in traits])
        if (
            len(describe({titles[column]: given[column] for column in given}, options.area))
            > LONGEST_DESCRIPTION
        ):
            table.problems.add(number, f"its traits are over {LONGEST_DESCRIPTION:,} characters. Use fewer")
    found = [
        SurveyQuestion(
            code=titles[each.code],
            wording=each.wording,
            weight=each.weight,
            answers=answers[each.code],
        )
        for each in asked
    ]
    table.problems.raise_any()
    if few := [each.code for each in found if len(each.answers.replace(NEITHER, "")) < 2]:
        raise TableError(f"In {table.name}, fewer than two respondents answered: {some(few, 10, ', ')}.")
    if silent := sum(set(own) == {NEITHER} for own in zip(*answers.values(), strict=True)):
        notes.append(f"{silent:,} rows have no weight, or no answer for or against, and count in nothing.")
    groups = _groups(traits, people, options.groups)
    survey = Survey(
        area=options.area,
        traits=[titles[each] for each in traits],
        groups=[titles[each] for each in groups],
        respondents=people,
        weights=weights,
        questions=found,
        warnings=[
            f"The trait “{titles[each]}” may give an answer away, which would flatter the model."
            for each in telling
            if each in traits
        ],
    )
    return survey, [
        *notes,
        f"Personas are told these traits: {', '.join(survey.traits)}.",
        *survey.warnings,
    ]


def _questions(file: NamedBytes, only: Sequence[str]) -> tuple[list[_Asked], set[str], list[str]]:
    """Those that are wanted, and the codes of all."""
    table = table_in(
        file, lambda row: bool(column_for(CODES, row) and column_for(WORDINGS, row)), EXPECTED, objects=True
    )
    column, filters = column_for(CODES, table.columns), dict[str, set[str]]()
    for name, _, value in (each.partition("=") for each in only):
        filters.setdefault(as_heading(name), set()).add(as_heading(value))
    _require(table, list(filters))
    asked, codes, labelled = [], set[str](), 0
    for number, row in table.rows():
        code, wordings = as_heading(row[column]), [row[name] for name in WORDINGS if name in row]
        wording = " ".join(next(filter(None, wordings), "").split())
        if not code or code in codes:
            table.problems.add(number, f"the code “{code[:40]}” is given twice" if code else "it has no code")
        codes.add(code)
        if all(as_heading(row[name]) in values for name, values in filters.items()):
            if not 0 < len(wording) <= LONGEST_WORDING:
                table.problems.add(number, f"its wording must have from 1 to {LONGEST_WORDING:,} characters")
            labelled += not wordings[0]
            asked.append(_Asked(code, wording, as_heading(row.get("weight", ""))))
    table.problems.raise_any()
    if not 1 <= len(asked) <= MOST_QUESTIONS:
        chosen = " that match" if only else ""
        raise TableError(
            f"{file.name} has {len(asked):,} questions{chosen}. Give from 1 to {MOST_QUESTIONS}."
        )
    note = f"{labelled} of the questions have no wording, so their label is put. Check that it is whole."
    return asked, codes, [*table.notes, note] if labelled else table.notes


def _require(table: Table, columns: Sequence[str]) -> None:
    if lacking := [each[:40] for each in columns if not each or each not in table.columns]:
        has = some(table.header, 40, ", ")
        raise TableError(f"{table.name} has no column for: {some(lacking, 10, ', ')}. It has: {has}.")


def _usual_weight(table: Table, given: str, notes: list[str]) -> str:
    found = [as_heading(given)] if given else [each for each in table.columns if WEIGHT.fullmatch(each[:60])]
    if len(found) > 1:
        raise TableError(f"{table.name} has several weights: {some(found, 6, ', ')}. Say which one to use.")
    notes.append(
        f"It is weighted by “{found[0]}”." if found else "It has no weight, so everyone counts once."
    )
    return found[0] if found else ""


def _weights(table: Table, rows: list[tuple[int, Row]], column: str) -> list[float]:
    """0 for a respondent who has none."""
    if not column:
        return [1.0] * len(rows)
    _require(table, [column])
    numbers, found = (
        NumberColumn((row[column] for _, row in rows), table.grid.decimal_mark),
        [0.0] * len(rows),
    )
    for place, (number, row) in enumerate(rows):
        if row[column].lower() not in MISSING and row[column].strip("0.,"):
            try:
                found[place] = checked_weight(numbers, row[column])
            except ValueError as error:
                table.problems.add(number, error)
    return found


def _answers(table: Table, rows: list[tuple[int, Row]], code: str, weights: list[float]) -> str:
    words = {
        cell: DEGREE.sub("", as_heading(cell).replace("’", "'")) for cell in {row[code] for _, row in rows}
    }
    unknown, found = {cell for cell, word in words.items() if word not in ANSWERS}, []
    for (number, row), weight in zip(rows, weights, strict=True):
        if row[code] in unknown:
            unknown.remove(row[code])  # once is enough
            advice = "Write support or oppose, or leave it empty"
            table.problems.add(number, f"“{row[code][:30]}” under {code} is no answer. {advice}")
        found.append(ANSWERS.get(words[row[code]], NEITHER) if weight else NEITHER)
    return "".join(found)


def _unnamed(
    table: Table, rows: list[Row], rest: list[str], telling: list[str], notes: list[str]
) -> list[str]:
    unfit = {
        "identify a respondent": identifying(rows, rest),
        "give an answer away": [each for each in telling if not PARTY.fullmatch(each)],
    }
    notes += [
        f"These are left out, as they could {why}: {', '.join(own)}." for why, own in unfit.items() if own
    ]
    traits = [each for each in rest if not any(each in own for own in unfit.values())]
    if not 1 <= len(traits) <= MOST_UNCHOSEN:
        raise TableError(
            f"{table.name} has {len(traits)} columns that could be traits. Name those that describe "
            f"a person{', from: ' if rest else ''}{some(rest, 40, ', ')}."
        )
    return traits


def _groups(traits: list[str], people: list[list[str]], named: Sequence[str]) -> list[str]:
    """Those named or else the parties, or else the first trait that will do."""
    fit = [each for n, each in enumerate(traits) if 2 <= len({row[n] for row in people}) <= MOST_LEVELS]
    groups = list(dict.fromkeys(map(as_heading, named)))
    if len(groups) > MOST_GROUPS or not set(groups) <= set(fit):
        raise TableError(
            f"Group by up to {MOST_GROUPS} of the traits that have from 2 to {MOST_LEVELS} values: "
            f"{some(fit, 40, ', ') or 'there are none'}."
        )
    return groups or [each for each in fit if PARTY.fullmatch(each)][:MOST_GROUPS] or fit[:1]


def _tells(column: str, rows: list[Row], codes: set[str], answers: dict[str, str]) -> bool:
    """Whether it is named after a question, like “q1_why”, or foretells every answer to one."""
    if any(column[: gap.start()] in codes for gap in re.finditer(r"[\W_]", column)):
        return True
    for own in answers.values():
        seen = Counter((row[column], each) for row, each in zip(rows, own, strict=True) if each != NEITHER)
        levels, sides = ({each[n] for each in seen} for n in (0, 1))
        if len(sides) > 1 and len(seen) == len(levels) <= seen.total() / 10:
            return True
    return False
