from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.experiments.groups import control_runs
from apps.experiments.models import Ensemble, EnsembleRun
from apps.experiments.plan import EnsemblePlan
from apps.journal.actions import cap_job, caps_of
from apps.journal.events import lock_all
from apps.journal.models import Job
from apps.procedures.forms import new_caps
from apps.runs.actions import start_run
from apps.runs.models import Run


@transaction.atomic
def start_ensemble(actor: User, plan: EnsemblePlan) -> Ensemble:
    print_ = plan.arms[0].plan.print
    access.require(actor, Ability.WORK, print_.bill.workspace_id)
    ensemble = Ensemble.objects.create(print=print_, started_by=actor)
    for arm in plan.arms:
        for seed in plan.seeds:
            run = start_run(actor, arm.plan, seed=seed)
            EnsembleRun.objects.create(ensemble=ensemble, run=run, arm=arm.name)
    audit.record(actor, "start", ensemble, print_.bill.workspace_id)
    return ensemble


@transaction.atomic
def control_ensemble(actor: User, ensemble: Ensemble, verb: str) -> None:
    """Pauses, resumes or cancels each of its runs that can be."""
    control_runs(actor, _locked_runs(actor, ensemble), verb)


@transaction.atomic
def cap_ensemble(actor: User, ensemble: Ensemble, values: Mapping[str, Any]) -> None:
    """Gives the new caps to each run that has not ended."""
    jobs = [run.job for run in _locked_runs(actor, ensemble) if run.job.can_cancel]
    if not jobs:
        raise ValidationError("All its runs have ended, so their caps cannot be changed.")
    some_are_priced = any(job.priced for job in jobs)
    for job in jobs:
        caps = new_caps(caps_of(job), values)
        if some_are_priced and not job.priced and caps.max_calls:
            caps = caps._replace(max_cost=None)  # that is for the other models, and this one is held by calls
        cap_job(actor, job, caps)


def _locked_runs(actor: User, ensemble: Ensemble) -> list[Run]:
    access.require(actor, Ability.WORK, ensemble.workspace_id)
    ensemble.print.bill.hold()
    lock_all(Job.objects.filter(run__cell__ensemble=ensemble))
    return [cell.run for cell in ensemble.cells.select_related("run__job")]
