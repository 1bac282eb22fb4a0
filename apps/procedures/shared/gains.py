"""Whether a change helps, from the same people's ratings of a text with it and without."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from apps.amendments.confirmation import Verdict

CONFIDENCE = 0.95


class Gain(NamedTuple):
    """The mean rise in ratings that a change brings, with its confidence interval."""

    mean: float
    low: float
    high: float

    @property
    def verdict(self) -> Verdict:
        if self.low > 0:
            return "confirmed"
        return "harmful" if self.high < 0 else "unconfirmed"


def paired_gain(differences: Sequence[float]) -> Gain:
    """A t interval, which holds its coverage from about 12 raters, where the bootstrap does not."""
    from scipy.special import stdtrit  # slow to load, and only workers need it

    count = len(differences)
    mean = fmean(differences)
    margin = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2)) * stdev(differences) / math.sqrt(count)
    return Gain(round(mean, 9), round(mean - margin, 9), round(mean + margin, 9))
