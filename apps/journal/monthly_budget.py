"""Keeps a workspace within its monthly budget, over all its jobs and workers.

Before a call is sent, its highest possible cost is set aside on the job's row. The commit that charges what
it really cost gives that back.
"""

import asyncio
import math
import time

from django.db import transaction
from django.db.models import F, Sum
from django.utils import timezone

from apps.accounts import budgets
from apps.accounts.models import Workspace
from apps.journal.leases import LeaseLostError
from apps.journal.models import Job, Status
from apps.journal.outages import retry_through_outage
from apps.llm.interface import BlockedError, InterruptedCallError

LOOK_FOR_A_NEW_BUDGET = 0.5  # seconds, so that a workspace with none costs few queries
LOOK_FOR_ROOM = 0.05


class MonthlyBudget:
    """One job's access to its workspace's monthly budget."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._turn = asyncio.Lock()
        self._unlimited_until = 0.0 if job.workspace_id else math.inf
        self._halted = False

    def halt(self) -> None:
        self._halted = True

    async def set_aside(self, most: float) -> float:
        """What was set aside. It waits while calls in flight may yet leave room, and raises if none can."""
        if not most or time.monotonic() < self._unlimited_until:
            return 0
        async with self._turn:
            while not self._halted:
                if time.monotonic() < self._unlimited_until:
                    return 0
                if not await retry_through_outage(self._has_budget):
                    self._unlimited_until = time.monotonic() + LOOK_FOR_A_NEW_BUDGET
                elif await retry_through_outage(self._try_to_set_aside, most):
                    return most
                else:
                    await asyncio.sleep(LOOK_FOR_ROOM)
        raise InterruptedCallError

    def _has_budget(self) -> bool:
        return Workspace.objects.filter(jobs=self._job, budget__isnull=False).exists()

    @transaction.atomic
    def _try_to_set_aside(self, most: float) -> bool:
        own = Job.objects.filter(pk=self._job.pk, epoch=self._job.epoch)
        if not own.update(set_aside=F("set_aside") + most):
            raise LeaseLostError
        workspace = Workspace.objects.get(jobs=self._job)
        # Locks the month's row, after the job's as a commit does, so that workers decide one at a time.
        budgets.charge({workspace.pk: 0})
        left = math.inf if workspace.budget is None else workspace.budget - budgets.spent_by(workspace)
        if most > left:
            raise BlockedError(
                f"One more call could take this workspace past its budget of ${workspace.budget:,.2f} for "
                "the month. A site admin can raise it."
            )
        at_work = workspace.jobs.filter(status=Status.RUNNING, lease_until__gte=timezone.now())
        if (at_work.aggregate(all=Sum("set_aside"))["all"] or 0) <= left:
            return True
        transaction.set_rollback(True)
        return False
