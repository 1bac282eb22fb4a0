import json
from typing import Any
from uuid import UUID

from django.core.exceptions import BadRequest, ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.idempotency import once
from apps.accounts.models import User
from apps.accuracy.card import AccuracyCard
from apps.desk.models import Retest
from apps.jobs.views import looked_at
from apps.journal.models import Call
from apps.letters.models import LetterJob
from apps.llm.catalogue import destination
from apps.procedures.shared.rating import two_step
from apps.runs.models import Run
from apps.runs.results import cautions
from apps.trace import tree
from apps.trace.follow_ups import ask_afterwards, can_be_asked, forecast, spec_of
from apps.trace.forms import FollowUpForm, SearchForm
from apps.trace.models import FollowUp
from apps.trace.reply_fields import fields_of

ON_A_PAGE = 100


def calls(request: HttpRequest, job_id: UUID) -> HttpResponse:
    context = job_context(request, job_id)
    form = SearchForm(request.GET)
    if not form.is_valid():
        raise BadRequest
    job = context["job"]
    prefix = form.cleaned_data["under"]
    words = form.cleaned_data["q"]
    if words:
        found = tree.containing(tree.under(job, prefix), words).values_list("pk", "key")
        rows = [tree.Branch(key, key, calls=1, own=pk) for pk, key in found]
    else:
        rows = tree.branches(job, prefix)
    page = Paginator(rows, ON_A_PAGE).get_page(request.GET.get("page"))
    shown = job.calls.defer("system", "shared", "task").in_bulk([each.own for each in page if each.own])
    context |= {"page": page, "shown": shown, "under": prefix, "q": words, "above": tree.ancestors(prefix)}
    sections = context["traced"].print.sections.filter(key__in=[branch.name for branch in page])
    context["labels"] = {section.key: section.label for section in sections.defer("content", "text")}
    return render(request, "trace/calls.html", context)


def call(request: HttpRequest, job_id: UUID, call_key: str) -> HttpResponse:
    """With its second asking, if the first reply could not be used."""
    context = job_context(request, job_id)
    key = call_key.removesuffix("/repair")
    job = context["job"]
    askings = [get_object_or_404(job.calls, key=key), *job.calls.filter(key=f"{key}/repair")]
    last = askings[-1]
    context |= {"above": tree.ancestors(key), "persona": context["members"].get(last.speaker)}
    if working := _working_of(last):
        context |= {"call": last, "working": working, "result": json.loads(last.reply)}
        return render(request, "trace/rating.html", context)
    if last.tool:
        return render(request, "trace/tool.html", {**context, "call": last})
    form = FollowUpForm(request.POST) if request.method == "POST" else FollowUpForm()
    if form.is_valid():
        try:
            question = form.cleaned_data["question"]
            once(request, FollowUp, lambda: ask_afterwards(actor_of(request), last, question))
            return redirect(f"{request.path}#afterwards")
        except ValidationError as error:
            show_in_form(form, error)
    follow_ups = last.follow_ups.select_related("job__started_by")
    looked_at(request, [each.job for each in follow_ups])
    may_ask = can_be_asked(last) and access.can(actor_of(request), Ability.WORK, job.workspace_id)
    context |= {
        "key": key,
        "askings": askings,
        "last": last,
        "fields": fields_of(last),
        "steps": [each for each in tree.branches(job, f"{key}/") if each.name != "repair" and each.own],
        "follow_ups": follow_ups,
        "waiting": any(each.job.active for each in follow_ups),
        "form": form if may_ask else None,
        "destination": destination(spec_of(last)),
        "cap": forecast(last).caps.max_cost,
    }
    return render(request, "trace/call.html", context)


def traced(actor: User, job_id: UUID) -> Run | LetterJob | Retest:
    """The run, reading of letters or re-test with this id. It is visible exactly when its bill is."""
    run = Run.visible_to(actor).filter(pk=job_id).first()
    return run or LetterJob.visible_to(actor).filter(pk=job_id).first() or Retest.seen_by(actor, job_id)


def job_context(request: HttpRequest, job_id: UUID) -> dict[str, Any]:
    subject = traced(actor_of(request), job_id)
    bill = subject.print.bill
    return {
        "traced": subject,
        "job": subject.job,
        "bill": bill,
        "workspace": bill.workspace,
        "cautions": cautions(bill, AccuracyCard.of(subject.job)),
        "members": {member.id: member for member in subject.members()},
    }


def _working_of(call: Call) -> dict[str, Any] | None:
    """How code made a rating in two steps. None for any other call."""
    if call.tool != two_step.TOOL or call.problem:
        return None
    working: dict[str, Any] = json.loads(call.task)
    for note in working["notes"].values():
        if isinstance(note, list):  # stored without its share, so it is shown as stored
            return None
        for group in note["groups"]:
            group["asked_under"] = group["asked under"]  # a template cannot read a key with a space
    return working
