from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from apps.accounts import access, audit
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import refusal_as_message, show_in_form
from apps.accounts.idempotency import once
from apps.accounts.models import User
from apps.accuracy.card import AccuracyCard
from apps.bills.corrections import require_settled
from apps.experiments.ab import actions
from apps.experiments.ab.forms import DesignForm
from apps.experiments.ab.plan import plan_experiment
from apps.experiments.ab.progress import Progress
from apps.experiments.models import Experiment
from apps.journal.actions import Caps
from apps.procedures.forms import CapsForm, caps_in, described
from apps.procedures.registry import PROCEDURES
from apps.procedures.start_review import StartReview
from apps.render.pdf import PdfSource, RenderError, render_pdf
from apps.runs.forms import ChoiceForm, SettingsForm, settings_posted
from apps.runs.results import SIMULATED, assurance
from apps.runs.views import looked_at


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
    design = DesignForm(actor, workspace, request.POST or None)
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


def watch(request: HttpRequest, experiment_id: UUID) -> HttpResponse:
    context = experiment_context(Experiment.seen_by(actor_of(request), experiment_id))
    experiment, progress = context["experiment"], context["progress"]
    context["may_work"] = access.can(actor_of(request), Ability.WORK, experiment.workspace_id)
    context["caps"] = CapsForm(Caps(experiment.max_cost, experiment.max_calls), progress.jobs[0].priced)
    looked_at(request, progress.jobs)
    return render(request, "experiments/experiment.html", context)


@require_POST
def control(request: HttpRequest, experiment_id: UUID, verb: str) -> HttpResponse:
    experiment = Experiment.seen_by(actor_of(request), experiment_id)
    with refusal_as_message(request):
        if verb == "cap":
            actions.cap_experiment(actor_of(request), experiment, caps_in(request.POST))
        else:
            actions.control_experiment(actor_of(request), experiment, verb)
    return redirect(experiment)


def export(request: HttpRequest, experiment_id: UUID, kind: str) -> HttpResponse:
    experiment = Experiment.seen_by(actor_of(request), experiment_id)
    with refusal_as_message(request):
        return results_file(actor_of(request), experiment, kind)
    return redirect(experiment)


def results_file(actor: User, experiment: Experiment, kind: str) -> HttpResponse:
    from apps.tables.writing import csv_file  # slow to load

    context = experiment_context(experiment)
    if "analysis" not in context:
        raise ValidationError("An experiment can be exported once it has ended and been measured.")
    try:
        content = csv_file(context["analysis"].table()) if kind == "csv" else render_pdf(_report(context))
    except RenderError as error:
        raise ValidationError(str(error)) from error
    audit.record(actor, "download", experiment, experiment.workspace_id)
    headers = {
        "Content-Disposition": f'attachment; filename="plenum-experiment-{str(experiment.pk)[:8]}.{kind}"'
    }
    return HttpResponse(
        content, "text/csv; charset=utf-8" if kind == "csv" else "application/pdf", headers=headers
    )


def experiment_context(experiment: Experiment) -> dict[str, Any]:
    from apps.experiments.ab.analysis import Analysis  # numpy is slow to load

    progress = Progress(experiment)
    baseline = next((cell.observation.run for cell in progress.cells if not cell.observation.arm), None)
    if baseline is None:
        raise Http404
    context = {
        "experiment": experiment,
        "workspace": experiment.workspace,
        "progress": progress,
        "baseline": baseline,
    }
    context |= {
        "settings": described(baseline.settings),
        **assurance(None, AccuracyCard.of(*progress.jobs)),
        "simulated": SIMULATED,
    }
    if progress.ready:
        context["analysis"] = Analysis(progress)
    return context


def _report(context: dict[str, Any]) -> PdfSource:
    experiment = context["experiment"]
    footer = f"Experiment {str(experiment.pk)[:8]} · {SIMULATED}"
    if context["card"].trial:
        footer += " Trial model."
    return PdfSource(
        html=render_to_string("experiments/report.html", context | {"footer": footer, "printed": True}),
        css=render_to_string("exports/memo.css"),
        plain_css=render_to_string("exports/plain.css"),
        title=experiment.name,
        footer=footer,
    )
