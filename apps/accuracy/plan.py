"""What a check or a backtest would ask, before anything is sent."""

import functools
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from pydantic import BaseModel

from apps.accuracy.backtests.content import Survey
from apps.accuracy.backtests.parties import PartySimulation
from apps.accuracy.backtests.respondents import SurveySimulation
from apps.accuracy.backtests.simulation import Simulation
from apps.accuracy.fitness import check
from apps.accuracy.models import Benchmark
from apps.chambers.models import Chamber
from apps.chambers.snapshot import ChamberSnapshot
from apps.journal.actions import NO_CAPS, Caps
from apps.llm.interface import ModelSpec
from apps.procedures.forecast import REPAIRED, Forecast
from apps.procedures.interface import Estimate
from apps.procedures.shared.room import SMALLEST_WINDOW

USUAL_ITEMS, USUAL_VOTERS = 30, 50
MOST_PREDICTIONS = 100_000


class MeasurementOptions(BaseModel):
    """The size of a check or a backtest, and the chamber that cast a benchmark's votes."""

    short: bool = False
    items: int = USUAL_ITEMS
    voters: int = USUAL_VOTERS
    house: ChamberSnapshot | None = None


@dataclass(frozen=True)
class MeasurementPlan:
    """A check or a backtest that is ready to start, with its estimate and caps."""

    spec: ModelSpec
    benchmark: Benchmark | None
    order: MeasurementOptions
    seed: int
    given_caps: Caps = NO_CAPS

    @functools.cached_property
    def simulation(self) -> Simulation | None:
        if self.benchmark is None:
            return None
        content, order = self.benchmark.content, self.order
        if isinstance(content, Survey):
            return SurveySimulation(content, self.spec.two_step, order.items, order.voters, self.seed)
        assert order.house
        return PartySimulation(content, order.house, self.spec, order.items, order.voters, self.seed)

    @functools.cached_property
    def estimate(self) -> Estimate:
        return (
            self.simulation.estimate()
            if self.simulation
            else check.estimate(self.order.short, self.spec.two_step)
        )

    @property
    def forecast(self) -> Forecast:
        """A check must reach its verdict even on a model whose every reply is malformed."""
        repaired = REPAIRED if self.benchmark else 1
        return Forecast.of(
            self.estimate, {"cheap": self.spec, "strong": self.spec}, self.spec.concurrency, repaired
        )

    @property
    def caps(self) -> Caps:
        return self.given_caps.or_else(self.forecast.caps)

    def checked(self) -> "MeasurementPlan":
        self.given_caps.check([self.spec])
        if self.order.house and self.spec.window < SMALLEST_WINDOW:
            raise ValidationError(f"A party's vote needs a window of {SMALLEST_WINDOW:,} tokens or more.")
        if simulation := self.simulation:
            if not simulation.pairs:
                raise ValidationError(
                    " ".join(["This sample has no real answer to predict.", *simulation.notices])
                )
            if (count := len(simulation.pairs)) > MOST_PREDICTIONS:
                raise ValidationError(
                    f"That is {count:,} predictions, and the limit is {MOST_PREDICTIONS:,}. Draw fewer."
                )
        return self


def chamber_for(benchmark: Benchmark, slug: str) -> ChamberSnapshot | None:
    if benchmark.kind == "survey":
        return None
    chambers = site_chambers()
    if slug not in chambers:
        raise ValidationError({"chamber": f"Name the chamber that cast these votes: {', '.join(chambers)}."})
    return chambers[slug].snapshot()


def site_chambers() -> dict[str, Chamber]:
    return {each.slug: each for each in Chamber.objects.filter(workspace=None, active=True)}
