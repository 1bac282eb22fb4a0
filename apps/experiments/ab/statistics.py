"""Whether an arm differs from the baseline, from pairs that share a bill and a seed."""

import functools
import math
from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean, stdev
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from apps.experiments.ab.size import LEVEL, fewest_pairs
from apps.procedures.shared.gains import paired_gain

EXACT_UP_TO = 14  # pairs
DRAWS = 20_000  # of random signs, with more pairs than that
K = TypeVar("K", bound=Hashable)
Differences = Mapping[Hashable, Sequence[float]]  # by bill


class Effect(NamedTuple):
    """An arm's mean difference from the baseline on one measure, and how sure it is."""

    mean: float
    low: float  # of the 95% t interval for this comparison alone
    high: float
    pairs: int
    p: float  # for the bills tested, after Holm's correction
    general_p: float | None  # for bills like them, likewise; None with only one
    detectable: bool  # whether so few pairs could show anything

    @property
    def found(self) -> bool:
        return self.p <= LEVEL

    @property
    def general(self) -> bool:
        return self.found and self.general_p is not None and self.general_p <= LEVEL


def effects(comparisons: Mapping[K, Differences]) -> dict[K, Effect]:
    """They are corrected together, as one family. Any with fewer than two pairs is left out."""
    flat = {key: [each for own in bills.values() for each in own] for key, bills in comparisons.items()}
    flat = {key: differences for key, differences in flat.items() if len(differences) > 1}
    means = {key: [fmean(own) for own in comparisons[key].values() if own] for key in flat}
    tested = holm({key: sign_flip(differences) for key, differences in flat.items()})
    general = holm({key: _t_test(own) for key, own in means.items() if len(own) > 1})
    found = {}
    for key, differences in flat.items():
        pairs = len(differences)
        detectable = pairs >= fewest_pairs(len(flat))
        found[key] = Effect(*paired_gain(differences), pairs, tested[key], general.get(key), detectable)
    return found


def sign_flip(differences: Sequence[float]) -> float:
    """The two-sided chance of so large a sum, if each difference could as well have had the other sign.

    scipy's `permutation_test` gives the same, but takes 8 to 250 times as long from 14 pairs up, and a
    page makes up to a hundred of these tests.
    """
    given = np.array([each for each in differences if each])
    sums = np.abs(_signs(len(given)) @ given)
    return float(np.mean(sums >= abs(given.sum()) - 1e-9 * np.abs(given).sum()))


def holm(chances: Mapping[K, float]) -> dict[K, float]:
    corrected, floor = {}, 0.0
    for rank, key in enumerate(sorted(chances, key=chances.__getitem__)):
        corrected[key] = floor = max(floor, min(1.0, (len(chances) - rank) * chances[key]))
    return corrected


@functools.lru_cache(maxsize=32)
def _signs(count: int) -> NDArray[np.int8]:
    if count <= EXACT_UP_TO:
        bits = (np.arange(2**count)[:, None] >> np.arange(count)) & 1
    else:
        bits = np.random.default_rng(count).integers(2, size=(DRAWS, count))
        bits[0] = 1  # what was seen is one of the draws, or a chance could come out as nil
    return np.asarray(2 * bits - 1, dtype=np.int8)


def _t_test(means: Sequence[float]) -> float:
    from scipy.special import stdtr  # slow to load

    if not (error := stdev(means) / math.sqrt(len(means))):
        return sign_flip(means)  # with no spread, a t test would claim certainty
    return float(2 * stdtr(len(means) - 1, -abs(fmean(means)) / error))
