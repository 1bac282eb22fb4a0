from collections.abc import Sequence
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import refusal_as_message
from apps.accounts.idempotency import once
from apps.accuracy.card import AccuracyCard
from apps.bills.corrections import require_settled
from apps.journal.actions import CONTROLS, caps_of, resume_with_caps, seen
from apps.journal.models import Job
from apps.procedures.forms import CapsForm, caps_in, caps_to_resume, described
from apps.runs import live_fragment
from apps.runs.actions import adjust_run, answer_run, cap_run, fork_run
from apps.runs.continuing import continue_run
from apps.runs.models import Run
from apps.runs.results import assurance


def watch(request: HttpRequest, run_id: UUID, part: str = "") -> HttpResponse:
    run = Run.seen_by(actor_of(request), run_id)
    job = run.job
    bill = run.print.bill
    context = {
        "run": run,
        "job": job,
        "bill": bill,
        "workspace": bill.workspace,
        "part": part,
        "may_control": access.can(actor_of(request), Ability.WORK, bill.workspace_id),
    }
    looked_at(request, [job])
    if request.headers.get("HX-Request"):
        drawn = live_fragment.recent(request, run, context)
        return HttpResponse(drawn.shown_to(request), headers={"Plenum-Seq": drawn.seq})
    context |= {
        "live": live_fragment.draw(request, run, context).shown_to(request),
        **assurance(bill, AccuracyCard.of(job)),
        "settings": described(run.current_settings),
        "caps": CapsForm(caps_of(job), job.priced),
    }
    return render(request, "runs/run.html", context)


@require_POST
def control(request: HttpRequest, run_id: UUID, verb: str) -> HttpResponse:
    run = Run.seen_by(actor_of(request), run_id)
    with refusal_as_message(request):
        CONTROLS[verb](actor_of(request), run.job)
    return redirect(run)


@require_POST
def continue_as_fork(request: HttpRequest, run_id: UUID) -> HttpResponse:
    run = Run.seen_by(actor_of(request), run_id)
    with refusal_as_message(request):
        return redirect(once(request, Run, lambda: continue_run(actor_of(request), run)))
    return redirect(run)


@require_POST
def answer(request: HttpRequest, run_id: UUID) -> HttpResponse:
    run = Run.seen_by(actor_of(request), run_id)
    given = {name: request.POST[name] for name in run.stored_settings if name in request.POST}
    try:
        answer_run(actor_of(request), run, given)
    except ValidationError as error:
        typed = [f"You wrote: {value}" for value in given.values() if value]
        messages.error(request, " ".join([error.messages[0], *typed]))
    return redirect(run)


@require_POST
def cap(request: HttpRequest, run_id: UUID) -> HttpResponse:
    run = Run.seen_by(actor_of(request), run_id)
    with refusal_as_message(request):
        cap_run(actor_of(request), run, caps_in(request.POST))
        advice = " Resume the run to go on." if run.job.can_resume else ""
        messages.success(request, f"The caps are changed.{advice}")
    return redirect(run)


@require_POST
def adjust(request: HttpRequest, run_id: UUID, fork: bool = False) -> HttpResponse:
    run = Run.seen_by(actor_of(request), run_id)
    values = {name: request.POST[name] for name in run.adjustable if name in request.POST}
    with refusal_as_message(request):
        if fork:
            access.require(actor_of(request), Ability.WORK, run.job.workspace_id)
            require_settled(run.print)
            point = request.POST.get("point", "")
            return redirect(once(request, Run, lambda: fork_run(actor_of(request), run, point, values)))
        adjust_run(actor_of(request), run, values)
        messages.success(request, "The change applies to the rounds that have yet to be asked.")
    return redirect(run)


def resume_as_posted(request: HttpRequest, job: Job) -> None:
    """Answers a small job's `resume_form`. The caller has checked that the actor may start such a job."""
    with refusal_as_message(request):
        resume_with_caps(actor_of(request), job, caps_to_resume(job, caps_in(request.POST)))


def looked_at(request: HttpRequest, jobs: Sequence[Job]) -> None:
    """They are no longer news if all have stopped, unless the page is behind another tab."""
    if not request.headers.get("Plenum-Hidden") and not any(job.active and not job.shelved for job in jobs):
        seen(actor_of(request), jobs)
