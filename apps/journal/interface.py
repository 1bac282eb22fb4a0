"""All that a procedure is handed. It imports no Django, so procedures stay plain Python.

A procedure is an async function of a `Journal`. It is run again from the top to resume, so its keys and
its choices must never depend on the clock or on which call finished first.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from random import Random
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from apps.llm.interface import ModelSpec, Prompt
from apps.llm.replies import R

Tier = Literal["cheap", "strong"]
T = TypeVar("T")


def two_step_tiers(specs: Mapping[Tier, ModelSpec]) -> frozenset[Tier]:
    return frozenset(tier for tier, spec in specs.items() if spec.two_step)


class ToolError(Exception):
    """A tool gave no result. The message says why, for the agent and for staff."""


class Tool(NamedTuple):
    """One use of something other than a model."""

    name: str
    request: dict[str, Any]
    work: Callable[[], Awaitable[dict[str, Any]]]
    speaker: str = ""


class Journal(Protocol):
    """A procedure's way to call models and tools. Each result is stored, and replayed on resuming."""

    concurrency: int  # the most calls it sends at once
    two_step_tiers: frozenset[Tier]  # those whose model is small, and is asked simpler questions

    async def ask(
        self, key: str, prompt: Prompt, reply: type[R], *, tier: Tier = "cheap", tokens: int = 300
    ) -> R | None:
        """The stored answer, or None for a refusal or an unusable reply. `tokens` is ample for the reply."""

    async def use(self, key: str, tool: Tool) -> dict[str, Any]:
        """The tool's stored result. Raises ToolError, on every replay too, if it had none."""

    async def offer(self, key: str, setting: str, reason: str) -> Any:
        """Pauses the job once, so that staff can give the setting a value. Then it acts like `adjusted`."""

    def emit(self, key: str, kind: str, data: dict[str, Any]) -> None:
        """Tell those watching. A `headline` in the data is a sentence to announce."""

    async def keep(self, key: str, json: str) -> None:
        """Store a large part of the result now, so that it need not stay in memory."""

    async def adjusted(self, key: str, name: str) -> Any:
        """A setting as staff have changed it during the job, or None. Under one key it never changes."""

    def notices(self) -> list[str]:
        """What a reader must be told of the replies so far, and each `notice` in a tool's result."""

    def random(self, key: str) -> Random:
        """A generator that depends only on the job's seed and the key."""


Work = Callable[[Journal], Awaitable[dict[str, Any]]]


class JobFailedError(Exception):
    """The job can have no result. The message says why, for its owner."""


class OutdatedError(Exception):
    """A replay would ask something other than what is stored under the same key."""


class OfferError(Exception):
    """The signal that pauses a job at an `offer`."""

    def __init__(self, setting: str, reason: str) -> None:
        super().__init__(reason)
        self.setting = setting


async def together(calls: Iterable[Coroutine[Any, Any, T]], at_once: int | None = None) -> list[T]:
    """Like `asyncio.gather`, but one failure stops the rest. `at_once` also delays making each."""
    tasks: list[asyncio.Task[T]] = []
    room = asyncio.Semaphore(at_once - 1) if at_once else None
    try:
        async with asyncio.TaskGroup() as group:
            for call in calls:
                tasks.append(group.create_task(call))
                if room:
                    tasks[-1].add_done_callback(lambda _: room.release())
                    await room.acquire()
                if len(tasks) % 50 == 0:
                    await asyncio.sleep(0)  # other jobs, and this one's heartbeat, share the loop
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]
