"""Keeps a job within its caps. A call is sent only if the costliest reply it could get would still fit."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator
from dataclasses import replace

from apps.journal.models import AT_ITS_CAP, Call, Job
from apps.journal.monthly_budget import MonthlyBudget
from apps.llm.interface import BlockedError, ModelSpec, Prompt, Reply
from apps.render.figures import dollars

FRAMING = 1_000  # tokens that a provider may add around a prompt and its schema


def highest_cost(spec: ModelSpec, prompt: Prompt, schema: str, reply_tokens: int, room: int = 1) -> float:
    """The most that a call could cost. It counts a token for each byte, as none is shorter."""
    if spec.price is None:
        return 0
    read = FRAMING + sum(len(part.encode()) for part in (prompt.system, prompt.shared, prompt.task, schema))
    written = spec.output_limit(reply_tokens, room)
    return max(spec.price.of(read, written), spec.price.of(read, written, written=read))


def with_estimated_usage(reply: Reply, prompt: Prompt) -> Reply:
    """The reply with its tokens estimated, on the high side, at three bytes a token."""
    read = sum(len(part.encode()) for part in (prompt.system, prompt.shared, prompt.task))
    return replace(reply, input_tokens=read // 3, output_tokens=len(reply.text.encode(errors="replace")) // 3)


class Budget:
    """One running job's spending, held within its own caps and its workspace's monthly budget."""

    def __init__(self, job: Job) -> None:
        self._spent = job.spent
        self._sent = job.sent
        self._reserved = 0.0  # the most that the calls in flight could cost
        self._in_flight = 0
        self._changed = asyncio.Event()
        self._caps = (math.inf, math.inf)
        self._monthly = MonthlyBudget(job)
        self.follow(job)

    def halt(self) -> None:
        self._monthly.halt()

    def follow(self, job: Job) -> None:
        """Staff may change the caps while the job runs."""
        caps = job.max_cost or math.inf, job.max_calls or math.inf
        if caps != self._caps:
            self._caps = caps
            self._wake()

    @contextlib.asynccontextmanager
    async def spending(self, call: Call, most: float) -> AsyncIterator[None]:
        """Reserves `most` dollars while a call is in flight. Raises BlockedError if they cannot fit."""
        while problem := self._problem(most):
            if not self._in_flight:
                raise BlockedError(f"{problem} {AT_ITS_CAP}")
            await self._changed.wait()  # those in flight will cost less than is set aside for them
        self._reserved += most
        self._in_flight += 1
        try:
            call.set_aside = await self._monthly.set_aside(most)
            yield
            self._spent += call.cost
            self._sent += 1
        finally:
            self._reserved -= most
            self._in_flight -= 1
            self._wake()

    def _problem(self, most: float) -> str:
        max_cost, max_calls = self._caps
        if self._sent + self._in_flight >= max_calls:
            return f"It has reached its cap of {max_calls:,} calls."
        if self._spent + self._reserved + most > max_cost:
            return f"One more call could take it past its cap of {dollars(max_cost)}."
        return ""

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()
