"""Draws distinct adults from census cross-tabulations. No one of them is a real record."""

import functools
import json
import re
from pathlib import Path
from random import Random

from apps.personas.census.pums import GROUPING
from apps.personas.persona import Member
from apps.personas.wording import describe, label

SEED = 2024
OLDEST = 90


@functools.cache
def generate(tables: Path, size: int) -> tuple[Member, ...]:
    census, dice = json.loads(tables.read_text(encoding="utf-8")), Random(SEED)
    people: dict[str, Member] = {}
    while len(people) < size:
        traits: dict[str, str] = {}
        for table in census["tables"]:
            given = [traits[name] for name in table["given"]]
            cells = ("|".join(given[:depth]) for depth in range(len(given), -1, -1))
            shares = next(table["shares"][cell] for cell in cells if cell in table["shares"])
            traits[table["trait"]] = dice.choices(list(shares), list(shares.values()))[0]
        youngest, oldest, *_ = *map(int, re.findall(r"\d+", traits["age"])), OLDEST
        age, place, number = dice.randint(youngest, oldest), traits["place"], len(people) + 1
        attributes = {trait: traits[trait] for trait in (*GROUPING, "region") if traits.get(trait)}
        member = Member(
            f"p{number}", label(number, traits, place, age), describe(traits, place, age), 1, attributes
        )
        people.setdefault(member.description, member)
    return tuple(people.values())
