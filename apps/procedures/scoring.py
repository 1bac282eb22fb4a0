"""Turns ratings into a score. Missing answers never get this far."""

from collections.abc import Sequence
from statistics import fmean, pstdev
from typing import NamedTuple


class Score(NamedTuple):
    value: float
    mean: float
    spread: float


def cas(ratings: Sequence[float], penalty: float) -> Score:
    """The consensus-adjusted score: the mean, less `penalty` times the population standard deviation."""
    mean, spread = fmean(ratings), pstdev(ratings)
    return Score(mean - penalty * spread, mean, spread)


def quorum(asked: int) -> int:
    """Half of those asked, and two wherever two were asked: one rating has no spread to penalise."""
    return max((asked + 1) // 2, min(asked, 2), 1)
