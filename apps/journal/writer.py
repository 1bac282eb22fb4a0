"""Commits one job's calls and events in batches, which doubles as its heartbeat."""

import asyncio
import contextlib
import time
from collections.abc import Callable

from apps.journal import leases, wakeups
from apps.journal.commits import Commits
from apps.journal.models import Call, Event, Job

HEARTBEAT = 0.5


class Writer:
    """One job's buffer of calls and events. Committing it also renews the job's lease."""

    def __init__(
        self, job: Job, commits: Commits, note: Callable[[], str], follow: Callable[[Job], None]
    ) -> None:
        self._job = job  # as it stood when progress was last reported
        self._commits = commits
        self._note = note
        self._follow = follow  # is shown the job's row whenever that is read
        self._calls: list[Call] = []
        self._events: list[Event] = []
        self._committed = asyncio.Event()
        self._wake = asyncio.Event()
        self._closing = False

    async def store(self, call: Call) -> None:
        """Returns once the call is on disk."""
        self._calls.append(call)
        self._wake.set()
        await self._committed.wait()

    def add(self, event: Event) -> None:
        self._events.append(event)
        self._wake.set()

    def close(self) -> None:
        self._closing = True
        self._wake.set()

    async def run(self) -> None:
        """Whatever arrives during one commit makes up the next."""
        reported = 0.0
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT):
                    await self._wake.wait()
            self._wake.clear()
            last = self._closing
            calls, events, committed = self._calls, self._events, self._committed
            self._calls, self._events, self._committed = [], [], asyncio.Event()
            due = last or time.monotonic() - reported >= HEARTBEAT
            job = await self._commits.write(
                leases.PendingWrites(self._job, calls, events, self._note() if due else None)
            )
            committed.set()
            if job.last_seq > self._job.last_seq:
                wakeups.send(job.pk)
            if due:
                self._job = job
                reported = time.monotonic()
            if last:
                return
            if due or events:
                self._follow(job)
