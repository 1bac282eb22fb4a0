"""A paused job that cannot resume as it is goes on as a fork, which reuses every call that still matches."""

from dataclasses import asdict, replace

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts.models import User
from apps.journal import events
from apps.journal.actions import LEAST_COST, Caps, end_job, fork_job
from apps.journal.models import Job


@transaction.atomic
def continue_as_fork(actor: User, job: Job, caps: Caps, *, queue: bool = True) -> Job:
    """Ends the job, and goes on in a fork that has what is left of the `caps`.

    Without `queue`, the caller works the fork itself.
    """
    job = events.locked(job.pk)
    if not job.can_continue_as_fork:
        raise ValidationError(f"This run is {job.status}, and does not need to go on as a new one.")
    max_cost, max_calls = caps
    if max_cost:
        max_cost = max(max_cost - job.spent, LEAST_COST)
    if max_calls:
        max_calls = max(max_calls - job.sent, 1)
    fork = fork_job(actor, job, {}, lambda key: True, Caps(max_cost, max_calls), queue)
    if window := job.smaller_window:
        smaller = {tier: replace(spec, window=min(spec.window, window)) for tier, spec in job.specs.items()}
        fork.tiers = {tier: asdict(spec) for tier, spec in smaller.items()}
    fork.take, fork.managed = job.take, job.managed
    fork.save()
    end_job(job, f"It goes on as run {str(fork.pk)[:8]}.")
    return fork
