"""Changes to runs: starting, adjusting, capping, forking and copying them."""

from collections.abc import Callable, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.evidence.models import FrozenHoldings
from apps.journal.actions import (
    Caps,
    adjust_job,
    cap_job,
    caps_of,
    create_job,
    fork_job,
    take_offer,
)
from apps.journal.models import JobSubject, Status
from apps.law.models import LawSnapshot
from apps.letters.models import FrozenLetters
from apps.llm.catalogue import check_offered
from apps.personas.models import FrozenPool
from apps.procedures.forecast import Forecast
from apps.procedures.forms import checked, new_caps
from apps.procedures.shared.impact.note import CORRECTIONS, ImpactNote
from apps.runs.models import Run
from apps.runs.plan import RunPlan, check_web
from apps.runs.work import KIND, setup_for


@transaction.atomic
def start_run(actor: User, plan: RunPlan, *, seed: int | None = None, queue: bool = True) -> Run:
    """Runs of one plan can each have a `seed`. Without `queue`, the caller works the job itself."""
    bill = plan.print.bill
    choices = plan.choices
    access.require(actor, Ability.WORK, bill.workspace_id)
    about = bill.hold()
    check_web(bill, choices.settings)
    job = create_job(
        actor,
        bill.workspace,
        KIND,
        specs=choices.specs,
        seed=choices.seed if seed is None else seed,
        concurrency=choices.concurrency,
        about=about,
        caps=plan.caps,
        queue=queue,
    )
    if plan.preview and plan.preview.job.status != Status.FAILED:
        job.prepared_by = plan.preview.job
        job.save(update_fields=["prepared_by"])
    run = Run.objects.create(
        job=job,
        print=plan.print,
        title=bill.title,
        procedure_name=choices.preset.procedure,
        preset_slug=choices.preset.slug,
        preset_name=choices.preset.name,
        stored_settings=choices.settings.model_dump(),
        pool=FrozenPool.of(choices.members),
        frozen_letters=FrozenLetters.of(bill, plan.setup.letters),
        pool_name=choices.seated,
        place=choices.place,
        seats_stakeholders=choices.seats_stakeholders,
        stored_house=choices.chamber.model_dump() if choices.chamber else None,
        pool_source=choices.sources,
        evidence=FrozenHoldings.of(choices.holdings),
        law=LawSnapshot.of(plan.print, plan.law.consulted) if plan.law else None,
    )
    audit.record(actor, "start", run, bill.workspace_id)
    return run


def adjust_run(actor: User, run: Run, values: Mapping[str, Any]) -> None:
    access.require(actor, Ability.WORK, run.job.workspace_id)
    adjust_job(actor, run.job, _adjustments(run, values), run.stored_settings)


def answer_run(actor: User, run: Run, values: Mapping[str, Any]) -> None:
    """Gives the setting that the run has paused for, and goes on."""
    access.require(actor, Ability.WORK, run.job.workspace_id)
    if not (name := run.job.offered):
        raise ValidationError("This run is not waiting for anything from you, so your change was not made.")
    if set(values) != {name} or not str(values[name] or "").strip():
        raise ValidationError({"settings": f"Give a value for: {name}."})
    settings = checked(run.procedure.settings_type, {**run.stored_settings, **values})
    take_offer(actor, run.job, name, settings.model_dump()[name])


def cap_run(actor: User, run: Run, values: Mapping[str, Any]) -> None:
    access.require(actor, Ability.WORK, run.job.workspace_id)
    cap_job(actor, run.job, new_caps(caps_of(run.job), values))


@transaction.atomic
def fork_run(actor: User, run: Run, point: str, values: Mapping[str, Any]) -> Run:
    access.require(actor, Ability.WORK, run.job.workspace_id)
    if run.outcome is None:
        raise ValidationError(f"This run is {run.job.status}. Only a finished run can be forked.")
    try:
        keeps = run.procedure.kept_by_fork(run.outcome, point)
    except LookupError:
        raise ValidationError({"point": f"This run has no point “{point[:100]}” to fork from."}) from None
    return _fork(actor, run, _adjustments(run, values), keeps)


@transaction.atomic
def fork_with_note(actor: User, run: Run, corrected: ImpactNote) -> Run:
    """A new run that has this note in place of the model's, and asks again only what that changes."""
    access.require(actor, Ability.WORK, run.job.workspace_id)
    if not run.job.ended:
        raise ValidationError(
            f"This run is {run.job.status}. Let it finish or cancel it, and then correct the note."
        )
    if corrected.is_a_control:
        raise ValidationError("This note is part of a control, which would show nothing once corrected.")
    note = corrected.model_copy(update={"corrected_by": str(actor), "calls": []})
    corrections = {**run.job.adjustments.get(CORRECTIONS, {}), note.key: note.model_dump()}
    return _fork(actor, run, {CORRECTIONS: corrections}, lambda key: key != CORRECTIONS)


def _fork(actor: User, run: Run, values: dict[str, Any], keeps: Callable[[str], bool]) -> Run:
    _hold_to_repeat(run)
    fork = Run.objects.get(pk=run.pk)
    fork.job = fork_job(actor, run.job, values, keeps, caps_like(run))
    fork.save(force_insert=True)
    return fork


@transaction.atomic
def copy_run(actor: User, run: Run) -> Run:
    """The same run from its start, with none of its answers. The caller queues it."""
    job = run.job
    access.require(actor, Ability.WORK, job.workspace_id)
    about = _hold_to_repeat(run)
    copy = Run.objects.get(pk=run.pk)
    copy.job = create_job(
        actor,
        job.workspace,
        KIND,
        specs=job.specs,
        seed=job.seed,
        concurrency=job.concurrency,
        about=about,
        caps=caps_like(run),
        queue=False,
    )
    copy.save(force_insert=True)
    audit.record(actor, "start", copy, job.workspace_id)
    return copy


def caps_like(run: Run) -> Caps:
    """Its own caps, for a new run like it. If it has none, the top of its estimate."""
    if any(own := caps_of(run.job)):
        return own
    return Forecast.of(run.procedure.estimate(setup_for(run)), run.job.specs, run.job.concurrency).caps


def _hold_to_repeat(run: Run) -> JobSubject:
    """Locks the run's bill, and checks that its models and its use of the web are still allowed."""
    bill = run.print.bill
    about = bill.hold()
    check_offered(bill.workspace, run.job.specs.values())
    check_web(bill, run.settings)
    return about


def _adjustments(run: Run, values: Mapping[str, Any]) -> dict[str, Any]:
    if not run.adjustable:
        raise ValidationError({"settings": "This run has no setting that can be changed."})
    if not values or set(values) - set(run.adjustable):
        raise ValidationError({"settings": f"Give a new value for: {', '.join(run.adjustable)}."})
    settings = checked(run.procedure.settings_type, {**run.stored_settings, **values}).model_dump()
    return {name: settings[name] for name in values}
