"""One worker's jobs share each transaction, since a commit costs more than the rows in it."""

import asyncio

from apps.accounts.outages import outage_behind
from apps.journal import leases
from apps.journal.models import Job
from apps.journal.outages import retry_through_outage

Waiting = tuple[leases.PendingWrites, asyncio.Future[Job | None]]


class Commits:
    """A worker's queue of writes, which stores those of all its jobs in one transaction."""

    def __init__(self) -> None:
        self._waiting: list[Waiting] = []
        self._committing: asyncio.Task[None] | None = None

    async def write(self, batch: leases.PendingWrites) -> Job:
        written: asyncio.Future[Job | None] = asyncio.Future()
        self._waiting.append((batch, written))
        if self._committing is None or self._committing.done():
            self._committing = asyncio.create_task(self._commit_all())
        job = await written
        if job is None:
            raise leases.LeaseLostError
        return job

    async def _commit_all(self) -> None:
        """Whatever arrives during one commit makes up the next."""
        while self._waiting:
            waiting, self._waiting = self._waiting, []
            await self._commit(waiting)

    async def _commit(self, waiting: list[Waiting]) -> None:
        try:
            jobs = await retry_through_outage(leases.write, [batch for batch, _ in waiting])
        except Exception as error:
            for batch, written in waiting:
                if len(waiting) > 1 and not outage_behind(error):
                    await self._commit([(batch, written)])  # alone, so that one job's fault stops no other
                elif not written.done():
                    written.set_exception(error)
        else:
            for (_, written), job in zip(waiting, jobs, strict=True):
                if not written.done():
                    written.set_result(job)
