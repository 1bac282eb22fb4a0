"""Sends one call ahead of the others that share its opening, so that they find it in the provider's cache."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator

from apps.llm.caching import shortest_cached
from apps.llm.interface import ModelSpec, Prompt

STAYS_CACHED = 240.0  # seconds; providers promise five minutes from the last use


class CachePrimer:
    """A gate that holds back calls with the same opening until the first has been answered."""

    def __init__(self) -> None:
        self._leading: dict[int, asyncio.Event] = {}
        self._warm_until: dict[int, float] = {}

    @contextlib.asynccontextmanager
    async def after_the_first(self, spec: ModelSpec, prompt: Prompt, schema: str) -> AsyncIterator[None]:
        length = len(prompt.system) + len(prompt.shared)
        if spec.is_local or not prompt.shared or length < shortest_cached(spec):
            yield
            return
        # The reply's schema comes before the prompt in what providers cache.
        opening = hash((spec.name, schema, prompt.system, prompt.shared))
        leads = False
        if first := self._leading.get(opening):
            await first.wait()
        elif time.monotonic() > self._warm_until.get(opening, 0):
            leads = True
            self._leading[opening] = asyncio.Event()
        try:
            yield
        finally:
            self._warm_until[opening] = time.monotonic() + STAYS_CACHED
            if leads:
                self._leading.pop(opening).set()
