"""The pages that review, start and follow a re-test."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from apps.accounts.access import actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.idempotency import once
from apps.accuracy.card import AccuracyCard
from apps.desk.forms import RetestForm
from apps.desk.models import Item, Package, Retest
from apps.desk.retesting import RetestPlan, Selection, run_behind, start_retest
from apps.desk.views.common import bill_context
from apps.procedures.start_review import StartReview
from apps.runs.results import assurance


def review(request: HttpRequest, item_id: UUID | None = None, package_id: UUID | None = None) -> HttpResponse:
    actor = actor_of(request)
    subject = Item.seen_by(actor, item_id) if item_id else Package.seen_by(actor, package_id)
    return review_page(request, subject, RetestPlan, "desk/retest.html")


def review_page(
    request: HttpRequest, subject: Item | Package | Selection, kind: type[RetestPlan], template: str
) -> HttpResponse:
    """Shows a test's panel and cost, and starts it once they are agreed."""
    actor = actor_of(request)
    context = bill_context(request, subject.bill, working=True)
    form = RetestForm(request.POST, subject.bill, run_behind(subject))
    context |= {"subject": subject, "form": form}
    if form.is_valid():
        try:
            plan = form.plan(subject, kind)
            assured = assurance(subject.bill, AccuracyCard([plan.spec]))
            start_review = StartReview(request, plan.shown, assured["cautions"])
            if start_review.agreed:
                return redirect(once(request, Retest, lambda: start_retest(actor, plan)))
            context |= {"plan": plan, "review": start_review, "forecast": plan.forecast, **assured}
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, template, context)


def progress(request: HttpRequest, retest_id: UUID) -> HttpResponse:
    retest = Retest.seen_by(actor_of(request), retest_id)
    return render(request, "desk/retest_progress.html", {"retest": retest, "job": retest.job})
