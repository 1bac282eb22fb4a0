"""Each change a person makes to a job. Callers have already shown that the actor may see it."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from apps.accounts import audit, changes
from apps.accounts.models import User, Workspace
from apps.background_work.queues import HOSTED, LOCAL
from apps.journal import events, leases, queues
from apps.journal.admission import admit
from apps.journal.interface import Tier
from apps.journal.kinds import KINDS
from apps.journal.models import ACTIVE, SETTING, SHELVED, Event, Job, JobSubject, Status, UnseenStop
from apps.llm.interface import ModelSpec


class Caps(NamedTuple):
    """The most that a job may spend, in dollars and in calls. None is no limit."""

    max_cost: float | None = None
    max_calls: int | None = None

    def check(self, specs: Iterable[ModelSpec]) -> None:
        if self.max_cost and (unpriced := [spec.name for spec in specs if spec.price is None]):
            problem = f"No price is known for {unpriced[0]}, so its cost cannot be capped."
            advice = "Cap the calls instead, or have a site admin add prices to its profile."
            raise ValidationError({"max_cost": f"{problem} {advice}"})

    def allow_more_than(self, before: "Caps") -> bool:
        """Whether either cap has been raised or lifted."""
        return any((now or math.inf) > (then or math.inf) for now, then in zip(self, before, strict=True))

    def or_else(self, usual: "Caps") -> "Caps":
        """These, with the usual one for any that is not set."""
        return Caps(self.max_cost or usual.max_cost, self.max_calls or usual.max_calls)


NO_CAPS = Caps()
NO_BILL = JobSubject()
MOST_WAITING = 20
LEAST_COST = 0.001  # the smallest cap, since 0 would mean no cap
LARGEST_SEED = 2**53 - 1  # the most that JSON readers keep exactly


def caps_of(job: Job) -> Caps:
    return Caps(job.max_cost, job.max_calls)


def check_waiting(actor: User, kind: str) -> None:
    """Refuses if the actor has too many jobs of this kind waiting.

    It is for those that start with a click.
    """
    if Job.objects.filter(started_by=actor, kind=kind, status__in=ACTIVE).count() >= MOST_WAITING:
        raise ValidationError(
            f"You have {MOST_WAITING} of these waiting, which is the limit. Let some finish."
        )


@transaction.atomic
def create_job(
    actor: User,
    workspace: Workspace | None,
    kind: str,
    *,
    specs: dict[Tier, ModelSpec],
    seed: int,
    concurrency: int,
    caps: Caps,
    about: JobSubject = NO_BILL,
    queue: bool = True,
) -> Job:
    """Makes a job. Without `queue`, the caller works it itself.

    It must have a cap unless all its models are known to be free. A `Forecast` gives the usual one.
    """
    may_cost = any(spec.price is None or any(spec.price) for spec in specs.values())
    if may_cost and not any(caps):
        raise ValueError(f"A paid {kind} cannot be made with no cap.")
    admit(workspace, about, specs.values())
    local = any(spec.is_local for spec in specs.values())
    job = Job.objects.create(
        workspace=workspace,
        started_by=actor,
        kind=kind,
        queue=LOCAL if local else HOSTED,
        tiers={tier: asdict(spec) for tier, spec in specs.items()},
        seed=seed,
        concurrency=concurrency,
        **about._asdict(),
        **caps._asdict(),
    )
    _enqueue(job, queue)
    return job


def shelve_job(job: Job, take: int = 0) -> None:
    """Keeps workers off a new job that was not queued, until its experiment calls `release_job`."""
    job.lease_until = SHELVED
    job.take = take
    job.managed = True
    job.save(update_fields=["lease_until", "take", "managed"])


@transaction.atomic
def release_job(job: Job, caps: Caps) -> None:
    """Queues a job that is shelved or paused at its cap, with its share of its experiment's caps."""
    job = events.locked(job.pk)
    if job.shelved or job.capped:
        job.max_cost, job.max_calls = caps
        _enqueue(job, queue=True)


def set_managed_caps(job: Job, caps: Caps) -> None:
    """Sets the caps of an experiment's job, to take back what the job has not yet spent."""
    Job.objects.filter(pk=job.pk).update(**caps._asdict())


@transaction.atomic
def adjust_job(
    actor: User, job: Job, values: dict[str, Any], at_start: Mapping[str, Any] | None = None
) -> None:
    job = _authorised_and_locked(
        actor, job, "adjust", changes.between({**(at_start or {}), **job.adjustments}, values)
    )
    if not job.can_cancel:
        raise ValidationError(f"This run is {job.status}, so its settings cannot be changed.")
    job.adjustments |= values
    events.append(job, [Event(kind="adjusted", data={"by": actor.username, "settings": values})])
    job.save()


