from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.idempotency import once
from apps.accuracy.card import AccuracyCard
from apps.bills.corrections import require_settled
from apps.bills.models import Bill
from apps.experiments.actions import control_ensemble, start_ensemble
from apps.experiments.comparison import Comparison
from apps.experiments.forms import VariationForm
from apps.experiments.models import Ensemble
from apps.experiments.plan import plan_ensemble
from apps.procedures.forms import described
from apps.procedures.start_review import StartReview
from apps.runs.forms import ChoiceForm, SettingsForm
from apps.runs.results import assurance
from apps.runs.start_views import choose_again
from apps.runs.views import looked_at


def review(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    """Takes over a run's reviewed settings, and asks what to vary."""
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    access.require(actor, Ability.WORK, bill.workspace_id)
    if request.method != "POST":
        return redirect("review", bill.pk)
    chosen = ChoiceForm(bill.workspace, request.POST)
    if not chosen.is_valid():
        return choose_again(request, bill, chosen)
    settings = SettingsForm(chosen, request.POST, bill)
    form = VariationForm(chosen, settings, request.POST)
    context: dict[str, Any] = {"bill": bill, "workspace": bill.workspace, "chosen": chosen}
    if settings.is_valid() and form.is_valid():
        try:
            order = settings.run_request()
            plan = plan_ensemble(bill, order, form.cleaned_data["repeats"], form.variation())
            require_settled(plan.arms[0].plan.print)
            assured = assurance(bill, AccuracyCard(plan.specs))
            shown = StartReview(request, plan.shown, order.seed, assured["cautions"])
            if shown.agreed:
                return redirect(once(request, Ensemble, lambda: start_ensemble(actor, plan)))
            context |= {"plan": plan, "review": shown, **assured}
            context["settings"] = described(plan.arms[0].plan.choices.settings)
        except ValidationError as error:
            show_in_form(settings if settings.has_field_for(error) else form, error)
    return render(request, "experiments/review.html", context | {"form": form, "settings_form": settings})


def watch(request: HttpRequest, ensemble_id: UUID) -> HttpResponse:
    ensemble = Ensemble.seen_by(actor_of(request), ensemble_id)
    bill, comparison = ensemble.print.bill, Comparison(ensemble)
    context = {
        "ensemble": ensemble,
        "bill": bill,
        "workspace": bill.workspace,
        "comparison": comparison,
        **assurance(bill, AccuracyCard.of(*comparison.jobs)),
        "may_control": access.can(actor_of(request), Ability.WORK, bill.workspace_id),
    }
    looked_at(request, comparison.jobs)
    return render(request, "experiments/ensemble.html", context)


@require_POST
def control(request: HttpRequest, ensemble_id: UUID, verb: str) -> HttpResponse:
    ensemble = Ensemble.seen_by(actor_of(request), ensemble_id)
    control_ensemble(actor_of(request), ensemble, verb)
    return redirect(ensemble)
