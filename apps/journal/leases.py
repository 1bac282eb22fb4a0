"""A worker's hold on a job: claimed, renewed as it writes, and given up.

Each claim raises the job's epoch, and every write checks it, so a worker that has been replaced can store
nothing more.
"""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone

from apps.accounts import budgets
from apps.journal import events
from apps.journal.models import ACTIVE, Call, CallOutcome, Event, Job, Part, Result, Status
from apps.journal.storing import insert, update_job_row

PROGRESS = ("answered", "failed", "spent", "note")
MOST_FRUITLESS_CLAIMS = 5
ROUNDING = 1e-9  # dollars
# An idle worker gets this long to take a new job before a busy one adopts it.
ADOPT_AFTER = timedelta(seconds=0.5)
ANYONE_AFTER = timedelta(seconds=5)


class LeaseLostError(Exception):
    """The job was cancelled, or another worker has it."""


def adoptable(queue: str, worker: str) -> list[UUID]:
    """The waiting jobs that this worker should take: its fair share, and any that have waited too long."""
    now = timezone.now()
    jobs = Job.objects.filter(queue=queue, status__in=ACTIVE)
    waiting = list(
        jobs.filter(lease_until__lt=now - ADOPT_AFTER).order_by("queued").values_list("pk", "lease_until")
    )
    if not waiting:
        return []
    held = Counter(jobs.filter(status=Status.RUNNING, lease_until__gte=now).values_list("worker", flat=True))
    room = math.ceil((held.total() + len(waiting)) / len({*held, worker})) - held[worker]
    return [pk for place, (pk, since) in enumerate(waiting) if place < room or since < now - ANYONE_AFTER]


@transaction.atomic
def claim(job_id: UUID, worker: str = "") -> Job | None:
    free = Q(status=Status.QUEUED) | Q(status=Status.RUNNING, lease_until__lt=timezone.now())
    job = Job.objects.select_for_update().filter(free, pk=job_id).first()
    if job is None:
        return None
    charge_abandoned_calls(job)
    job.epoch += 1
    job.worker = worker
    job.fruitless_claims += 1
    if job.pausing:
        events.set_status(job, Status.PAUSED, "Paused on request.")
    elif job.fruitless_claims > MOST_FRUITLESS_CLAIMS:
        reason = f"Its worker stopped {MOST_FRUITLESS_CLAIMS} times in a row with no call answered."
        events.set_status(job, Status.FAILED, f"{reason} The machine may be short of memory or disk.")
    else:
        _renew(job)
        events.set_status(job, Status.RUNNING)
        return job
    return None


class PendingWrites(NamedTuple):
    """The calls and events of one job that wait for the next commit."""

    held: Job  # as it stood when progress was last reported
    calls: Sequence[Call]
    events: Sequence[Event]
    note: str | None  # if there is one, the lease is renewed and any progress is reported


@transaction.atomic
def write(batches: Sequence[PendingWrites]) -> list[Job | None]:
    """Stores the batches, and returns each one's job, or None where the lease is lost.

    A job's row is read anew unless its batch had only calls.
    """
    until = timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
    kept = []
    for batch in sorted(batches, key=lambda each: each.held.pk):  # the order in which everyone locks jobs
        renewal = {} if batch.note is None else {"note": batch.note, "lease_until": until}
        if update_job_row(batch.held, batch.calls, batch.events, **renewal):
            kept.append(batch)

    rows = {batch.held.pk: batch.held for batch in kept}
    to_read = [batch.held.pk for batch in kept if batch.events or batch.note is not None]
    if to_read:
        rows |= Job.objects.in_bulk(to_read)

    new_events = [event for batch in kept for event in batch.events]
    for batch in kept:
        job = rows[batch.held.pk]
        if batch.note is not None and _has_progressed(batch.held, job):
            progress = Event(kind="progress", data={name: getattr(job, name) for name in PROGRESS})
            update_job_row(batch.held, [], [progress])
            new_events.append(progress)

    insert([call for batch in kept for call in batch.calls])
    insert(new_events)
    _charge(kept)
    # By identity: a job can have a second batch here, from an earlier holder whose lease is lost.
    stored = {id(batch) for batch in kept}
    return [rows[batch.held.pk] if id(batch) in stored else None for batch in batches]


