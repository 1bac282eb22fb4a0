"""A share of right answers, with an interval that allows for answers that go together."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from pydantic import BaseModel

from apps.render.figures import percent

Z = 1.96


class Trial(NamedTuple):
    """One answer, and how right it was, from 0 to 1."""

    cluster: Hashable  # trials that share one are not independent
    right: float
    weight: float = 1


class RightShare(BaseModel):
    """The share of answers that were right, with its 95% interval."""

    of: int = 0
    value: float | None = None
    low: float = 0
    high: float = 1

    @classmethod
    def among(cls, found: Iterable[Trial]) -> "RightShare":
        """Wilson's interval, on as many independent trials as these are worth."""
        from scipy.special import stdtrit  # slow to load

        trials = list(found)
        if not trials:
            return cls()
        total = sum(each.weight for each in trials)
        p = min(sum(each.right * each.weight for each in trials) / total, 1)
        worth = total**2 / sum(each.weight**2 for each in trials)
        residuals: defaultdict[Hashable, float] = defaultdict(float)
        for each in trials:
            residuals[each.cluster] += each.weight * (each.right - p) / total
        if (clusters := len(residuals)) == 1:
            return cls(of=len(trials), value=p)
        if 0 < p < 1 and (variance := sum(each**2 for each in residuals.values())):
            worth = min(worth, p * (1 - p) / (variance * clusters / (clusters - 1)))
        worth *= (Z / float(stdtrit(clusters - 1, 0.975))) ** 2  # for few clusters (Korn and Graubard)
        shrink = 1 + Z**2 / worth
        centre = (p + Z**2 / (2 * worth)) / shrink
        reach = Z * math.sqrt(p * (1 - p) / worth + (Z / (2 * worth)) ** 2) / shrink
        return cls(of=len(trials), value=p, low=max(centre - reach, 0), high=min(centre + reach, 1))

    def __str__(self) -> str:
        if self.value is None:
            return "not measured"
        return f"{percent(self.value)} (95% interval {self.low * 100:.0f} to {self.high:.0%})"
