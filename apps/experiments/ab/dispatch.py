"""Lets an experiment's runs go a few at a time, within its cap. All its state is in rows."""

import logging
import math
from collections.abc import Sequence

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from apps.accounts.models import User
from apps.debate_quality.models import QualityMeasurement
from apps.experiments.ab.plan import AT_ONCE
from apps.experiments.models import Experiment, Observation
from apps.journal.actions import Caps, release_job, shelve_job
from apps.journal.models import Job, Status
from apps.runs.actions import copy_run

log = logging.getLogger(__name__)

SPENT = {"max_cost": "spent", "max_calls": "sent"}


class SharedCap:
    """One of an experiment's caps, shared out in portions so that its runs together cannot pass it."""

    def __init__(self, experiment: Experiment, name: str, jobs: Sequence[Job], cells: int) -> None:
        self._name, self._cap = name, getattr(experiment, name)
        self.portion = self._free = 0.0
        if self._cap:
            # Enough for a run, so that a tight cap finishes some and does not leave them all half done.
            portion = min(self._cap, max(self._cap / cells, experiment.usual[name]))
            self.portion = portion if name == "max_cost" else math.ceil(portion)
            self._free = self._cap - sum(map(self._held, jobs))

    @property
    def empty(self) -> bool:
        least = self.portion / 100 if self._name == "max_cost" else 1
        return bool(self._cap) and self._free < least

    def grant(self, job: Job) -> float | None:
        """The job's new cap."""
        if not self._cap:
            return None
        more = min(self.portion, self._free)
        self._free -= more
        return self._held(job) + more

    def _held(self, job: Job) -> float:
        """What it has spent or, if it may go on, what it may spend."""
        spent: float = getattr(job, SPENT[self._name])
        return max(spent, getattr(job, self._name) or 0) if job.can_cancel and not job.shelved else spent


def advance_all() -> None:
    for pk in Experiment.objects.filter(settled=False).values_list("pk", flat=True):
        advance(pk)


@transaction.atomic
def advance(pk: object) -> None:
    """Reruns what failed once, starts the runs that there is room for, and queues their measuring."""
    if not (experiment := Experiment.objects.select_for_update().filter(pk=pk).first()):  # type: ignore[misc]
        return  # deleted with one of its bills
    for observation in experiment.observations.filter(
        run__job__status=Status.FAILED, replaced=False, reruns=0
    ):
        try:
            rerun(experiment.started_by, observation)
        except (PermissionDenied, ValidationError):
            log.info("Run %s could not be run again.", observation.run_id)
    jobs = jobs_of(experiment)
    if not any(job.can_cancel for job in jobs):
        Experiment.objects.filter(pk=experiment.pk).update(settled=True)
    elif not experiment.paused:
        _release(experiment, jobs)
    # Measuring takes a core, so it waits until no run needs one.
    if not any(job.active and not job.shelved for job in jobs_of(experiment)):
        unmeasured = experiment.observations.filter(run__job__status=Status.FINISHED, run__measurement=None)
        rows = [QualityMeasurement(run_id=run) for run in unmeasured.values_list("run", flat=True)]
        QualityMeasurement.objects.bulk_create(rows, ignore_conflicts=True)


def jobs_of(experiment: Experiment) -> list[Job]:
    """A repeat at a time, so that a cap leaves whole pairs."""
    order = ("run__observation__repeat", "run__observation__pk")
    return list(Job.objects.filter(run__observation__experiment=experiment).defer("tiers").order_by(*order))


def shared_caps(experiment: Experiment, jobs: Sequence[Job]) -> list[SharedCap]:
    cells = experiment.observations.filter(replaced=False).count()
    return [SharedCap(experiment, name, jobs, cells) for name in Caps._fields]


def _release(experiment: Experiment, jobs: Sequence[Job]) -> None:
    # One that has paused for a bad key or an outage keeps its place, so that no more go the same way.
    room = AT_ONCE - sum(job.can_cancel and not (job.shelved or job.capped) for job in jobs)
    cost, calls = shared_caps(experiment, jobs)
    waiting = [*(job for job in jobs if job.capped), *(job for job in jobs if job.shelved)]
    for job in waiting[: max(room, 0)]:
        if cost.empty or calls.empty:
            return
        most_cost, most_calls = cost.grant(job), calls.grant(job)
        release_job(job, Caps(most_cost, None if most_calls is None else int(most_calls)))


@transaction.atomic
def rerun(actor: User, observation: Observation) -> None:
    """With the same seed, but another for the sampling of any model that takes one."""
    run = copy_run(actor, observation.run)
    shelve_job(run.job, observation.run.job.take + 2)
    Observation.objects.filter(pk=observation.pk).update(replaced=True)
    observation.experiment.observations.create(
        run=run, arm=observation.arm, repeat=observation.repeat, reruns=observation.reruns + 1
    )
