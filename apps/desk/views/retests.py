from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.idempotency import once
from apps.accuracy.card import AccuracyCard
from apps.bills.models import Bill
from apps.desk.forms import RetestForm
from apps.desk.models import Item, Package, Retest
from apps.desk.retesting import run_behind, start_retest
from apps.desk.views.common import about
from apps.journal.actions import CONTROLS
from apps.procedures.start_review import StartReview
from apps.runs.results import assurance
from apps.runs.views import resume_as_posted


def review(request: HttpRequest, item_id: UUID | None = None, package_id: UUID | None = None) -> HttpResponse:
    actor = actor_of(request)
    subject = Item.seen_by(actor, item_id) if item_id else Package.seen_by(actor, package_id)
    context = about(request, subject.bill, working=True) | {"subject": subject}
    form = context["form"] = RetestForm(request.POST, subject.bill, run_behind(subject))
    if form.is_valid():
        try:
            plan = form.plan(subject)
            assured = assurance(subject.bill, AccuracyCard([plan.spec]))
            shown = StartReview(request, plan.shown, assured["cautions"])
            if shown.agreed:
                return redirect(once(request, Retest, lambda: start_retest(actor, plan)))
            context |= {"plan": plan, "review": shown, "forecast": plan.forecast, **assured}
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "review/retest.html", context)


def progress(request: HttpRequest, retest_id: UUID) -> HttpResponse:
    retest = _seen(request, retest_id)
    return render(request, "review/retest_progress.html", {"retest": retest, "job": retest.job})


@require_POST
def control(request: HttpRequest, retest_id: UUID, verb: str) -> HttpResponse:
    actor, retest = actor_of(request), _seen(request, retest_id)
    access.require(actor, Ability.WORK, retest.job.workspace_id)
    if verb == "resume":
        resume_as_posted(request, retest.job)
        return redirect(retest)
    try:
        CONTROLS[verb](actor, retest.job)
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect(retest)


def _seen(request: HttpRequest, retest_id: UUID) -> Retest:
    return get_object_or_404(Retest, pk=retest_id, print__bill__in=Bill.visible_to(actor_of(request)))
