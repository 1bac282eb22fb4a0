from typing import Any
from uuid import UUID

from django import forms
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from apps.accounts import access, audit
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.accuracy.card import AccuracyCard
from apps.debate_quality import actions
from apps.debate_quality.measures import DETAIL, EMBEDDED, OUTCOMES, QUALITY, QualityMeasure, turns_of
from apps.debate_quality.models import QualityMeasurement, Transcript, said_in
from apps.debate_quality.transcripts import EXPECTED, LARGEST_TRANSCRIPT, MOST_TURNS
from apps.journal.models import Status
from apps.runs.models import Run
from apps.runs.results import cautions

LISTED_RUNS = 1_000


class TranscriptForm(forms.Form):
    """The form for uploading a debate among people."""

    file = forms.FileField(
        label="The transcript",
        help_text=f"CSV, Excel or JSON Lines with {EXPECTED}, or a .txt file in which each turn starts like "
        f"“Chair: Order.” Up to {LARGEST_TRANSCRIPT // 2**20} MB and {MOST_TURNS:,} turns.",
        error_messages={"required": "Choose a file.", "empty": "This file is empty."},
    )
    name = forms.CharField(label="Name (optional)", required=False, max_length=150)


def new_transcript(request: HttpRequest, slug: str) -> HttpResponse:
    workspace = access.workspace_for(actor_of(request), slug)
    access.require(actor_of(request), Ability.WORK, workspace.pk)
    form = TranscriptForm(request.POST, request.FILES) if request.method == "POST" else TranscriptForm()
    if form.is_valid():
        try:
            return redirect(actions.import_transcript(actor_of(request), workspace, **form.cleaned_data))
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "debate_quality/transcript.html", {"workspace": workspace, "form": form})


@require_POST
def delete_transcript(request: HttpRequest, transcript_id: UUID) -> HttpResponse:
    transcript = get_object_or_404(Transcript.visible_to(actor_of(request)), pk=transcript_id)
    actions.delete_transcript(actor_of(request), transcript)
    return redirect("experiments", transcript.workspace.slug)


@require_POST
def measure_again(request: HttpRequest, slug: str) -> HttpResponse:
    workspace = access.workspace_for(actor_of(request), slug)
    actions.measure_again(actor_of(request), workspace)
    back = request.POST.get("next", "")
    return redirect(
        back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else workspace
    )


def compare(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    workspace = access.workspace_for(actor, slug)
    access.require(actor, Ability.READ, workspace.pk)
    runs = Run.visible_to(actor).filter(job__workspace=workspace, job__status=Status.FINISHED)
    transcripts = workspace.transcripts.all()
    asked = [request.GET.get(name, "") for name in ("one", "other")]
    try:
        shown = [
            runs.filter(pk=each).first() or get_object_or_404(transcripts, pk=each)
            for each in map(UUID, filter(None, asked))
        ]
    except ValueError:
        raise Http404 from None
    shown_runs = [each for each in shown if isinstance(each, Run)]
    for run in shown_runs:
        audit.opened(actor, run.print.bill_id, workspace.pk)
    sides: list[dict[str, Any]] = [
        {
            "debate": each,
            "real": isinstance(each, Transcript),
            "turns": turns_of(said_in(each)),
            "measured": actions.measurement_of(each),
        }
        for each in shown
    ]
    listed_runs = runs.select_related("observation__experiment").defer("stored_house")[:LISTED_RUNS]
    models = {side["measured"].embedded_by for side in sides} - {""}
    context = {
        "cautions": cautions(None, AccuracyCard.of(*(run.job for run in shown_runs))),
        "workspace": workspace,
        "sides": sides,
        "rows": _measure_rows([side["measured"] for side in sides], models_differ=len(models) > 1),
        "models_differ": len(models) > 1,
        "waiting": not all(side["measured"].taken for side in sides),
        "pickers": zip(("one", "other"), asked, strict=True),
        "transcripts": transcripts.defer("said"),
        "runs": list(dict.fromkeys([*shown_runs, *listed_runs])),
        "may_work": access.can(actor, Ability.WORK, workspace.pk),
    }
    return render(request, "debate_quality/compare.html", context)


def _measure_rows(
    measurements: list[QualityMeasurement], models_differ: bool
) -> list[tuple[QualityMeasure, list[str]]]:
    """Each measure that applies to either debate, with its value for each."""
    rows = []
    for measure in (*QUALITY, *DETAIL, *OUTCOMES):
        if models_differ and measure.key in EMBEDDED:
            continue
        values = [each.values.get(measure.key) for each in measurements]
        if any(value is not None for value in values):
            rows.append((measure, [measure.shown(value) for value in values]))
    return rows
