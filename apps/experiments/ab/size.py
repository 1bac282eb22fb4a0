"""Whether an experiment is large enough to find anything. That is known before it starts."""

import math
from typing import NamedTuple

from django.template.defaultfilters import pluralize

LEVEL = 0.05  # the largest p that counts as a finding


def fewest_pairs(comparisons: int) -> int:
    """The fewest with which one of so many comparisons could be a finding.

    At best every pair goes the same way, which chance does 2 times in 2**pairs. Holm's correction multiplies
    that by the number of comparisons.
    """
    return math.ceil(math.log2(2 * comparisons / LEVEL))


class SizeCheck(NamedTuple):
    """An experiment's size, set against the comparisons that it would make."""

    bills: int
    repeats: int
    comparisons: int  # each measure, for each arm but the baseline

    @property
    def enough_repeats(self) -> int | None:
        """On these bills. None if no number would do."""
        return math.ceil(fewest_pairs(self.comparisons) / self.bills) if self.comparisons else None

    @property
    def problem(self) -> str:
        """Empty if it could find something."""
        if self.enough_repeats is None:
            return (
                "These runs would have nothing to measure, as they hold no debate and test no amendment. "
                "Seat confirmers, or choose a procedure that debates."
            )
        if self.repeats >= self.enough_repeats:
            return ""
        return (
            f"This is too small to find anything, however large the effect. "
            f"It has {self.bills * self.repeats} pairs of runs for each arm, "
            f"and with {self.comparisons} comparison{pluralize(self.comparisons)} "
            f"it needs at least {fewest_pairs(self.comparisons)}. "
            f"That takes {self.enough_repeats} repeats on {pluralize(self.bills, 'this bill,these bills')}, "
            "or more bills. An effect that shows in only some pairs needs more still."
        )
