import contextlib

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.experiments.models import Ensemble, EnsembleRun
from apps.experiments.plan import EnsemblePlan
from apps.journal.actions import CONTROLS
from apps.runs.actions import start_run
from apps.runs.continuing import continue_run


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


def control_ensemble(actor: User, ensemble: Ensemble, verb: str) -> None:
    """Pauses, resumes or cancels each of its runs that can be."""
    access.require(actor, Ability.WORK, ensemble.print.bill.workspace_id)
    for member in ensemble.cells.select_related("run__job"):
        with contextlib.suppress(ValidationError):
            if verb == "resume" and member.run.job.outdated:
                continue_run(actor, member.run)
            else:
                CONTROLS[verb](actor, member.run.job)
