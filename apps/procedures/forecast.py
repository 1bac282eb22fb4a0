"""A procedure's estimate of its calls, as time and money. The top of it is a job's usual cap."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

from apps.journal.actions import Caps
from apps.journal.budget import highest_cost
from apps.journal.interface import Tier
from apps.llm.asking_again import MORE_ROOM
from apps.llm.caching import shortest_cached
from apps.llm.interface import ModelSpec, Prompt
from apps.llm.thinking import thinking_tokens
from apps.procedures.interface import CallBatch, Estimate
from apps.render.figures import dollars

LONG_TOKEN = 4.5  # characters, for the least cost
SHORT_TOKEN = 3.0  # and for the most
LONG_REPLY = 3  # times a usual one
REPAIRED = 0.25  # the share of calls that may be asked again
FEW_REPAIRS = 5  # more, since a small job may be unlucky
# What the dearest call of a job may have, in place of the usual lengths that estimates give.
LONG_PROMPT = 4  # bytes for each character of a usual one
LONG_SCHEMA = 8_000  # bytes
ROOMIEST_REPLY = 6_000  # tokens, as a repair may be allowed
N = TypeVar("N", int, float)


class Forecast(NamedTuple):
    """The calls, time and money that a job is expected to take, each as its least and its most."""

    calls: tuple[int, int]
    seconds: tuple[float, float]
    cost: tuple[float, float] | None  # None if a model has no known price

    @classmethod
    def of(
        cls, estimate: Estimate, specs: Mapping[Tier, ModelSpec], at_once: int, repaired: float = REPAIRED
    ) -> "Forecast":
        cheap = specs["cheap"]
        at_once = min(at_once, cheap.account_limit or at_once)
        fewest = estimate.fewest_calls
        most = estimate.most_calls - estimate.rare_calls
        turns = max(fewest / at_once, estimate.fewest_steps), max(most / at_once, estimate.most_steps)
        seconds = turns[0] * cheap.typical_seconds, turns[1] * cheap.typical_seconds
        repairs = min(estimate.most_calls, math.ceil(repaired * most) + FEW_REPAIRS)
        if cost := _cost(estimate, specs):
            # The journal sends a call only if its dearest reply would fit, and so must the last.
            headroom = max(_dearest(each, specs[each.tier]) for each in estimate.batches if each.most)
            cents = math.ceil(100 * (cost[1] * (1 + repairs / most) + headroom))
            # A paid model needs a cap even where no call to it is foreseen.
            paid = any(spec.price and any(spec.price) for spec in specs.values())
            cost = cost[0], (max(cents, 1) if paid else cents) / 100
        return cls((fewest, estimate.most_calls + repairs), seconds, cost)

    @classmethod
    def of_one_call(cls, spec: ModelSpec, prompt: int, reply: int) -> "Forecast":
        """From the lengths of its prompt and of a usual reply, in characters."""
        return cls.of(Estimate([CallBatch(1, 1, 0, prompt, reply)], 1, 1, ""), {"cheap": spec}, 1)

    @classmethod
    def of_all(cls, each: Iterable["Forecast"]) -> "Forecast":
        calls, seconds, costs = zip(*each, strict=True)
        span = max(each[0] for each in seconds), max(each[1] for each in seconds)
        return cls(_added(calls), span, None if None in costs else _added(costs))

    @property
    def caps(self) -> Caps:
        """Its top: in dollars, or in calls if a price is unknown. What is free needs none."""
        if self.cost is None:
            return Caps(max_calls=self.calls[1])
        return Caps(max_cost=round(self.cost[1], 2) or None)

    @property
    def duration(self) -> str:
        least, most = map(_roughly, self.seconds)
        return f"About {least}" if least == most else f"From {least} to {most}"

    @property
    def money(self) -> str:
        if self.cost is None:
            return "Unknown"
        return f"From {dollars(self.cost[0])} to {dollars(self.cost[1])}" if self.cost[1] else "Nothing"

    def as_json(self) -> dict[str, object]:
        cost = {"least": round(self.cost[0], 6), "most": round(self.cost[1], 6)} if self.cost else None
        return {
            "calls": {"fewest": self.calls[0], "most": self.calls[1]},
            "duration": self.duration,
            "cost": cost,
        }


def _cost(estimate: Estimate, specs: Mapping[Tier, ModelSpec]) -> tuple[float, float] | None:
    """From the fewest calls with the cache working, to the most with no cache and long replies."""
    least = most = 0.0
    for batch in estimate.batches:
        spec = specs[batch.tier]
        if (price := spec.price) is None:
            return None
        prompt = batch.shared + batch.task
        cached = batch.shared * (1 - 1 / batch.sharers) if batch.shared >= shortest_cached(spec) else 0
        brief_thought, long_thought = (price.of(0, tokens) for tokens in thinking_tokens(spec, batch.tier))
        least += batch.fewest * (price.of(prompt, batch.reply, cached) / LONG_TOKEN + brief_thought)
        most += batch.most * (price.of(prompt, batch.reply * LONG_REPLY) / SHORT_TOKEN + long_thought)
    return least, most


def _dearest(batch: CallBatch, spec: ModelSpec) -> float:
    prompt = Prompt("", "", " " * LONG_PROMPT * round(batch.shared + batch.task))
    return highest_cost(spec, prompt, " " * LONG_SCHEMA, ROOMIEST_REPLY, MORE_ROOM)


def _added(ranges: Iterable[tuple[N, N]]) -> tuple[N, N]:
    lows, highs = zip(*ranges, strict=True)
    return sum(lows), sum(highs)


def _roughly(seconds: float) -> str:
    if seconds > 90 * 60:
        count, unit = round(seconds / 3600), "hour"
    else:
        count, unit = max(round(seconds / 60), 1), "minute"
    return f"1 {unit}" if count == 1 else f"{count:,} {unit}s"
