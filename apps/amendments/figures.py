"""The sums, percentages and other numbers in a text, by their value and by what they measure."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from apps.amendments.numerals import NUMERAL, value_of

FIGURE = re.compile(
    rf"(?:(?P<money>[$€£] ?)?(?P<digits>\d{{1,15}}(?:[.,]\d{{1,15}}){{0,6}})|(?P<numeral>{NUMERAL}))"
    r"(?: ?(?P<scale>thousand|million|billion|trillion|miljoen|miljard|bn|m(?<=\dm)|k(?<=\dk))\b)?"
    r"(?:(?P<share> ?%| per ?cent\b| procent\b)"
    r"|(?P<named> (?:dollars|euros?|pounds|(?P<cents>cents?|pence))\b)"
    r"|(?P<letters>[a-z]{1,2})\b)?",
    re.IGNORECASE,
)
SCALES = {
    "thousand": 3,
    "k": 3,
    "million": 6,
    "miljoen": 6,
    "m": 6,
    "billion": 9,
    "miljard": 9,
    "bn": 9,
    "trillion": 12,
}
GROUPED = re.compile(r"[.,](?=\d{3}(?!\d))")
HIGHEST_SCORE = 10
NEARBY = 60  # characters on each side that tell what a number is

_PART = (
    r"(?:sub)?(?:section|paragraph|clause)|article|chapter|title|part|schedule|page|line|rule|amendment"
    r"|act|act of|motion|item|member|round|turn|phase|tier|artikel|lid|motie|amendement"
)
_NUMBER = r"\d+[a-z]?(?:\(\w+\))*"
# The words before a number that names a thing: “section 12”, “Members 3 and 14”, “P12”, “COVID-19”.
NAMING = re.compile(
    rf"(?:\b(?:{_PART}) |\b(?:{_PART})s (?:{_NUMBER}, )*(?:{_NUMBER}(?:,? (?:and|or|to|through) |[-–]))?"
    r"|\b(?:sec|art|no|pp?|h\.r|u\.s\.c)\. ?|(?-i:\b(?:HR|HB|SB|AB) )|§ ?|#|[a-z]-?|\d[:/])$",
    re.IGNORECASE,
)
NAMED = re.compile(r"\(\w{1,4}\)|[:/]\d| U\.?S\.?C\b| C\.?F\.?R\b")
_ADJECTIVE = r"(?:(?!(?:and|or|on|in|of|for|to|at|as|the|is|was|but|because|since|that|it|this)\b)[a-z-]+ )?"
PERIOD = re.compile(
    rf"[ -]{_ADJECTIVE}(?:(?:hour|day|week|month|year)s?|uur|dagen|weken|maanden|jaar|jaren)\b", re.IGNORECASE
)
PLURAL = re.compile(
    rf" {_ADJECTIVE}(?!(?:was|has|its|this|does|seems|means)\b)(?:[a-z]{{2,}}s|people|children|staff)\b"
)
SCORING = re.compile(r"\b(?:an?|my|your|his|her|their|the|out of|score of) $", re.IGNORECASE)

# A label names a thing and measures nothing. The unit is empty where the words around do not tell.
Unit = Literal["money", "share", "period", "count", "label", ""]


class Figure(NamedTuple):
    """A number in a text, with what it measures."""

    value: Decimal
    unit: Unit
    leeway: Decimal  # “$1.5 million” is true of $1,520,000

    @classmethod
    def of(cls, found: re.Match[str]) -> "Figure":
        digits = found["digits"] or str(value_of(found["numeral"]))
        whole, *decimals = re.split(r"[.,]", GROUPED.sub("", digits))
        value = Decimal(f"{whole}.{''.join(decimals)}")
        power = SCALES.get((found["scale"] or "").lower(), 0)
        leeway = Decimal(5).scaleb(power - len("".join(decimals)) - 1) if power else Decimal(0)
        if found["cents"]:
            value = value.scaleb(-2)
        return cls(value.scaleb(power), _unit(found, value.scaleb(power)), leeway)

    @property
    def is_quantity(self) -> bool:
        """Not a label, nor a small number on its own, which is a score or a turn of phrase."""
        if self.unit:
            return self.unit != "label"
        return self.value > HIGHEST_SCORE

    def restates(self, other: "Figure") -> bool:
        """A fine of $1,000 is no source for “1000 jobs”, but a bare 1,000 in a table may be."""
        alike = self.unit in ("", "label", other.unit) or (
            self.unit in ("period", "count") and not other.unit
        )
        if self.unit == "label" and other.unit in ("", "label") and self.value == int(other.value):
            return True  # “chapter 12”, where the text cites “s. 12.05”
        return alike and abs(self.value - other.value) <= self.leeway


def figures_in(text: str) -> Iterator[Figure]:
    return map(Figure.of, FIGURE.finditer(text))


def _unit(found: re.Match[str], value: Decimal) -> Unit:
    if found["money"] or found["named"]:
        return "money"
    if found["share"]:
        return "share"
    before = found.string[max(found.start() - NEARBY, 0) : found.start()]
    after = found.string[found.end() : found.end() + NEARBY]
    if found["letters"] or NAMED.match(after) or (before.endswith("(") and after.startswith(")")):
        return "label"
    if found["digits"] and not found["scale"] and NAMING.search(before):
        return "label"
    if found["numeral"] and value == 1:
        return ""  # “one day”, “no one knows”
    if PERIOD.match(after):
        return "period"
    if value <= HIGHEST_SCORE and (found["numeral"] or SCORING.search(before)):
        return ""  # “two reasons”, “my 4 stands”
    return "count" if PLURAL.match(after) else ""