def _has_progressed(before: Job, now: Job) -> bool:
    return (now.answered, now.failed, now.note) != (before.answered, before.failed, before.note)


@transaction.atomic
def keep(held: Job, key: str, json: str) -> None:
    Part.objects.bulk_create([Part(job=_still_held(held), key=key, json=json)], ignore_conflicts=True)


class JobEnding(NamedTuple):
    """How a worker leaves a job. The last three say what a paused one needs, as on its row."""

    status: Status
    reason: str = ""
    result: dict[str, Any] | None = None
    offered: str = ""
    outdated: bool = False
    smaller_window: int | None = None


@transaction.atomic
def release(held: Job, ending: JobEnding) -> None:
    job = _still_held(held)
    status, reason = ending.status, ending.reason
    job.outdated, job.smaller_window = ending.outdated, ending.smaller_window
    if ending.result is not None:
        Result.objects.create(job=job, data=ending.result)
    if status == Status.FAILED and (problem := _commonest_problem(job)):
        reason += f" The commonest fault in the model's replies was: {problem.rstrip('.')}."
    if status == Status.QUEUED and job.pausing:
        status, reason = Status.PAUSED, "Paused on request."
    job.lease_until = timezone.now()
    job.fruitless_claims = 0
    job.set_aside = 0
    events.set_status(job, status, reason, ending.offered)


@transaction.atomic
def supersede(held: Job, key: str) -> None:
    """Frees a key for a question that an upgrade has changed. The earlier call is kept beside it."""
    job = _still_held(held)
    call = job.calls.get(key=key)
    if call.outcome == CallOutcome.ANSWERED:
        job.answered -= 1
    elif call.outcome in (CallOutcome.REFUSED, CallOutcome.UNUSABLE):
        job.failed -= 1
    call.key = f"{key}/before-upgrade-{job.epoch}"
    call.save(update_fields=["key"])
    job.save(update_fields=["answered", "failed"])


@transaction.atomic
def change_models(held: Job, tiers: dict[str, Any]) -> None:
    Job.objects.filter(pk=_still_held(held).pk).update(tiers=tiers)
    held.tiers = tiers


def charge_abandoned_calls(locked: Job) -> None:
    """Charges the budget the most that a stopped worker's calls in flight could cost.

    Their replies will never come, but the provider may bill them.
    """
    if locked.workspace_id and locked.set_aside > ROUNDING:
        budgets.charge({locked.workspace_id: locked.set_aside})
    locked.set_aside = 0


def await_expiry(job: Job) -> None:
    """Waits out the lease of a worker that may have been killed. A live one will have renewed it."""
    job.refresh_from_db()
    if job.status == Status.RUNNING:
        time.sleep(max((job.lease_until - timezone.now()).total_seconds(), 0))


def _charge(batches: Sequence[PendingWrites]) -> None:
    costs = defaultdict[int, float](float)
    for each in batches:
        if each.held.workspace_id and (cost := sum(call.cost for call in each.calls)):
            costs[each.held.workspace_id] += cost
    budgets.charge(costs)


def _commonest_problem(job: Job) -> str:
    failed = job.calls.filter(outcome__in=(CallOutcome.REFUSED, CallOutcome.UNUSABLE))
    found = failed.values("outcome", "problem").annotate(count=Count("pk")).order_by("-count").first()
    if found and found["outcome"] == CallOutcome.REFUSED:
        return f"it refused ({found['problem'] or 'no reason given'})"
    return found["problem"] if found else ""


def _still_held(held: Job) -> Job:
    job = Job.objects.select_for_update().filter(pk=held.pk, epoch=held.epoch).first()
    if job is None:
        raise LeaseLostError
    return job


def _renew(job: Job) -> None:
    job.lease_until = timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
