"""Draws the part of a run's page that changes. Those who watch one run share each drawing."""

import secrets
import threading
import time
from typing import Any, NamedTuple, cast

from django.core.cache import caches
from django.http import Http404, HttpRequest
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from apps.journal.actions import caps_of
from apps.journal.models import Status
from apps.procedures.shared.impact.note import NOTE_EVENT
from apps.runs.models import Run

LEAST_REST = 0.5  # seconds for which a drawing is reused
REST_FOR_WORK = 16  # or this many times as long as it took to draw, if that is longer
CSRF_PLACEHOLDER = secrets.token_hex(16)  # stands for each watcher's own token, and no text can guess it
_locks = [threading.Lock() for _ in range(64)]


class LiveFragment(NamedTuple):
    """The changing part of a run's page as HTML, which several watchers can share."""

    seq: int  # of the last event that it shows
    html: str

    def shown_to(self, request: HttpRequest) -> SafeString:
        return SafeString(self.html.replace(CSRF_PLACEHOLDER, get_token(request)))


def _draw(request: HttpRequest, run: Run, context: dict[str, Any]) -> LiveFragment:
    job = run.job
    # Up to the job's own count, so that the socket goes on from exactly what the page shows.
    events = (
        job.events.filter(seq__lte=job.last_seq).exclude(kind__in=["progress", NOTE_EVENT]).order_by("seq")
    )
    try:
        kinds_and_data = events.values_list("kind", "data").iterator()
        live = run.procedure.live(kinds_and_data, context["part"], run.outcome if job.ended else None)
    except LookupError:
        raise Http404 from None
    return LiveFragment(
        job.last_seq,
        render_to_string("runs/live.html", {**context, **live, "csrf_token": CSRF_PLACEHOLDER}, request),
    )


def recent(request: HttpRequest, run: Run, context: dict[str, Any]) -> LiveFragment:
    """For a running run, a drawing that may lag by a moment, so that a crowd costs no more than one."""
    if run.job.status != Status.RUNNING or run.job.pausing:
        return _draw(request, run, context)
    # Whoever changes a cap or a setting must see that at once.
    shown = (context["part"], context["may_control"], caps_of(run.job), run.job.adjustments)
    key = f"{run.pk}/{hash(repr(shown))}"
    fresh_until, drawing = caches["process"].get(key, (0, None))
    lock = _locks[hash(key) % len(_locks)]
    # One watcher draws anew. The others wait only if there is nothing to show meanwhile.
    if time.monotonic() > fresh_until and lock.acquire(blocking=drawing is None):
        try:
            fresh_until, drawing = caches["process"].get(key, (0, None))
            if time.monotonic() > fresh_until:
                began = time.thread_time()
                drawing = _draw(request, run, context)
                rest = max(LEAST_REST, REST_FOR_WORK * (time.thread_time() - began))
                caches["process"].set(key, (time.monotonic() + rest, drawing), 2 * rest + 1)
        finally:
            lock.release()
    return cast(LiveFragment, drawing)
