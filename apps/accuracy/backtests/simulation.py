"""What a backtest of a survey and one of votes have in common."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING, Literal

from apps.accuracy.backtests.results import Backtest, Baseline
from apps.accuracy.scopes import Scopes
from apps.journal.interface import JobFailedError, Journal, together
from apps.procedures.interface import Estimate

if TYPE_CHECKING:
    from apps.accuracy.backtests.scoring import Array, RealAnswers

Pair = tuple[int, int]  # an item and a voter, by their places
NO_SIDE = math.nan


class Simulation(ABC):
    """A sample of a benchmark's answers for a model to predict, and the way to ask for each."""

    kind: Literal["survey", "votes"]
    pairs: list[Pair]  # to be predicted
    sample: str
    notices: list[str]

    @abstractmethod
    def estimate(self) -> Estimate: ...

    @abstractmethod
    async def predict(self, journal: Journal, item: int, voter: int) -> float | None:
        """1 in favour, 0 against, NO_SIDE, or None if there was no answer."""

    @abstractmethod
    def baselines(self) -> tuple["RealAnswers", dict[str, "Array"]]: ...

    async def prepare(self, scopes: Scopes) -> None:
        """Whatever needs the journal, or is too slow for a page that only estimates."""
        return

    async def run(self, journal: Journal) -> Backtest:
        journal.emit("asking", "stage", {"headline": f"Simulating {self.sample}."})
        scopes = Scopes(journal)
        await self.prepare(scopes)
        said = await together(
            (self.predict(scopes.within(f"item{item + 1}", item), item, voter) for item, voter in self.pairs),
            2 * journal.concurrency,
        )
        sided = {pair: each for pair, each in zip(self.pairs, said, strict=True) if each in (0, 1)}
        missing = said.count(None)
        if not sided:
            raise JobFailedError(f"None of {len(said):,} predictions took a side; {missing:,} were missing.")
        if unprepared := sum(
            key.endswith("/prepare") and not each.right for key, each in scopes.usable.items()
        ):
            self.notices.append(
                f"{unprepared:,} look-ups had no usable answer, so the subject was searched for."
            )
        journal.emit("scoring", "stage", {"headline": "Computing the baselines."})
        return await asyncio.to_thread(self._scored, sided, missing)

    def _scored(self, sided: Mapping[Pair, float | None], missing: int) -> Backtest:
        import numpy as np

        truth, baselines = self.baselines()
        guess = np.full(truth.real.shape, np.nan)
        for pair, side in sided.items():
            guess[pair] = side
        return Backtest(
            kind=self.kind,
            sample=self.sample,
            accuracy=truth.accuracy(guess),
            scores=truth.score(guess),
            baselines=[
                Baseline(
                    name=name,
                    same=truth.score(np.where(np.isnan(guess), np.nan, own)),
                    whole=truth.score(own),
                )
                for name, own in baselines.items()
            ],
            items=truth.by_item(guess),
            groups=truth.by_group(guess),
            asked=len(self.pairs),
            missing=missing,
            undecided=len(self.pairs) - len(sided) - missing,
            notices=self.notices,
        )


def drawn(among: Sequence[int], count: int, seed: str) -> list[int]:
    return sorted(Random(seed).sample(among, min(count, len(among))))
