"""Where a pool's traits come from, and what that source says of the whole population."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from pydantic import BaseModel

MOST_CHARTED = 20  # values of one trait
UNKNOWN_YEAR = "year not stated"
EDITED = "Staff have added, changed or removed some personas."


class Margin(BaseModel):
    """What a source says of one trait in the whole population: the share that has each value."""

    trait: str
    table: str
    geography: str
    year: str
    universe: str  # whom the source counted, such as "households"
    shares: dict[str, float] = {}  # empty for a figure that sorts nobody into groups, such as a median


class Provenance(BaseModel):
    """The figures with which a pool is compared, and the cautions that go with them."""

    margins: list[Margin] = []
    caveats: list[str] = []


def credit_of(source: str, edited: bool) -> str:
    return f"{source} {EDITED}" if source and edited else source


def shares_of(people: Iterable[tuple[Mapping[str, str], float]], trait: str) -> dict[str, float]:
    """By weight, among those who have the trait."""
    weights: dict[str, float] = defaultdict(float)
    for traits, weight in people:
        if trait in traits:
            weights[traits[trait]] += weight
    return as_shares(weights)


def as_shares(counts: Mapping[str, float]) -> dict[str, float]:
    total = sum(counts.values())
    return {value: round(count / total, 6) for value, count in counts.items() if count}
