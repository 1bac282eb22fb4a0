"""Sorts personas into groups by their traits."""

import re
from collections import defaultdict
from collections.abc import Sequence

from apps.personas.persona import Member

MOST_VALUES = 8  # a trait with more, such as an exact age, sorts people too finely to compare them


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
