"""Successive halving: finds the best of many proposals with ratings that grow only as the panel does."""

import math
from collections.abc import Awaitable, Callable, Sequence

RATINGS_AN_AGENT = 20
FINALISTS = 4
FEWEST_RATERS = 4


def needs_halving(agents: int) -> bool:
    return agents - 1 > RATINGS_AN_AGENT


def schedule(agents: int, proposals: int) -> list[tuple[int, int]]:
    """For each stage, how many proposals it has, and how many raters will by then have seen each."""
    if not needs_halving(agents) or proposals * agents <= RATINGS_AN_AGENT * agents:
        return [(proposals, agents)]
    survivors = [proposals]
    while survivors[-1] > FINALISTS:
        survivors.append(math.ceil(survivors[-1] / 2))
    budget = RATINGS_AN_AGENT * (agents - 1)
    seen = 0
    stages = []
    for stage, count in enumerate(survivors):
        # The unchanged text is rated at every stage too.
        more = budget // (len(survivors) - stage) // (count + 1)
        more = min(max(more, 1 if stage else FEWEST_RATERS), agents - seen)
        budget -= more * (count + 1)
        seen += more
        stages.append((count, seen))
    return stages


async def halve(
    proposals: Sequence[str],
    agents: int,
    rate: Callable[[Sequence[str], slice], Awaitable[object]],
    score: Callable[[str], float | None],
) -> Sequence[str]:
    """Returns the finalists. `rate` puts the survivors to a slice of the raters."""

    def best_first(proposal: str) -> float:
        found = score(proposal)
        return math.inf if found is None else -found

    survivors = proposals
    seen = 0
    for count, raters in schedule(agents, len(proposals)):
        if count < len(survivors):
            survivors = sorted(survivors, key=best_first)[:count]
        await rate(survivors, slice(seen, raters))
        seen = raters
    return survivors
