"""The American Community Survey's detailed tables, and the marks that stand in for their figures."""

import re
from enum import Enum
from typing import NamedTuple

from apps.personas.census.pums import INCOMES

MEDIAN = "B19013"
POPULATION = "B01003"
WHOLE = re.compile(r"\d{1,12}(?=(?:[.,]0{1,2})?$)|\d{1,3}(?:[,. '’\u202f]\d{3}){1,3}(?=(?:[.,]00)?$)")
# Too few cases, not applicable, and so on. The API writes these as negative numbers such as -666666666.
NO_FIGURE = re.compile(
    r"|[-–—]|n|na|n/a|\(x\)|\*+|null|none|nan|median[+-]|[-−]\d[\d,. ]*(?:e\+?\d+)?", re.IGNORECASE
)


class OpenEndedMedian(Enum):
    """A median that falls in an open-ended band, and so is not known."""

    TOP = "$250,000 or more"
    BOTTOM = "$2,500 or less"


Figure = int | OpenEndedMedian | None


class TableLayout(NamedTuple):
    """What the lines of one census table count, and which of them make up each value of a trait."""

    trait: str
    universe: str
    lines: int
    landmark: tuple[int, str]  # a line and how its label starts, for files with no codes
    values: dict[str, tuple[int, ...]]  # the lines that add up to each; line 1 is their total


def _span(first: int, last: int) -> tuple[int, ...]:
    return tuple(range(first, last + 1))


_MENS_JOBS = {
    "management": (5,), "business and finance": (6,), "computing, engineering or science": (7,),
    "social or legal services": (12, 13), "education": (14,), "the arts or media": (15,),
    "health care": (16, 20), "protective services": (21,), "food service": (24,),
    "cleaning or personal care": (25, 26), "sales": (28,), "office support": (29,),
    "farming or construction": (31, 32), "repair or manufacturing": (33, 35),
    "transport or warehousing": (36, 37),
}  # fmt: skip
_WOMENS_OFFSET = 36
# In the order in which their totals are preferred as a place's size.
LAYOUTS = {
    "B25003": TableLayout("housing", "households", 3, (2, "owner occupied"), {"owned": (2,), "rented": (3,)}),
    "B19001": TableLayout(
        "income",
        "households",
        17,
        (2, "less than $10,000"),
        dict(zip(INCOMES, (_span(2, 7), _span(8, 12), _span(13, 15), (16, 17)), strict=True)),
    ),
    "B15003": TableLayout(
        "education",
        "people aged 25 or over",
        25,
        (2, "no schooling"),
        {
            "no diploma": _span(2, 16),
            "high school": (17, 18),
            "some college": _span(19, 21),
            "bachelor's": (22,),
            "postgraduate": _span(23, 25),
        },
    ),
    "B08301": TableLayout(
        "commute",
        "workers",
        21,
        (3, "drove alone"),
        {"car": (2,), "transit": (10,), "foot or bicycle": (18, 19), "home": (21,), "other": (16, 17, 20)},
    ),
    "C24010": TableLayout(
        "occupation",
        "civilian workers",
        73,
        (5, "management occupations"),
        {job: (*lines, *(line + _WOMENS_OFFSET for line in lines)) for job, lines in _MENS_JOBS.items()},
    ),
    POPULATION: TableLayout("", "people", 1, (1, "total"), {}),
    MEDIAN: TableLayout("median income", "households", 1, (1, "median household income"), {}),
}
SUPPORTED_TABLES = (
    "B19013 (income), B25003 (tenure), B08301 (commute), B15003 (education), C24010 (occupation) or B19001"
)


def figure_in(cell: str, table: str) -> Figure:
    """A cell's figure, or None if the Bureau gives none. Raises ValueError if it is neither."""
    text = cell.removeprefix("$")
    if NO_FIGURE.fullmatch(text):
        return None
    open_ended = table == MEDIAN and text[-1] in "+-"
    if not (found := WHOLE.match(text[:-1] if open_ended else text)):
        raise ValueError(f"“{cell[:30]}” in {table} is neither a whole number nor one of the Bureau's marks")
    figure = int(re.sub(r"\D", "", found[0]))
    if table == MEDIAN and (open_ended or figure in (2_499, 250_001)):  # as the API writes them
        return OpenEndedMedian.TOP if figure >= 250_000 else OpenEndedMedian.BOTTOM
    if table == MEDIAN and figure < 2_500:
        raise ValueError(f"“{cell}” is below any median that the Bureau gives")
    return figure


def counts_in(table: str, lines: dict[int, Figure]) -> dict[str, int]:
    """The count of each value. Empty if any is suppressed; one not in the file gets what the total leaves."""
    layout = LAYOUTS[table]
    total = lines.get(1)
    known = {line: figure for line, figure in lines.items() if isinstance(figure, int)}
    counts = {}
    absent = []
    for value, own_lines in layout.values.items():
        if all(line in known for line in own_lines):
            counts[value] = sum(known[line] for line in own_lines)
        elif any(line not in lines for line in own_lines):
            absent.append(value)
    if len(absent) > 1 or (absent and 1 not in lines):
        line = next(n for n in layout.values[absent[0]] if n not in lines)
        raise LookupError(
            f"{table} lacks some of its lines, such as {table}_{line:03}E. Download the whole table."
        )
    if absent and isinstance(total, int):
        counts[absent[0]] = max(total - sum(counts.values()), 0)
    if not counts or len(counts) < len(layout.values):
        return {}
    if isinstance(total, int) and sum(counts.values()) != total:
        raise ValueError(
            f"the lines of {table} add up to {sum(counts.values()):,}, but its total is {total:,}"
        )
    return {value: counts[value] for value in layout.values}
