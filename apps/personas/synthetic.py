"""Draws distinct adults from census cross-tabulations. No one of them is a real record."""

import functools
import json
import re
from pathlib import Path
from random import Random
from typing import Any

from apps.personas.census.pums import GROUPING
from apps.personas.persona import Member
from apps.personas.wording import describe, label

SEED = 2024
OLDEST = 90
# All that someone with no place is described by. The rest would mark them as American.
PLACELESS = ("age", "sex", "work", "occupation", "housing", "household", "commute", "disability")


@functools.lru_cache(maxsize=8)
def generate(tables: Path, size: int, place: str | None = None) -> tuple[Member, ...]:
    """They all live in `place` if it is given, and nowhere in particular if it is empty."""
    census = json.loads(tables.read_text(encoding="utf-8"))
    rng = Random(SEED)
    people: dict[str, Member] = {}
    while len(people) < size:
        traits = _draw_traits(census["tables"], rng, {"place": place} if place else {})
        if place == "":
            traits = {trait: traits[trait] for trait in PLACELESS}
        age = _draw_age(traits["age"], rng)
        home = traits.get("place", "")
        number = len(people) + 1
        attributes = {trait: traits[trait] for trait in (*GROUPING, "region") if traits.get(trait)}
        member = Member(
            f"p{number}", label(number, traits, home, age), describe(traits, home, age), 1, attributes
        )
        people.setdefault(member.description, member)
    return tuple(people.values())


def _draw_traits(tables: list[dict[str, Any]], rng: Random, fixed: dict[str, str]) -> dict[str, str]:
    """Each trait depends on earlier ones, or on as many of them as its table has a cell for."""
    traits = dict(fixed)
    for table in tables:
        if table["trait"] in fixed:
            continue
        given = [traits[name] for name in table["given"]]
        cells = ("|".join(given[:depth]) for depth in range(len(given), -1, -1))
        shares = next(table["shares"][cell] for cell in cells if cell in table["shares"])
        traits[table["trait"]] = rng.choices(list(shares), list(shares.values()))[0]
    return traits


def _draw_age(band: str, rng: Random) -> int:
    """From a band such as "25-34" or "75 or over"."""
    ages = [int(age) for age in re.findall(r"\d+", band)]
    return rng.randint(ages[0], ages[1] if len(ages) > 1 else OLDEST)
