from functools import partial
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from apps.accounts.access import actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.idempotency import once
from apps.accuracy.card import AccuracyCard
from apps.jobs.views import looked_at
from apps.llm.catalogue import destination
from apps.personas.actions import require_curator
from apps.personas.models import Persona, Pool
from apps.pool_building.auditions import prompt_of, start_audition
from apps.pool_building.forms import AuditionForm, CastingForm, DraftForm
from apps.pool_building.models import Audition, Casting, PoolJob
from apps.pool_building.stakeholders import decide, forecast, start_casting
from apps.procedures.start_review import StartReview
from apps.runs.results import assurance


def new_audition(request: HttpRequest, persona_id: int) -> HttpResponse:
    actor, persona = actor_of(request), get_object_or_404(Persona, pk=persona_id)
    pool = Pool.seen_by(actor, persona.pool_id)
    form = AuditionForm(actor, pool, request.POST or None)
    review = StartReview(request, persona.name, persona.description, form.models, form.specs)
    context: dict[str, Any] = {"pool": pool, "persona": persona, "form": form, "review": review}
    if form.is_valid():
        try:
            text = form.cleaned_data["text"]
            if review.agreed:
                start = partial(start_audition, actor, form.workspace, persona, text, form.spec)
                return redirect(once(request, Audition, start))
            context["prompt"] = prompt_of(persona, text, form.spec)
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "pool_building/new_audition.html", context)


def audition(request: HttpRequest, audition_id: UUID) -> HttpResponse:
    found = Audition.seen_by(actor_of(request), audition_id)
    context = _job_context(request, found) | {"audition": found, "calls": found.job.calls.order_by("pk")}
    return render(request, "pool_building/audition.html", context)


def new_casting(request: HttpRequest, pool_id: int) -> HttpResponse:
    actor = actor_of(request)
    pool = Pool.seen_by(actor, pool_id)
    require_curator(actor, pool.workspace_id)
    form = CastingForm(actor, pool, request.POST or None)
    earlier = Casting.visible_to(actor).filter(pool=pool)
    context: dict[str, Any] = {"pool": pool, "form": form, "earlier": earlier}
    if form.is_valid():
        try:
            planned, spec = form.casting(), form.spec
            expected = forecast(planned, spec)
            text = [planned.print_id, planned.title, planned.text]
            review = StartReview(request, text, planned.wanted, spec, expected)
            if review.agreed:
                return redirect(
                    once(request, Casting, lambda: start_casting(actor, form.workspace, planned, spec))
                )
            context |= {
                "review": review,
                "forecast": expected,
                "destinations": {spec.name: destination(spec)},
            }
            context["choices"] = {"concurrency": spec.concurrency, "specs": {"cheap": spec}}
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "pool_building/new_casting.html", context)


def casting(request: HttpRequest, casting_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    found = Casting.seen_by(actor, casting_id)
    result = found.job.result_data
    drafts = []
    for number, draft in enumerate(result["drafts"] if result else ()):
        posted = request.POST.get("number") == str(number)
        form = DraftForm(request.POST if posted else None, initial=draft, prefix=str(number))
        approving = "approve" in request.POST
        if posted and (not approving or form.is_valid()):
            try:
                decide(actor, found, number, Persona(**form.cleaned_data) if approving else None)
                return redirect(f"{found.get_absolute_url()}#draft-{number}")
            except ValidationError as error:
                show_in_form(form, error)
        drafts.append((draft, form, found.decisions.get(str(number))))
    context = _job_context(request, found) | {"casting": found, "result": result, "drafts": drafts}
    return render(request, "pool_building/casting.html", context)


def _job_context(request: HttpRequest, pool_job: PoolJob) -> dict[str, Any]:
    looked_at(request, [pool_job.job])
    return {"pool": pool_job.pool, "job": pool_job.job, **assurance(None, AccuracyCard.of(pool_job.job))}
