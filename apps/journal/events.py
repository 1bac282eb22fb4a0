"""Appends to a job's events. Callers hold the job's row locked, in a transaction."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from apps.journal.models import Event, Job, Status, UnseenStop


def locked(job_id: Any) -> Job:
    return Job.objects.select_for_update().get(pk=job_id)


def lock_all(jobs: QuerySet[Job]) -> None:
    """Locks the jobs in the order of their ids, as a worker's commit does, or the two could deadlock."""
    list(jobs.select_for_update(of=["self"]).order_by("pk").values_list("pk"))


def append(job: Job, events: Sequence[Event]) -> None:
    """Numbered from the job's row, since row ids can commit out of order. The caller saves the job."""
    for event in events:
        job.last_seq += 1
        event.job = job
        event.seq = job.last_seq
        event.key = event.key or f"#{event.seq}"
    Event.objects.bulk_create(events)


def set_status(job: Job, status: Status, reason: str = "", offered: str = "") -> None:
    job.status = status
    job.reason = reason
    job.note = ""
    job.pausing = False
    job.offered = offered
    if status == Status.QUEUED:
        job.queued = timezone.now()
    elif status in (Status.FINISHED, Status.FAILED, Status.CANCELLED):
        job.ended = timezone.now()
    append(job, [Event(kind="status", data={"status": status.value, "reason": reason})])
    job.save()
    UnseenStop.objects.filter(job=job).delete()
    if status in (Status.PAUSED, Status.FINISHED, Status.FAILED):
        UnseenStop.objects.create(job=job, user_id=job.started_by_id)
