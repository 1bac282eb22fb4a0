from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.idempotency import once
from apps.accuracy.card import AccuracyCard
from apps.bills.corrections import require_settled
from apps.experiments import group_views
from apps.experiments.ab import actions
from apps.experiments.ab.controls import ExperimentControls
from apps.experiments.ab.forms import DesignForm
from apps.experiments.ab.plan import plan_experiment
from apps.experiments.models import Experiment
from apps.jobs.views import apply_as_posted
from apps.procedures.forms import described
from apps.procedures.registry import PROCEDURES
from apps.procedures.start_review import StartReview
from apps.runs.forms import ChoiceForm, SettingsForm, settings_posted
from apps.runs.results import assurance


def experiments(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    workspace = access.workspace_for(actor, slug)
    access.require(actor, Ability.READ, workspace.pk)
    context = {
        "workspace": workspace,
        "experiments": Experiment.visible_to(actor).filter(workspace=workspace).select_related("started_by"),
        "transcripts": workspace.transcripts.defer("said"),
        "may_work": access.can(actor, Ability.WORK, workspace.pk),
    }
    return render(request, "experiments/experiments.html", context)


def new(request: HttpRequest, slug: str) -> HttpResponse:
    """Shows what would be sent where, and starts exactly that."""
    actor = actor_of(request)
    workspace = access.workspace_for(actor, slug)
    access.require(actor, Ability.WORK, workspace.pk)
    design = DesignForm(actor, workspace, _with_enough_repeats(request.POST) or None)
    chosen = ChoiceForm(workspace, request.POST or None)
    # The shipped arms reform a chamber, so a preset that seats one is the default.
    for preset_slug, preset in chosen.presets.items():
        if PROCEDURES[preset.procedure].settings_type().chamber_slug:
            chosen.initial["procedure"] = preset_slug
            break
    context: dict[str, Any] = {"workspace": workspace, "design": design, "chosen": chosen}
    if design.is_valid() and chosen.is_valid():
        form = context["form"] = SettingsForm(chosen, request.POST)
        if form.is_valid():
            bills, arms = design.chosen()
            given = design.cleaned_data
            order = form.run_request()
            try:
                plan = plan_experiment(
                    bills, order, arms, given["repeats"], noise=given["noise"], name=given["name"]
                )
                for of_one_bill in plan.plans:
                    require_settled(of_one_bill[0].print)
                assured = assurance(None, AccuracyCard(plan.choices.specs.values()))
                shown = StartReview(request, plan.shown, order.seed, assured["cautions"])
                if shown.agreed:
                    return redirect(once(request, Experiment, lambda: actions.start_experiment(actor, plan)))
                context |= {"plan": plan, "review": shown, **assured}
                context["settings"] = described(plan.choices.settings)
            except ValidationError as error:
                show_in_form(form if form.has_field_for(error) else design, error)
    else:
        context["carried"] = settings_posted(request.POST, design, chosen)
    return render(request, "experiments/new.html", context)


def _with_enough_repeats(posted: QueryDict) -> QueryDict:
    """The design as it stands once the button that offers more repeats is obeyed."""
    if "enough_repeats" not in posted:
        return posted
    changed = posted.copy()
    changed["repeats"] = str(posted["enough_repeats"])
    return changed


def watch(request: HttpRequest, experiment_id: UUID) -> HttpResponse:
    return group_views.show(request, experiment_context(Experiment.seen_by(actor_of(request), experiment_id)))


@require_POST
def control(request: HttpRequest, experiment_id: UUID, verb: str) -> HttpResponse:
    experiment = Experiment.seen_by(actor_of(request), experiment_id)
    return apply_as_posted(request, ExperimentControls(experiment), verb, experiment.get_absolute_url())


def export(request: HttpRequest, experiment_id: UUID, kind: str) -> HttpResponse:
    experiment = Experiment.seen_by(actor_of(request), experiment_id)
    return group_views.download(request, experiment_context(experiment), kind)


def experiment_context(experiment: Experiment) -> dict[str, Any]:
    from apps.experiments.ab.analysis import Analysis  # numpy is slow to load

    controls = ExperimentControls(experiment)
    progress = controls.progress
    baseline = next((cell.observation.run for cell in progress.cells if not cell.observation.arm), None)
    if baseline is None:
        raise Http404
    context = {
        "experiment": experiment,
        "title": experiment.name,
        "workspace": experiment.workspace,
        "controls": controls,
        "progress": progress,
        "baseline": baseline,
        "settings": described(baseline.settings),
        **assurance(None, AccuracyCard.of(*progress.jobs)),
    }
    if progress.ready:
        context["results"] = Analysis(progress)
    return context
