from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.receipts import once
from apps.accuracy.card import Card
from apps.bills.models import Bill
from apps.experiments.actions import control_ensemble, start_ensemble
from apps.experiments.comparison import Comparison
from apps.experiments.forms import VariationForm
from apps.experiments.models import Ensemble
from apps.experiments.plan import plan_ensemble
from apps.runs.forms import ChoiceForm, SettingsForm
from apps.runs.results import assurance
from apps.runs.views import looked_at


def review(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    """Takes over a run's reviewed settings, and asks what to vary."""
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    access.require(actor, Ability.WORK, bill.workspace_id)
    chosen = ChoiceForm(bill.workspace, request.POST)
    if not chosen.is_valid() or not (settings := SettingsForm(chosen, request.POST)).is_valid():
        return redirect("review", bill.pk)
    form = VariationForm(chosen, request.POST)
    context: dict[str, Any] = {"bill": bill, "workspace": bill.workspace, "form": form}
    if form.is_valid():
        try:
            plan = plan_ensemble(bill, settings.order(), form.cleaned_data["repeats"], form.variation())
            if "start" in request.POST:
                return redirect(once(request, Ensemble, lambda: start_ensemble(actor, plan)))
            context |= {"plan": plan, **assurance(bill, Card(plan.specs))}
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "experiments/review.html", context | {"carried": [chosen, settings]})


def watch(request: HttpRequest, ensemble_id: UUID) -> HttpResponse:
    ensemble = Ensemble.seen_by(actor_of(request), ensemble_id)
    bill, comparison = ensemble.print.bill, Comparison(ensemble)
    context = {
        "ensemble": ensemble,
        "bill": bill,
        "workspace": bill.workspace,
        "comparison": comparison,
        **assurance(bill, Card.of(*comparison.jobs)),
        "may_control": access.can(actor_of(request), Ability.WORK, bill.workspace_id),
    }
    looked_at(request, comparison.jobs)
    return render(request, "experiments/ensemble.html", context)


@require_POST
def control(request: HttpRequest, ensemble_id: UUID, verb: str) -> HttpResponse:
    ensemble = Ensemble.seen_by(actor_of(request), ensemble_id)
    control_ensemble(actor_of(request), ensemble, verb)
    return redirect(ensemble)