@transaction.atomic
def cap_job(actor: User, job: Job, caps: Caps) -> None:
    job = _authorised_and_locked(actor, job, "cap", changes.between(caps_of(job)._asdict(), caps._asdict()))
    if job.managed:
        raise ValidationError("This run's caps are a share of its experiment's. Change them there.")
    if not job.can_cancel:
        raise ValidationError(f"{_is(job)}, so its caps cannot be changed.")
    caps.check(job.specs.values())
    if job.capped and caps.allow_more_than(caps_of(job)):
        job.reason = "Its cap has been raised, so it can be resumed."
    job.max_cost, job.max_calls = caps
    events.append(job, [Event(kind="capped", data={"by": actor.username, **caps._asdict()})])
    job.save()


@transaction.atomic
def fork_job(
    actor: User,
    job: Job,
    values: dict[str, Any],
    keeps: Callable[[str], bool],
    caps: Caps,
    queue: bool = True,
) -> Job:
    """Makes a new job that reuses each of this one's calls whose question is unchanged.

    `keeps` is asked, by key, which of the settings that this job has read keep their values in the fork.
    """
    job = _authorised_and_locked(actor, job, "fork")
    fork = create_job(
        actor,
        job.workspace,
        job.kind,
        specs=job.specs,
        seed=job.seed,
        concurrency=job.concurrency,
        about=job.about,
        caps=caps,
        queue=queue,
    )
    fork.forked_from, fork.prepared_by_id = job, job.prepared_by_id
    fork.adjustments = job.adjustments | values
    read = job.events.filter(kind=SETTING).order_by("seq")
    events.append(
        fork, [Event(key=each.key, kind=SETTING, data=each.data) for each in read if keeps(each.key)]
    )
    fork.save()
    return fork


@transaction.atomic
def pause_job(actor: User, job: Job) -> None:
    job = _authorised_and_locked(actor, job, "pause")
    if job.shelved:
        raise ValidationError("This run is waiting its turn. Pause its experiment instead.")
    if not job.active:
        raise ValidationError(f"{_is(job)}, so it cannot be paused.")
    if job.status == Status.RUNNING and job.lease_until > timezone.now():
        # Its worker first stores the calls in flight, which are already paid for.
        job.pausing = True
        events.append(job, [Event(kind="pausing", data={})])
        job.save()
    else:
        job.epoch += 1
        events.set_status(job, Status.PAUSED, "Paused on request.")


@transaction.atomic
def resume_job(actor: User, job: Job, *, queue: bool = True) -> None:
    job = _authorised_and_locked(actor, job, "resume")
    if job.pausing:
        raise ValidationError("It is still storing the calls in flight. Resume it once it has paused.")
    if job.can_continue_as_fork and not job.can_resume:
        raise ValidationError(f"{job.reason} Continue it as a new run, which reuses them.")
    if not job.can_resume:
        raise ValidationError(f"{_is(job)}, so it cannot be resumed.")
    admit(job.workspace, job.about, job.specs.values())
    job.fruitless_claims = 0
    _enqueue(job, queue)


@transaction.atomic
def take_offer(actor: User, job: Job, setting: str, value: Any) -> None:
    """Gives a setting the value that the job paused to ask for, and resumes the job."""
    job = _authorised_and_locked(actor, job, "adjust")
    if job.offered != setting:
        raise ValidationError("This run has gone on meanwhile, so your change was not made.")
    adjust_job(actor, job, {setting: value})
    resume_job(actor, job)


@transaction.atomic
def cancel_job(actor: User, job: Job) -> None:
    job = _authorised_and_locked(actor, job, "cancel")
    if not job.can_cancel:
        raise ValidationError(f"{_is(job)}, so it cannot be cancelled.")
    end_job(job, f"Cancelled by {actor.username}.")


def end_job(locked: Job, reason: str) -> None:
    """Cancels a job whose row the caller has locked."""
    leases.charge_abandoned_calls(locked)
    locked.epoch += 1  # its worker's next write is refused, and it stops
    events.set_status(locked, Status.CANCELLED, reason)


def _is(job: Job) -> str:
    return f"This {KINDS[job.kind].noun} is {job.status}"


def _authorised_and_locked(actor: User, job: Job, verb: str, detail: str = "") -> Job:
    KINDS[job.kind].require_control(actor, job.workspace_id)
    audit.record(actor, verb, job, job.workspace_id, detail)
    return events.locked(job.pk)


def _enqueue(job: Job, queue: bool) -> None:
    if queue:
        job.lease_until = timezone.now()
        queues.jobs_on(job.queue).enqueue(job)
    else:
        queues.hold_back(job)
    events.set_status(job, Status.QUEUED)


def seen(actor: User, jobs: Iterable[Job]) -> None:
    """Notes that the actor has looked at these jobs, and needs no notice that they have stopped.

    It reads before it deletes, as a write would wait for the workers.
    """
    stopped = [job.pk for job in jobs if job.started_by_id == actor.pk and not job.active]
    unseen = UnseenStop.objects.filter(job__in=stopped)
    if stopped and unseen.exists():
        unseen.delete()
