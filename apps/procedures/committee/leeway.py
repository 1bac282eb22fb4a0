"""How far a small model's ballot may stray from the member's stake, and from their own first scores.

Left free, it gives the scores that it has just read, whoever it speaks for.
"""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from apps.procedures.committee.record import CriterionScore, Verdict
from apps.procedures.shared.rating.whole_bill import BillStake

LOWEST, HIGHEST = 1, 10
SCORES = {"for": (6, HIGHEST), "against": (LOWEST, 5), None: (LOWEST, HIGHEST)}
VERDICTS: dict[str | None, tuple[Verdict, ...]] = {
    "for": ("support", "support with conditions"),
    "against": ("support with conditions", "oppose"),
    None: get_args(Verdict),
}
MOST_MOVED = 1  # points between the first ballot and the last


class Leeway(NamedTuple):
    """The lowest and highest score that a ballot may give on each criterion, and the verdicts open to it."""

    scores: tuple[tuple[int, int], ...]
    verdicts: tuple[Verdict, ...]


def full_leeway(criteria: int) -> Leeway:
    return Leeway((SCORES[None],) * criteria, VERDICTS[None])


def small_models_leeway(criteria: int, stake: BillStake | None, first: Sequence[CriterionScore]) -> Leeway:
    """`first` has the member's first scores, if they have given them."""
    side = stake.side if stake else None
    low, high = SCORES[side]
    earlier = [mark.score for mark in first] or [None] * criteria
    scores = (
        (max(score - MOST_MOVED, low), min(score + MOST_MOVED, high)) if score else (low, high)
        for score in earlier
    )
    return Leeway(tuple(scores), VERDICTS[side])
