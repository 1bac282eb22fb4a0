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
from apps.experiments import group_views
from apps.experiments.actions import start_ensemble
from apps.experiments.comparison import Comparison
from apps.experiments.controls import EnsembleControls
from apps.experiments.forms import VariationForm
from apps.experiments.models import Ensemble
from apps.experiments.plan import plan_ensemble
from apps.jobs.views import apply_as_posted
from apps.procedures.forms import described
from apps.procedures.start_review import StartReview
from apps.runs.forms import ChoiceForm, SettingsForm
from apps.runs.results import assurance
from apps.runs.start_views import choose_again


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
    return group_views.show(request, ensemble_context(Ensemble.seen_by(actor_of(request), ensemble_id)))


@require_POST
def control(request: HttpRequest, ensemble_id: UUID, verb: str) -> HttpResponse:
    ensemble = Ensemble.seen_by(actor_of(request), ensemble_id)
    return apply_as_posted(request, EnsembleControls(ensemble), verb, ensemble.get_absolute_url())


def export(request: HttpRequest, ensemble_id: UUID, kind: str) -> HttpResponse:
    ensemble = Ensemble.seen_by(actor_of(request), ensemble_id)
    return group_views.download(request, ensemble_context(ensemble), kind)


def ensemble_context(ensemble: Ensemble) -> dict[str, Any]:
    bill, controls = ensemble.print.bill, EnsembleControls(ensemble)
    running = controls.status == "running"  # read first, or a run that ends meanwhile would never be shown
    comparison = Comparison(ensemble)
    context = {
        "ensemble": ensemble,
        "title": ensemble.print.title,
        "bill": bill,
        "workspace": bill.workspace,
        "controls": controls,
        "comparison": comparison,
        **assurance(bill, AccuracyCard.of(*comparison.jobs)),
    }
    if comparison.finished and not running:
        context["results"] = comparison
    return context
