"""One worker's turn at one job, from its claim until the job ends or is given up."""

import asyncio
import contextlib
import logging
from dataclasses import asdict, replace
from typing import Any

from asgiref.sync import sync_to_async
from django.core.exceptions import ValidationError

from apps.accounts.outages import outage_behind
from apps.journal import leases, wakeups
from apps.journal.admission import admit
from apps.journal.budget import Budget
from apps.journal.commits import Commits
from apps.journal.connections import Connections
from apps.journal.history import History
from apps.journal.interface import JobFailedError, OfferError, OutdatedError
from apps.journal.kinds import KINDS
from apps.journal.leases import JobEnding
from apps.journal.models import Job, Status
from apps.journal.outages import retry_through_outage
from apps.journal.recorder import Recorder
from apps.journal.writer import Writer
from apps.llm.interface import LEAST_PROFILE_WINDOW, BlockedError, WindowError
from apps.llm.limiter.gates import Gates

log = logging.getLogger(__name__)

OUTDATED = (
    "An upgrade of Plenum has changed its questions, so it cannot resume as it is. Its answers are kept."
)


def smaller_window(job: Job, served: int | None) -> int:
    """The context window for a fork to use, after a prompt did not fit.

    Even where the job's own window was right, its text may make more tokens than Plenum reckons on.
    """
    own = min(spec.window for spec in job.specs.values())
    return max(LEAST_PROFILE_WINDOW, min(served or own, own * 3 // 4))


class Execution:
    """One claimed job as it runs: its procedure, its writer, and the way in which it ends."""

    def __init__(self, job: Job, gates: Gates, commits: Commits) -> None:
        self._job = job
        self._ending: JobEnding | None = None
        self._budget = Budget(job)
        self._connections = Connections(gates, job)
        self._writer = Writer(job, commits, self._connections.note, self._follow)
        self._recorder: Recorder | None = None
        self._working: asyncio.Task[None] | None = None

    def halt(self, status: Status, reason: str = "", **needs: Any) -> None:
        """Starts no more calls. Those in flight are awaited and stored. The first reason given stands."""
        if self._ending is None:
            self._ending = JobEnding(status, reason, **needs)
            self._connections.halt()
            self._budget.halt()
            if self._working and self._working is not asyncio.current_task():
                self._working.cancel()

    def abandon_calls(self) -> None:
        for task in self._in_flight():
            task.cancel()

    async def run(self) -> None:
        writing = asyncio.create_task(self._writer.run())
        writing.add_done_callback(self._stop_when_writer_ends)
        self._working = asyncio.create_task(self._work())
        try:
            await asyncio.wait([self._working])
            await asyncio.gather(*self._in_flight(), return_exceptions=True)
            self._writer.close()
            with contextlib.suppress(leases.LeaseLostError):
                await writing
                assert self._ending is not None
                await retry_through_outage(leases.release, self._job, self._ending)
                wakeups.send(self._job.pk)
        finally:
            self._working.cancel()
            writing.cancel()
            await self._connections.close()

    def _follow(self, job: Job) -> None:
        self._budget.follow(job)
        if job.pausing:
            self.halt(Status.PAUSED, "Paused on request.")

    def _stop_when_writer_ends(self, writing: asyncio.Task[None]) -> None:
        """The writer ends early only if the lease is lost or the database fails."""
        self.halt(Status.QUEUED)
        self.abandon_calls()

    def _in_flight(self) -> list[asyncio.Task[Any]]:
        return list(self._recorder.in_flight) if self._recorder else []

    def _admit(self) -> None:
        try:
            admit(self._job.workspace, self._job.about, self._job.specs.values())
        except ValidationError as error:
            raise BlockedError(error.messages[0]) from error

    def _halt_for_its_window(self, error: WindowError) -> None:
        """Only a run can go on with shorter prompts. Other work waits if it has answers to lose."""
        if KINDS[self._job.kind].replayed_exactly:
            self.halt(Status.PAUSED, str(error), smaller_window=smaller_window(self._job, error.window))
        else:
            has_answers = bool(self._recorder and self._recorder.answers)
            self.halt(Status.PAUSED if has_answers else Status.FAILED, str(error))

    async def _fit_served_windows(self) -> None:
        """Prompts are sized by the window, so it can change only until the first has been stored."""
        if await sync_to_async(self._job.calls.exists)():
            return
        fitted = {}
        for tier, spec in self._job.specs.items():
            served = await self._connections.served_window(spec)
            fitted[tier] = replace(
                spec, window=min(spec.window, max(served or spec.window, LEAST_PROFILE_WINDOW))
            )
        if fitted != self._job.specs:
            await retry_through_outage(
                leases.change_models, self._job, {t: asdict(s) for t, s in fitted.items()}
            )

    async def _work(self) -> None:
        try:
            # It may have waited long in the queue, and an approval or a budget may have gone meanwhile.
            await sync_to_async(self._admit)()
            await self._fit_served_windows()
            work = await sync_to_async(KINDS[self._job.kind].load)(self._job)
            history = await sync_to_async(History.of)(self._job)
            self._recorder = Recorder(self._job, history, self._writer, self._connections, self._budget)
            self._ending = JobEnding(Status.FINISHED, result=await work(self._recorder))
        except leases.LeaseLostError:
            self.halt(Status.QUEUED)
        except OfferError as offer:
            self.halt(Status.PAUSED, str(offer), offered=offer.setting)
        except OutdatedError:
            self.halt(Status.PAUSED, OUTDATED, outdated=True)
        except WindowError as error:
            self._halt_for_its_window(error)
        except BlockedError as error:
            self.halt(Status.PAUSED, str(error))
        except JobFailedError as error:
            self.halt(Status.FAILED, str(error))
        except Exception as error:
            if outage_behind(error):
                self.halt(Status.QUEUED)  # the writer waits it out, and the job is then replayed
                return
            log.exception("Job %s hit a fault in Plenum.", self._job.pk)
            # Paused, not failed: its answers are paid for, and it can go on once the fault is mended.
            self.halt(Status.PAUSED, f"Plenum hit a fault of its own ({type(error).__name__}); see its log.")
