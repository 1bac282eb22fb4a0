"""Answers the buttons of `jobs/status.html`, and notes which jobs a page has shown."""

from collections.abc import Iterable
from urllib.parse import urldefrag
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of
from apps.accounts.errors import refusal_as_message
from apps.jobs.controls import Controls, JobControls
from apps.journal.actions import seen
from apps.journal.kinds import KINDS, JobRecord
from apps.journal.models import Job
from apps.procedures.forms import caps_in


@require_POST
def control(request: HttpRequest, job_id: UUID, verb: str) -> HttpResponse:
    kind = Job.objects.filter(pk=job_id).values_list("kind", flat=True).first()
    record: JobRecord | None = None
    if kind:
        record = KINDS[kind].record.visible_to(actor_of(request)).filter(pk=job_id).first()
    if record is None:
        raise Http404
    return apply_as_posted(request, JobControls(record.job), verb, record.get_absolute_url())


def apply_as_posted(request: HttpRequest, controls: Controls, verb: str, page: str) -> HttpResponse:
    """Does what the button said, and goes back to the page."""
    with refusal_as_message(request):
        controls.apply(actor_of(request), verb, caps_in(request.POST))
        if verb != "cap":
            return redirect(page)
        messages.success(request, "The cap is changed.")
    return redirect(urldefrag(page).url)  # to its top, where the message is


def is_watched(request: HttpRequest) -> bool:
    """A page that redraws itself behind another tab is not."""
    return not request.headers.get("Plenum-Hidden")


def looked_at(request: HttpRequest, jobs: Iterable[Job]) -> None:
    """Those that have stopped are no longer news."""
    if is_watched(request):
        seen(actor_of(request), jobs)
