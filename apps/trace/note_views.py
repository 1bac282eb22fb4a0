"""The pages on which staff read a job's impact notes, and correct one."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.idempotency import once
from apps.bills.corrections import require_settled
from apps.procedures.shared.impact.note import NOTE_EVENT, ImpactNote
from apps.runs.actions import caps_like, fork_with_note
from apps.runs.models import Run
from apps.trace.note_forms import NoteCorrection
from apps.trace.views import job_context

ON_A_PAGE = 50


def notes(request: HttpRequest, job_id: UUID) -> HttpResponse:
    context = job_context(request, job_id)
    job = context["job"]
    page = Paginator(job.events.filter(kind=NOTE_EVENT).order_by("seq"), ON_A_PAGE).get_page(
        request.GET.get("page")
    )
    may_work = access.can(actor_of(request), Ability.WORK, job.workspace_id)
    context |= {
        "page": page,
        "notes": [(event.seq, ImpactNote.model_validate(event.data)) for event in page],
        "may_correct": may_work and job.ended and isinstance(context["traced"], Run),
    }
    return render(request, "trace/notes.html", context)


def correct(request: HttpRequest, run_id: UUID, seq: int) -> HttpResponse:
    actor = actor_of(request)
    run = Run.seen_by(actor, run_id)
    access.require(actor, Ability.WORK, run.job.workspace_id)
    note = ImpactNote.model_validate(get_object_or_404(run.job.events, kind=NOTE_EVENT, seq=seq).data)
    correction = NoteCorrection(note, request.POST if request.method == "POST" else None)
    if correction.is_valid():
        try:
            require_settled(run.print)
            return redirect(once(request, Run, lambda: fork_with_note(actor, run, correction.corrected())))
        except ValidationError as error:
            show_in_form(correction.account, error)
    context = {"note": note, "correction": correction, "caps": caps_like(run)}
    return render(request, "trace/correct_note.html", job_context(request, run_id) | context)
