from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import refusal_as_message, show_in_form
from apps.accounts.idempotency import once
from apps.accuracy.card import AccuracyCard
from apps.bills.models import Bill
from apps.journal.actions import CONTROLS, caps_of, resume_with_caps, seen
from apps.journal.models import Job
from apps.procedures.forms import CapsForm, caps_in, caps_to_resume, described
from apps.procedures.start_review import StartReview
from apps.runs import live_fragment
from apps.runs.actions import adjust_run, answer_run, cap_run, fork_run, start_run
from apps.runs.continuing import continue_run
from apps.runs.forms import ChoiceForm, SettingsForm, settings_posted
from apps.runs.models import Run
from apps.runs.plan import choose, plan_run
from apps.runs.results import assurance
from apps.runs.run_again import choices_like, settings_like


def review(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    """Shows what would be sent where, and starts exactly that. A brief is posted, to keep it out of logs."""
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    access.require(actor, Ability.WORK, bill.workspace_id)
    like = _run_to_follow(request, bill)
    if request.method == "GET" and "procedure" not in request.GET:
        chosen = ChoiceForm(bill.workspace)
        if like:
            chosen.initial.update(choices_like(like, chosen))
        return choose_again(request, bill, chosen, like)
    chosen = ChoiceForm(bill.workspace, request.POST or request.GET)
    if not chosen.is_valid():
        return choose_again(request, bill, chosen, like)
    form = SettingsForm(chosen, settings_like(like, chosen) if like else request.POST)
    context: dict[str, Any] = {"bill": bill, "workspace": bill.workspace, "chosen": chosen, "form": form}
    if form.is_valid():
        try:
            run_request = form.run_request()
            plan = plan_run(bill, choose(bill.workspace, run_request))
            assured = assurance(bill, AccuracyCard(plan.choices.specs.values()))
            start_review = StartReview(request, plan.shown, run_request.seed, assured["cautions"])
            if start_review.agreed:
                return redirect(once(request, Run, lambda: start_run(actor, plan)))
            context |= {
                "plan": plan,
                "review": start_review,
                "settings": described(plan.choices.settings),
                **assured,
            }
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "runs/review.html", context)


def choose_again(
    request: HttpRequest, bill: Bill, chosen: ChoiceForm, like: Run | None = None
) -> HttpResponse:
    """Asks for the three choices, and keeps any settings that were posted with ones no longer on offer."""
    context = {"bill": bill, "workspace": bill.workspace, "chosen": chosen, "like": like}
    return render(request, "runs/choose.html", context | {"carried": settings_posted(request.POST, chosen)})


def _run_to_follow(request: HttpRequest, bill: Bill) -> Run | None:
    """The address names the run whose brief is to be used again, and never holds the brief."""
    if request.method != "GET" or "like" not in request.GET:
        return None
    try:
        run_id = UUID(request.GET["like"])
    except ValueError:
        raise Http404 from None
    return get_object_or_404(Run.visible_to(actor_of(request)), pk=run_id, print__bill=bill)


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
