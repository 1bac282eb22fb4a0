from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from apps.accounts.access import actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.receipts import once
from apps.accuracy.card import Card
from apps.bills.models import Bill
from apps.journal.actions import CONTROLS, NO_CAPS, cap_job
from apps.review.forms import RetestForm
from apps.review.models import Item, Package, Retest
from apps.review.retesting import run_behind, start_retest
from apps.review.views.common import about
from apps.runs.results import assurance


def review(request: HttpRequest, item_id: UUID | None = None, package_id: UUID | None = None) -> HttpResponse:
    actor = actor_of(request)
    subject = Item.seen_by(actor, item_id) if item_id else Package.seen_by(actor, package_id)
    context = about(request, subject.bill, working=True) | {"subject": subject}
    form = context["form"] = RetestForm(request.POST, subject.bill, run_behind(subject))
    if form.is_valid():
        try:
            plan = form.plan(subject)
            if "start" in request.POST:
                return redirect(once(request, Retest, lambda: start_retest(actor, plan)))
            context |= {
                "plan": plan,
                "forecast": plan.forecast(),
                **assurance(subject.bill, Card([plan.spec])),
            }
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "review/retest.html", context)


def progress(request: HttpRequest, retest_id: UUID) -> HttpResponse:
    retest = _seen(request, retest_id)
    if not retest.job.active:
        return HttpResponseClientRefresh()
    return render(request, "review/retest_progress.html", {"retest": retest, "job": retest.job})


@require_POST
def control(request: HttpRequest, retest_id: UUID, verb: str) -> HttpResponse:
    retest = _seen(request, retest_id)
    try:
        with transaction.atomic():
            if "uncapped" in request.POST:
                cap_job(actor_of(request), retest.job, NO_CAPS)
            CONTROLS[verb](actor_of(request), retest.job)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect(retest)


def _seen(request: HttpRequest, retest_id: UUID) -> Retest:
    return get_object_or_404(Retest, pk=retest_id, print__bill__in=Bill.visible_to(actor_of(request)))
