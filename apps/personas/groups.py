"""Sorts personas into groups by their traits, and draws a panel whose groups match the pool's."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from apps.personas.persona import Member
from apps.personas.sampling import weighted_order

MOST_VALUES = 8  # a trait with more, such as an exact age, sorts people too finely to compare them
SWAPS = 20_000


def traits_of(members: Sequence[Member]) -> list[str]:
    """Those that divide the pool into a few groups."""
    values = defaultdict(set)
    for member in members:
        for trait, value in member.attributes.items():
            values[trait].add(value)
    return [trait for trait, found in values.items() if 1 < len(found) <= MOST_VALUES]


def in_order(group: str) -> tuple[int, bool, str]:
    """A sort key that puts bands such as "under $35,000" and "$35,000 to $74,999" by their figures."""
    figure = re.search(r"\d{1,15}", group.replace(",", ""))
    return int(figure[0]) if figure else 0, not group.lower().startswith("under"), group


def balanced_panel(members: Sequence[Member], size: int, dice: Random) -> list[Member]:
    """A weighted draw, then every swap that brings its groups' shares nearer to the pool's."""
    order, traits = weighted_order(members, dice), traits_of(members)
    groups = [[(trait, member.attributes.get(trait)) for trait in traits] for member in order]
    total = sum(member.weight for member in order)
    excess: defaultdict[tuple[str, str | None], float] = defaultdict(float)
    excess.update(Counter(group for own in groups[:size] for group in own))
    for member, own in zip(order, groups, strict=True):
        for group in own:
            excess[group] -= size * member.weight / total
    for _ in range(SWAPS if traits and 0 < size < len(order) else 0):
        out, into = dice.randrange(size), dice.randrange(size, len(order))
        moves = [(old, new) for old, new in zip(groups[out], groups[into], strict=True) if old != new]
        if sum(1 + excess[new] - excess[old] for old, new in moves) < 0:  # half the change in squared error
            for old, new in moves:
                excess[old] -= 1
                excess[new] += 1
            order[out], order[into], groups[out], groups[into] = (
                order[into],
                order[out],
                groups[into],
                groups[out],
            )
    return order[:size]
