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


def balanced_panel(members: Sequence[Member], size: int, dice: Random) -> list[Member]:
    """A draw by weight. Then each in turn gives way to the next drawn who would improve the match."""
    order, traits = weighted_order(members, dice), traits_of(members)
    if not traits or not 0 < size < len(order):
        return order[:size]
    numbers: dict[tuple[str, str | None], int] = {}
    groups = np.array(
        [
            [numbers.setdefault((trait, m.attributes.get(trait)), len(numbers)) for m in order]
            for trait in traits
        ]
    )
    weights = np.array([member.weight for member in order])
    due = np.bincount(groups.ravel(), np.tile(weights, len(traits))) * size / weights.sum()
    excess = np.bincount(groups[:, :size].ravel(), minlength=len(numbers)) - due
    settled = 0
    for seat in islice(cycle(range(size)), max(MOST_TRIES, 2 * size)):
        own, settled = groups[:, seat], settled + 1
        better = _better(excess, own, groups[:, size : size + NEAR])
        if better is None:
            better = _better(excess, own, groups[:, size : size + FAR])
        if better is not None:
            other, settled = size + better, 0
            excess[own] -= 1
            excess[groups[:, other]] += 1
            groups[:, [seat, other]] = groups[:, [other, seat]]
            order[seat], order[other] = order[other], order[seat]
        elif settled == size:
            break
    return order[:size]


def _better(excess: NDArray[np.float64], own: NDArray[np.int64], others: NDArray[np.int64]) -> int | None:
    """The first who, in the place of one with these groups, would lower the sum of squared errors."""
    cost = excess + 1
    cost[own] -= 1
    gains = cost[others].sum(axis=0) < excess[own].sum() - 1e-9
    return int(gains.argmax()) if gains.any() else None
