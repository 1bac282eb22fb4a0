"""Turns ratings into a score. Missing answers never get this far."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Literal, NamedTuple

Rule = Literal["cas", "downside", "worst_group", "cross_group"]


class Score(NamedTuple):
    """A text's score under one rule, with the figures that it was made from."""

    value: float
    mean: float
    spread: float
    deviation: float = 0  # what the penalty multiplies


def score(
    rule: Rule,
    ratings: Sequence[float],
    penalty: float,
    groups: Sequence[str] = (),
    among: Sequence[str] = (),
) -> Score:
    """`groups` has each rater's group, and `among` all the groups on the panel."""
    mean = fmean(ratings)
    spread = math.sqrt(fmean([(rating - mean) ** 2 for rating in ratings]))
    if rule == "cas":
        return Score(mean - penalty * spread, mean, spread, spread)
    if rule == "downside":
        shortfall = math.sqrt(fmean([max(mean - rating, 0) ** 2 for rating in ratings]))
        return Score(mean - penalty * shortfall, mean, spread, shortfall)
    by_group: defaultdict[str, list[float]] = defaultdict(list)
    for group, rating in zip(groups, ratings, strict=True):
        by_group[group].append(rating)
    if rule == "worst_group":
        return Score(min(map(fmean, by_group.values())), mean, spread)
    # Polis's rule. A group that saw nothing counts as one half, so it neither helps nor sinks a text.
    shares = ((sum(rating > 0 for rating in by_group[g]) + 1) / (len(by_group[g]) + 2) for g in among)
    return Score(math.prod(shares), mean, spread)


def quorum(asked: int) -> int:
    """Half of those asked, and two wherever two were asked: one rating has no spread to penalise."""
    return max((asked + 1) // 2, min(asked, 2), 1)


def share_accepted(accepted: Sequence[bool]) -> float | None:
    return sum(accepted) / len(accepted) if accepted else None
