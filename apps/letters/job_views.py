"""The pages that start and follow a model's reading of letters."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from apps.accounts.access import actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.idempotency import once
from apps.bills.corrections import require_settled
from apps.jobs.views import is_watched
from apps.letters.forms import ReadingForm
from apps.letters.jobs import start_reading
from apps.letters.models import STATES, LetterJob
from apps.letters.views import bill_context
from apps.procedures.start_review import StartReview


def review(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    context = bill_context(request, bill_id, to_work=True)
    if "start" in request.POST and (started := LetterJob.under_way(context["bill"])):
        return redirect(started)  # the button was pressed twice
    form = ReadingForm(context["bill"], request.POST)
    if form.is_valid():
        try:
            plan = form.plan()
            require_settled(plan.print)
            shown = StartReview(request, plan.shown)
            if shown.agreed:
                return redirect(once(request, LetterJob, lambda: start_reading(actor_of(request), plan)))
            context |= {"plan": plan, "review": shown, "forecast": plan.forecast}
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "letters/review.html", context | {"form": form})


def progress(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    """The overview polls this while there is work, and is drawn again when that stops."""
    context = bill_context(request, bill_id)
    bill = context["bill"]
    reading = LetterJob.of(bill).first()
    opening = bill.letters.filter(STATES["opening"]).count()
    # Not behind another tab, where drawing it again would count as having seen the news.
    if is_watched(request) and not opening and not (reading and reading.job.active):
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "letters/progress.html", context | {"reading": reading, "opening": opening})
