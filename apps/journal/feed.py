"""Follows a job's events. However many follow one job in a process, one task polls the database."""

import asyncio
import contextlib
import contextvars
import json
import logging
from collections import deque
from collections.abc import AsyncGenerator, Callable, Coroutine
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from asgiref.sync import sync_to_async
from channels.db import database_sync_to_async
from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.db import Error

from apps.journal import wakeups
from apps.journal.models import Event

log = logging.getLogger(__name__)

POLL = 0.05
POLL_FOR_A_CROWD = 0.1  # several events then go in one write to each socket
CROWD = 50
POLL_BESIDE_WAKEUPS = 1.0
PAGE = 500
P = ParamSpec("P")
T = TypeVar("T")


def in_database_thread(read: Callable[P, T]) -> Callable[P, Coroutine[Any, Any, T]]:
    """Makes a query awaitable. On SQLite it keeps the connection, which costs more than a query."""
    keeps = "sqlite" in settings.DATABASES["default"]["ENGINE"]
    return sync_to_async(read) if keeps else database_sync_to_async(read)


class RecentEvents:
    """The newest events of one job, with no gap among them."""

    def __init__(self, job_id: UUID, after: int) -> None:
        self.recent: deque[str] = deque(maxlen=PAGE)
        self.last = after
        self.followers = 0
        self.grown = asyncio.Event()
        # An empty context, so that the task does not belong to the socket that happened to start it.
        self.polling = asyncio.create_task(self._poll(job_id), context=contextvars.Context())

    @property
    def _pause(self) -> float:
        if wakeups.in_use():
            return POLL_BESIDE_WAKEUPS
        return POLL_FOR_A_CROWD if self.followers >= CROWD else POLL

    async def _poll(self, job_id: UUID) -> None:
        woken = asyncio.Event()
        listening = asyncio.create_task(wakeups.listen(job_id, woken))
        try:
            while True:
                woken.clear()
                if await self._grow(job_id) < PAGE:
                    with contextlib.suppress(TimeoutError):
                        async with asyncio.timeout(self._pause):
                            await woken.wait()
        finally:
            listening.cancel()

    async def _grow(self, job_id: UUID) -> int:
        if new := await _events_after_retrying(job_id, self.last):
            self.recent.extend(new)
            self.last += len(new)
            self.grown.set()
            self.grown = asyncio.Event()
        return len(new)


_recent_by_job: dict[UUID, RecentEvents] = {}


async def follow(job_id: UUID, after: int) -> AsyncGenerator[str]:
    """Every event numbered above `after`, as JSON, in order and without end."""
    if job_id not in _recent_by_job:
        _recent_by_job[job_id] = RecentEvents(job_id, after)
    events = _recent_by_job[job_id]
    events.followers += 1
    try:
        while True:
            behind = events.last - after
            if behind <= 0:
                await events.grown.wait()
                continue
            near = behind <= len(events.recent)
            batch = list(events.recent)[-behind:] if near else await _events_after_retrying(job_id, after)
            if not batch:
                return  # the job has been deleted
            for message in batch:
                yield message
            after += len(batch)
    finally:
        events.followers -= 1
        if not events.followers:
            events.polling.cancel()
            del _recent_by_job[job_id]


async def _events_after_retrying(job_id: UUID, seq: int) -> list[str]:
    while True:
        try:
            return await _events_after(job_id, seq)
        except Error:
            log.exception("Could not read events.")
            await asyncio.sleep(2)


@in_database_thread
def _events_after(job_id: UUID, seq: int) -> list[str]:
    rows = (
        Event.objects.filter(job_id=job_id, seq__gt=seq).order_by("seq").values("seq", "kind", "data", "at")
    )
    return [json.dumps(row, cls=DjangoJSONEncoder) for row in rows[:PAGE]]
