"""The sums, percentages and other numbers in a text, by their value."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

FIGURE = re.compile(
    r"(?P<money>[$€£] ?)?(?P<digits>\d{1,15}(?:[.,]\d{1,15}){0,6})"
    r"(?: ?(?P<scale>thousand|million|billion|trillion|miljoen|miljard|bn|m(?<=\dm)|k(?<=\dk))\b)?"
    r"(?:(?P<share> ?%| per ?cent\b| procent\b)|(?P<named> (?:dollars|euros?|pounds)\b)|[a-z]{1,2}\b)?",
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
SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
SPELLED = {
    word: str(n) for n, word in enumerate([*SMALL.split(), "seventeen", "eighteen", "nineteen", "twenty"], 1)
}
SPELLED |= {
    "thirty": "30",
    "forty": "40",
    "fifty": "50",
    "sixty": "60",
    "seventy": "70",
    "eighty": "80",
    "ninety": "90",
}
WORD = re.compile(rf"\b(?:{'|'.join(SPELLED)})\b", re.IGNORECASE | re.ASCII)
GROUPED = re.compile(r"[.,](?=\d{3}(?!\d))")


class Figure(NamedTuple):
    value: Decimal
    unit: str  # "money", "share", or empty
    leeway: Decimal  # “$1.5 million” is true of $1,520,000

    @classmethod
    def of(cls, found: re.Match[str]) -> "Figure":
        whole, *decimals = re.split(r"[.,]", GROUPED.sub("", found["digits"]))
        value, power = Decimal(f"{whole}.{''.join(decimals)}"), SCALES.get((found["scale"] or "").lower(), 0)
        unit = "money" if found["money"] or found["named"] else "share" if found["share"] else ""
        leeway = Decimal(5).scaleb(power - len("".join(decimals)) - 1) if power else Decimal(0)
        return cls(value.scaleb(power), unit, leeway)

    def restates(self, other: "Figure") -> bool:
        return self.unit in ("", other.unit) and abs(self.value - other.value) <= self.leeway


def figures_in(text: str) -> Iterator[Figure]:
    return map(Figure.of, FIGURE.finditer(WORD.sub(lambda word: SPELLED[word[0].lower()], text)))
