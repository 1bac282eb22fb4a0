"""The task django-q2 runs: an event loop that hosts jobs until none is left."""

import asyncio
import gc
import logging
import secrets
import sys
import time
from uuid import UUID

from asgiref.sync import sync_to_async
from django.conf import settings
from django.db import Error, connections

from apps.journal import leases, wakeups
from apps.journal.commits import Commits
from apps.journal.execution import Execution
from apps.journal.models import Status
from apps.llm.limiter.gates import Gates

log = logging.getLogger(__name__)

LOOK_EVERY = 0.5
# Jobs are handed back in good time before django-q2 would kill the task.
SLICE = settings.Q_CLUSTER["timeout"] * 0.9  # type: ignore[operator]


def host_jobs(queue: str, job_id: str) -> None:
    asyncio.run(JobHost().work(UUID(job_id), adopt_from=queue))


class JobHost:
    """One worker process's event loop, which runs many jobs at once."""

    def __init__(self) -> None:
        self._hosted: dict[asyncio.Task[None], Execution] = {}
        self._name = secrets.token_hex(8)
        self._gates = Gates()
        self._commits = Commits()
        self._interrupted = False

    def interrupt(self) -> None:
        """Pauses every job. A second interruption does not wait for the calls in flight."""
        for execution in self._hosted.values():
            execution.halt(Status.PAUSED, "It was interrupted.")
            if self._interrupted:
                execution.abandon_calls()
        self._interrupted = True

    async def work(self, job_id: UUID, adopt_from: str | None = None) -> None:
        # Or the collector would walk thousands of waiting calls many times a second.
        gc.set_threshold(300_000, 10, 10)
        # A commit gives up the interpreter several times, and would wait 5 ms to get it back each time.
        sys.setswitchinterval(0.001)
        deadline = time.monotonic() + SLICE
        try:
            await self._take(job_id)
            while self._hosted:
                done, _ = await asyncio.wait(self._hosted, timeout=LOOK_EVERY)
                for task in done:
                    del self._hosted[task]
                    if error := task.exception():
                        log.error("A job could not be stored, and will be taken up again.", exc_info=error)
                if adopt_from and time.monotonic() < deadline:
                    await self._adopt(adopt_from)
                elif adopt_from:
                    for execution in self._hosted.values():
                        execution.halt(Status.QUEUED)
            await self._gates.close()
            await wakeups.close()
        finally:
            await sync_to_async(connections.close_all)()

    async def _adopt(self, queue: str) -> None:
        try:
            for job_id in await sync_to_async(leases.adoptable)(queue, self._name):
                await self._take(job_id)
        except Error:
            log.exception("Could not look for waiting jobs.")

    async def _take(self, job_id: UUID) -> None:
        if job := await sync_to_async(leases.claim)(job_id, self._name):
            execution = Execution(job, self._gates, self._commits)
            self._hosted[asyncio.create_task(execution.run())] = execution
