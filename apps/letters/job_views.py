"""The pages that start, follow and control a model's reading of letters."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of
from apps.accounts.errors import refusal_as_message, show_in_form
from apps.accounts.idempotency import once
from apps.bills.corrections import require_settled
from apps.journal.actions import CONTROLS, resume_with_caps
from apps.letters.forms import ReadingForm
from apps.letters.jobs import start_reading
from apps.letters.models import STATES, LetterJob
from apps.letters.views import bill_context
from apps.procedures.forms import caps_in, caps_to_resume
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
    if not opening and not (reading and reading.job.active):
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "letters/progress.html", context | {"reading": reading, "opening": opening})


@require_POST
def control(request: HttpRequest, bill_id: UUID, reading_id: UUID, verb: str) -> HttpResponse:
    bill = bill_context(request, bill_id, to_work=True)["bill"]
    reading = get_object_or_404(LetterJob.of(bill), pk=reading_id)
    with refusal_as_message(request):
        if verb == "resume":
            resume_with_caps(
                actor_of(request), reading.job, caps_to_resume(reading.job, caps_in(request.POST))
            )
        else:
            CONTROLS[verb](actor_of(request), reading.job)
    return redirect(reading)
