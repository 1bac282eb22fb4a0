"""The American Community Survey's person records (PUMS), by the code book in use since 2019."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from apps.personas.provenance import Margin, shares_of

WEIGHT = "pwgtp"
AGE = "agep"
THOUSANDS = re.compile(r"(?<=\d)[,. ](?=\d{3}\b)")
WHOLE = re.compile(r"-?\d{1,11}|\d(?:\.\d+)?[eE]\+0\d")  # R writes 100000 as 1e+05
ADULT = 18
INCOMES = ("under $35,000", "$35,000 to $74,999", "$75,000 to $149,999", "$150,000 or more")
INCOME_STEPS = (35_000, 75_000, 150_000)


class PumsVariable(NamedTuple):
    """A column of the person records, and the words for each range of its codes."""

    column: str
    bands: dict[int, str]  # each starts at its code; an empty one is "does not apply"
    highest: int

    def of(self, row: Mapping[str, str]) -> str:
        code = self.number(row)
        if code is None:
            return ""
        starts = list(self.bands)
        return self.bands[starts[bisect_right(starts, code) - 1]]

    def number(self, row: Mapping[str, str]) -> int | None:
        """Files leave what does not apply blank. The API writes 0, N or a letter b for each digit."""
        cell = row.get(self.column, "")
        if cell.lower().strip("b") in ("", "n", "na", "n/a", "."):
            return None
        digits = cell if cell.isdecimal() else THOUSANDS.sub("", re.sub(r"^\$|[.,]00?$", "", cell))
        if not WHOLE.fullmatch(digits) or not min(self.bands) <= float(digits) <= self.highest:
            raise ValueError(f"“{cell[:30]}” is not a code for {self.column.upper()}")
        return int(float(digits))


OCCUPATIONS = {
    0: "", 10: "management", 500: "business and finance", 1000: "computing, engineering or science",
    2000: "social or legal services", 2200: "education", 2600: "the arts or media", 3000: "health care",
    3700: "protective services", 4000: "food service", 4200: "cleaning or personal care", 4700: "sales",
    5000: "office support", 6000: "farming or construction", 7000: "repair or manufacturing",
    9000: "transport or warehousing", 9800: "the armed forces", 9920: "",
}  # fmt: skip
AGES = {0: "", 18: "18-24", 25: "25-34", 35: "35-44", 45: "45-54", 55: "55-64", 65: "65-74", 75: "75 or over"}
SCHOOLING = {
    0: "",
    1: "no diploma",
    16: "high school",
    18: "some college",
    21: "bachelor's",
    22: "postgraduate",
}
COMMUTES = {0: "", 1: "car", 2: "transit", 7: "other", 9: "foot or bicycle", 11: "home", 12: "other"}
CODES = {
    "income": PumsVariable(
        "hincp", dict(zip((-60_000, -59_999, *INCOME_STEPS), ("", *INCOMES), strict=True)), 10**8
    ),
    "age": PumsVariable(AGE, AGES, 120),
    "housing": PumsVariable("ten", {0: "", 1: "mortgage", 2: "owned outright", 3: "rented"}, 4),
    "education": PumsVariable("schl", SCHOOLING, 24),
    "ethnicity": PumsVariable("rac1p", {1: "White", 2: "Black", 3: "other", 6: "Asian", 7: "other"}, 9),
    "sex": PumsVariable("sex", {1: "man", 2: "woman"}, 2),
    "work": PumsVariable("esr", {0: "", 1: "working", 3: "unemployed", 4: "working", 6: "not working"}, 6),
    "commute": PumsVariable("jwtrns", COMMUTES, 12),
    "occupation": PumsVariable("occp", OCCUPATIONS, 9920),
    "rent": PumsVariable("ten", {0: "", 4: "none"}, 4),
    "household": PumsVariable("np", {0: "", 1: "1", 2: "2", 3: "3 or 4", 5: "5 or more"}, 20),
    "disability": PumsVariable("dis", {1: "yes", 2: "no"}, 2),
    "insured": PumsVariable("hicov", {1: "yes", 2: "no"}, 2),
    "veteran": PumsVariable("mil", {0: "", 1: "no", 2: "yes", 3: "no"}, 4),
    "citizen": PumsVariable("cit", {1: "yes", 5: "no"}, 5),
}
HISPANIC = PumsVariable("hisp", {1: "", 2: "Hispanic"}, 24)
QUARTERS = PumsVariable("typehugq", {1: "", 2: "group quarters"}, 3)
COLUMNS = {code.column for code in (*CODES.values(), HISPANIC, QUARTERS)}
# The rest are only described. Each trait that a panel must match makes the others harder to match.
GROUPING = ("income", "age", "housing", "education", "ethnicity", "sex", "work", "commute", "occupation")
UNIVERSES = {"income": "adults in households", "commute": "adults at work", "occupation": "working adults"}


def traits_in(row: Mapping[str, str]) -> dict[str, str]:
    """From a record by its lower-case columns. Raises ValueError for a code that the book lacks."""
    traits = {trait: code.of(row) for trait, code in CODES.items()}
    traits["ethnicity"] = HISPANIC.of(row) or traits["ethnicity"]
    if quarters := QUARTERS.of(row):
        traits |= {"housing": quarters, "household": "", "income": ""}
    if traits["work"] not in ("working", ""):
        traits["occupation"] = ""  # it would be their last job
    return {trait: value for trait, value in traits.items() if value}


def margins(people: Iterable[tuple[Mapping[str, str], float]], geography: str, year: str) -> list[Margin]:
    """The shares of each grouping trait among these weighted records."""
    people = list(people)
    found = []
    for trait in GROUPING:
        shares = shares_of(people, trait)
        if not shares:
            continue
        columns = CODES[trait].column.upper()
        if trait == "ethnicity":
            columns += " and HISP"
        margin = Margin(
            trait=trait,
            table=f"ACS person records, {columns}",
            geography=geography,
            year=year,
            universe=UNIVERSES.get(trait, "adults"),
            shares={value: shares[value] for value in _values(trait) if value in shares},
        )
        found.append(margin)
    return found


def _values(trait: str) -> list[str]:
    return [*CODES[trait].bands.values(), "Hispanic", "group quarters"]
