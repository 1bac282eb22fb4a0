from collections.abc import Mapping
from typing import Any

from django.db import transaction

from apps.accounts import access, audit, changes
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.bills.models import Bill
from apps.experiments.ab import dispatch
from apps.experiments.ab.plan import ExperimentPlan
from apps.experiments.ab.progress import Progress
from apps.experiments.groups import control_runs
from apps.experiments.models import Experiment
from apps.journal.actions import (
    LEAST_COST,
    Caps,
    set_managed_caps,
    shelve_job,
)
from apps.journal.events import lock_all
from apps.journal.models import Job, Status
from apps.procedures.forms import new_caps
from apps.runs.actions import start_run


@transaction.atomic
def start_experiment(actor: User, plan: ExperimentPlan) -> Experiment:
    workspace = plan.plans[0][0].print.bill.workspace
    access.require(actor, Ability.WORK, workspace.pk)
    for bill_id in sorted(plans[0].print.bill_id for plans in plan.plans):
        Bill(pk=bill_id).hold()
    experiment = workspace.experiments.create(
        name=plan.name,
        stored_arms=[arm.model_dump() for arm in plan.arms],
        repeats=plan.repeats,
        usual=plan.usual,
        started_by=actor,
        **plan.caps._asdict(),
    )
    for repeat in range(plan.repeats):
        for bill, plans in enumerate(plan.plans):
            for arm, own in enumerate(plans):
                run = start_run(actor, own, seed=plan.seed(bill, repeat), queue=False)
                shelve_job(run.job, take=int(plan.arms[arm].noise))
                experiment.observations.create(run=run, arm=arm, repeat=repeat)
    audit.record(actor, "start", experiment, workspace.pk)
    dispatch.advance(experiment.pk)
    return experiment


@transaction.atomic
def control_experiment(actor: User, experiment: Experiment, verb: str) -> None:
    """`pause`, `resume`, `cancel`, or `rerun` for the runs that failed or were cancelled."""
    observations = experiment.observations.filter(replaced=False).select_related("run__job")
    if verb == "rerun":
        _record_change(actor, experiment, verb)
        for observation in observations.filter(run__job__status__in=(Status.FAILED, Status.CANCELLED)):
            dispatch.rerun(actor, observation)
    else:
        _record_change(actor, experiment, verb, paused=verb == "pause")
        control_runs(actor, [each.run for each in observations], verb)
    dispatch.advance(experiment.pk)


@transaction.atomic
def cap_experiment(actor: User, experiment: Experiment, values: Mapping[str, Any]) -> None:
    """It is shared out anew, but calls that are already on their way may pass a lower one."""
    caps = new_caps(Caps(experiment.max_cost, experiment.max_calls), values)
    if first := experiment.observations.first():
        caps.check(first.run.job.specs.values())
    _record_change(actor, experiment, "cap", **caps._asdict())
    for job in dispatch.jobs_of(experiment):
        if job.can_cancel:
            # Each is held to what it has used, until `advance` gives it a share of the new cap.
            cost = max(job.spent, LEAST_COST) if caps.max_cost else None
            calls = max(job.sent, 1) if caps.max_calls else None
            set_managed_caps(job, Caps(cost, calls))
    dispatch.advance(experiment.pk)


def _record_change(actor: User, experiment: Experiment, verb: str, **fields: Any) -> None:
    access.require(actor, Ability.WORK, experiment.workspace_id)
    detail = changes.between(vars(experiment), fields) if verb == "cap" else ""
    audit.record(actor, verb, experiment, experiment.workspace_id, detail)
    if verb in ("cap", "rerun") and Progress(Experiment.objects.get(pk=experiment.pk)).ready:
        fields["extended"] = True
    Experiment.objects.filter(pk=experiment.pk).update(settled=False, **fields)
    for bill in Bill.objects.filter(pk__in=experiment.observations.values("run__print__bill")).order_by("pk"):
        bill.hold()
    lock_all(Job.objects.filter(run__observation__experiment=experiment))
