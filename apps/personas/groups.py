"""Sorts personas into groups by their traits."""

import re
from collections import Counter, defaultdict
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


def unify_capitals(members: Sequence[Member]) -> list[str]:
    """Makes one group of “Renter” and “renter”, under the commoner spelling. Returns those spellings."""
    counts = Counter(pair for member in members for pair in member.attributes.items())
    spellings: defaultdict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for (trait, value), count in counts.items():
        spellings[trait, value.casefold()][value] = count
    usual = {
        key: min(found, key=lambda v: (-found[v], v.swapcase()))
        for key, found in spellings.items()
        if len(found) > 1
    }
    if not usual:
        return []
    for member in members:
        for trait, value in member.attributes.items():
            member.attributes[trait] = usual.get((trait, value.casefold()), value)
    return list(usual.values())


def in_order(group: str) -> tuple[int, bool, str]:
    """A sort key that puts bands such as "under $35,000" and "$35,000 to $74,999" by their figures."""
    figure = re.search(r"\d{1,15}", group.replace(",", ""))
    return int(figure[0]) if figure else 0, not group.lower().startswith("under"), group
