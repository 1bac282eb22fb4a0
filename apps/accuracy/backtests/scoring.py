"""Compares predictions with real answers. Each array has a row for an item and a column for a voter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from apps.accuracy.backtests.results import BacktestRow, BacktestScores
from apps.accuracy.shares import RightShare, Trial

Array = NDArray[np.float64]  # the chance of being in favour, and NaN for no answer
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class RealAnswers:
    """A benchmark's real answers as arrays, against which predictions are scored."""

    real: Array
    weight: Array  # in accuracy
    mass: Array  # in a topline, where a party counts by its seats
    items: Sequence[str]
    groups: Sequence[str]  # each voter's
    parties: bool  # so a group has one vote on an item, and it is items that were sampled

    def score(self, guess: Array) -> BacktestScores:
        both = self._both(guess)
        weight, real, said = self.weight[both], self.real[both], _sides(guess[both])
        f1 = [
            2 * (weight * a * b).sum() / total
            for a, b in ((real, said), (1 - real, 1 - said))
            if (total := (weight * (a + b)).sum())
        ]
        true, simulated, _ = self._toplines(guess, both)
        divided = np.sqrt(true * (1 - true)).mean()
        return BacktestScores(
            accuracy=np.average(1 - abs(real - said), weights=weight),
            macro_f1=np.mean(f1),
            topline_error=abs(true - simulated).mean(),
            group_error=self._group_error(guess, both),
            spread=np.sqrt(simulated * (1 - simulated)).mean() / divided if divided else None,
        )

    def accuracy(self, guess: Array) -> RightShare:
        """If both items and respondents were drawn, the interval is the wider of those that each gives."""
        right, pairs = 1 - abs(self.real - _sides(guess)), np.argwhere(self._both(guess))
        some_items = len({*pairs[:, 0]}) < len(self.items)
        if self.parties:
            axes = [0]
        elif some_items:
            axes = [1, 0]
        else:
            axes = [1]
        shares = (
            RightShare.among(Trial(int(pair[axis]), right[*pair], self.weight[*pair]) for pair in pairs)
            for axis in axes
        )
        return max(shares, key=lambda each: each.high - each.low)

    def by_item(self, guess: Array) -> list[BacktestRow]:
        both, rows = self._both(guess), np.arange(len(self.items))[:, None]
        return [
            self._line(self.items[n], guess, both & (rows == n), self.mass)
            for n in map(int, np.flatnonzero(both.any(axis=1)))
        ]

    def by_group(self, guess: Array) -> list[BacktestRow]:
        return [self._line(name, guess, own, self.weight) for name, own in self._groups(self._both(guess))]

    def _both(self, guess: Array) -> Mask:
        both: Mask = ~np.isnan(self.real + guess)
        return both

    def _groups(self, both: Mask) -> Iterator[tuple[str, Mask]]:
        groups = np.array(self.groups)
        return ((name, own) for name in sorted({*self.groups}) if (own := both & (groups == name)).any())

    def _toplines(self, guess: Array, among: Mask) -> tuple[Array, Array, Array]:
        """For each item with answers: the real share in favour, the predicted one, and their mass."""
        mass = self.mass * among
        total = mass.sum(axis=1)
        real, said = ((np.nan_to_num(each) * mass).sum(axis=1)[total > 0] for each in (self.real, guess))
        total = total[total > 0]
        return (real / total).clip(0, 1), (said / total).clip(0, 1), total

    def _group_error(self, guess: Array, both: Mask) -> float:
        cells = [self._toplines(guess, own) for _, own in self._groups(both)]
        if self.parties:
            return float(np.mean([abs(real.mean() - said.mean()) for real, said, _ in cells]))
        real, said, mass = map(np.concatenate, zip(*cells, strict=True))
        return float(np.average(abs(real - said), weights=mass))

    def _line(self, name: str, guess: Array, own: Mask, by: Array) -> BacktestRow:
        real, said = self.real[own], guess[own]
        return BacktestRow(
            name=name,
            answers=int(own.sum()),
            real=np.average(real, weights=by[own]),
            simulated=np.average(said, weights=by[own]),
            accuracy=np.average(1 - abs(real - _sides(said)), weights=self.weight[own]),
        )


def _sides(guess: Array) -> Array:
    """An even chance is half right."""
    sides: Array = (np.sign(guess - 0.5) + 1) / 2
    return sides
