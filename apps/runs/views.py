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
from apps.jobs.views import looked_at
from apps.procedures.forms import described
from apps.runs import live_fragment
from apps.runs.actions import adjust_run, answer_run, fork_run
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
    drawn = live_fragment.recent(request, run, context)
    if request.headers.get("HX-Request"):
        return HttpResponse(drawn.shown_to(request), headers={"Plenum-Seq": drawn.seq})
    context |= {
        "live": drawn.shown_to(request),
        "seq": drawn.seq,
        **assurance(bill, AccuracyCard.of(job)),
        "settings": described(run.current_settings),
    }
    return render(request, "runs/run.html", context)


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
