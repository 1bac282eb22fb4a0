"""The one retry layer. The SDKs' own retries are off."""

import asyncio
import contextlib
import random
import time
from collections.abc import Awaitable, Callable

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from apps.llm.interface import (
    BlockedError,
    InterruptedCallError,
    ModelSpec,
    Provider,
    Reply,
    Request,
    TransientError,
)
from apps.llm.limiter.gate import Gate

FEWEST_ATTEMPTS = 3
MOST_ATTEMPTS = 25
LONGEST_WAIT = 15.0
THROTTLED_PATIENCE = 6  # times the patience for an outage: rate limits reset by the minute


class Retrier:
    """A provider with retries. It tries until the provider has answered nobody for `patience` seconds."""

    def __init__(
        self,
        spec: ModelSpec,
        provider: Provider,
        patience: float,
        gate: Gate,
        person: int,
        permit: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        """`permit` is awaited just before each attempt, and raises if the text may no longer be sent."""
        self._permit = permit
        self._trouble = ""
        self._spec = spec
        self._provider = provider
        self._patience = patience
        self._gate = gate
        self._lane = gate.join(person, spec.account_limit)
        self._halted = asyncio.Event()
        self._last_answer = 0.0

    def note(self) -> str:
        """Why calls are waiting, if they are."""
        return self._trouble or self._gate.note(self._lane, self._spec.name)

    def halt(self) -> None:
        """Calls in flight go on, and those that are waiting give up."""
        self._halted.set()
        self._lane.close()

    def close(self) -> None:
        self._gate.leave(self._lane)

    async def complete(self, request: Request) -> tuple[Reply, int]:
        """The reply, and how many attempts it took. Retries are set up only when needed, to save CPU."""
        try:
            reply = await self._attempt(request)
            attempts = 1
        except TransientError as error:
            reply, attempts = await self._retried(request, error)
        self._last_answer = time.monotonic()
        self._trouble = ""
        return reply, attempts

    async def _retried(self, request: Request, first: TransientError) -> tuple[Reply, int]:
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(TransientError),
            wait=_pause,
            stop=self._out_of_patience,
            before_sleep=self._note_trouble,
            sleep=self._sleep,
            reraise=True,
        )

        async def attempt() -> Reply:
            if retrying.statistics["attempt_number"] == 1:
                raise first
            return await self._attempt(request)

        try:
            reply: Reply = await retrying(attempt)
        except TransientError as error:
            tries = retrying.statistics["attempt_number"]
            raise BlockedError(f"{self._spec.name} gave no answer after {tries} tries. {error}") from error
        return reply, retrying.statistics["attempt_number"]

    async def _attempt(self, request: Request) -> Reply:
        async with self._gate.turn(self._lane):
            if self._permit:
                await self._permit()
            return await self._provider.complete(request)

    def _out_of_patience(self, state: RetryCallState) -> bool:
        error = _error(state)
        patience = self._patience * (THROTTLED_PATIENCE if error.throttled else 1)
        silent = time.monotonic() - max(self._last_answer, state.start_time)
        return (
            state.attempt_number >= MOST_ATTEMPTS
            or (state.attempt_number >= FEWEST_ATTEMPTS and silent > patience)
            or (error.retry_after or 0) > max(self._patience * THROTTLED_PATIENCE, LONGEST_WAIT)
        )

    def _note_trouble(self, state: RetryCallState) -> None:
        cause = "asked us to slow down" if _error(state).throttled else "is not answering"
        self._trouble = f"Waiting: {self._spec.name} {cause}."

    async def _sleep(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._halted.wait(), seconds)
            raise InterruptedCallError


def _error(state: RetryCallState) -> TransientError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, TransientError)
    return error


def _pause(state: RetryCallState) -> float:
    backoff = min(0.25 * 2.0 ** (state.attempt_number - 1), LONGEST_WAIT)
    return max(_error(state).retry_after or 0, backoff) * random.uniform(1, 1.3)
