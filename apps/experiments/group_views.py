"""The views that an ensemble and an experiment share. Each passes the context of its page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from apps.accounts.access import actor_of
from apps.accounts.errors import refusal_as_message
from apps.experiments.downloads import results_file
from apps.jobs.views import looked_at


def show(request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
    controls = context["controls"]
    if not any(job.active and not job.shelved for job in controls.jobs):  # it is news only as a whole
        looked_at(request, controls.jobs)
    return render(request, f"experiments/{controls.noun}.html", context)


def download(request: HttpRequest, context: dict[str, Any], kind: str) -> HttpResponse:
    with refusal_as_message(request):
        return results_file(actor_of(request), context, kind)
    return redirect(context["controls"].group)
