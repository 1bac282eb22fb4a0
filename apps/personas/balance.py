"""Draws a panel whose groups match the pool's."""

from collections.abc import Sequence
from itertools import cycle, islice
from random import Random

import numpy as np
from numpy.typing import NDArray

from apps.personas.groups import traits_of
from apps.personas.persona import Member
from apps.personas.sampling import weighted_order

NEAR, FAR = 500, 20_000  # how far down the draw a replacement is sought: first, and failing that
MOST_TRIES = 2_000


def balanced_panel(members: Sequence[Member], size: int, rng: Random) -> list[Member]:
    """A draw by weight. Then each in turn gives way to the next drawn who would improve the match."""
    order = weighted_order(members, rng)
    traits = traits_of(members)
    if not traits or not 0 < size < len(order):
        return order[:size]
    groups = _group_numbers(order, traits)
    weights = np.array([member.weight for member in order])
    due = np.bincount(groups.ravel(), np.tile(weights, len(traits))) * size / weights.sum()
    # How many more of each group the panel has than its share of the pool would give it.
    excess = np.bincount(groups[:, :size].ravel(), minlength=len(due)) - due
    settled = 0  # seats tried since the last swap
    for seat in islice(cycle(range(size)), max(MOST_TRIES, 2 * size)):
        own = groups[:, seat]
        settled += 1
        better = _first_improvement(excess, own, groups[:, size : size + NEAR])
        if better is None:
            better = _first_improvement(excess, own, groups[:, size : size + FAR])
        if better is not None:
            other = size + better
            settled = 0
            excess[own] -= 1
            excess[groups[:, other]] += 1
            groups[:, [seat, other]] = groups[:, [other, seat]]
            order[seat], order[other] = order[other], order[seat]
        elif settled == size:
            break
    return order[:size]


def _group_numbers(members: Sequence[Member], traits: Sequence[str]) -> NDArray[np.int64]:
    """A row for each trait and a column for each member. Every value of every trait has its own number."""
    numbers: dict[tuple[str, str | None], int] = {}
    rows = []
    for trait in traits:
        groups = [(trait, member.attributes.get(trait)) for member in members]
        rows.append([numbers.setdefault(group, len(numbers)) for group in groups])
    return np.array(rows)


def _first_improvement(
    excess: NDArray[np.float64], own: NDArray[np.int64], others: NDArray[np.int64]
) -> int | None:
    """The first who, in the place of one with these groups, would lower the sum of squared errors."""
    cost = excess + 1
    cost[own] -= 1
    gains = cost[others].sum(axis=0) < excess[own].sum() - 1e-9
    return int(gains.argmax()) if gains.any() else None
