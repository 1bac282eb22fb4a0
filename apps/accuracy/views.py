from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from apps.accounts import access
from apps.accounts.access import actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.idempotency import once
from apps.accounts.models import User
from apps.accuracy.actions import start_measurement
from apps.accuracy.card import AccuracyCard, TrackRecord
from apps.accuracy.forms import MeasureForm, SurveyForm, VotesForm
from apps.accuracy.identity import subject_of
from apps.accuracy.models import Benchmark, Measurement
from apps.jobs.views import looked_at
from apps.llm.catalogue import destination, spec_of
from apps.llm.credentials import credentials_of, missing_key
from apps.llm.models import ModelProfile
from apps.procedures.start_review import StartReview

A_PAGE = 25


def _admin(request: HttpRequest) -> User:
    access.require_site_admin(actor := actor_of(request))
    return actor


def overview(request: HttpRequest) -> HttpResponse:
    _admin(request)
    context = {
        "profiles": [(each, TrackRecord(spec_of(each))) for each in ModelProfile.objects.filter(active=True)],
        "benchmarks": Benchmark.objects.defer("stored"),
        "page": Paginator(Measurement.listed(), A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "accuracy/overview.html", context)


def measure(request: HttpRequest, profile_id: int, benchmark_slug: str = "") -> HttpResponse:
    actor, profile = _admin(request), get_object_or_404(ModelProfile, pk=profile_id)
    spec = spec_of(profile)
    benchmark = get_object_or_404(Benchmark, slug=benchmark_slug) if benchmark_slug else None
    form = MeasureForm(spec, benchmark, request.POST or None)
    context: dict[str, Any] = {
        "profile": profile,
        "benchmark": benchmark,
        "form": form,
        "card": AccuracyCard([spec]),
    }
    context["benchmarks"] = Benchmark.objects.defer("stored")
    context["page"] = Measurement.listed().filter(subject=subject_of(spec))[:A_PAGE]
    if not credentials_of(profile).suffice_for(profile.provider):
        context["problem"] = missing_key(profile.provider)
    elif form.is_valid():
        try:
            plan = form.plan()
            shown = StartReview(request, plan.spec, plan.order, plan.seed, plan.estimate, plan.caps)
            if shown.agreed:
                return redirect(once(request, Measurement, lambda: start_measurement(actor, plan)))
            context |= {"plan": plan, "review": shown, "destinations": {spec.name: destination(spec)}}
            context["choices"] = {"concurrency": spec.concurrency, "specs": {"cheap": spec}}
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "accuracy/measure.html", context)


def measurement(request: HttpRequest, measurement_id: UUID) -> HttpResponse:
    """Open to all who are signed in, since any run may cite it. It has totals, and no respondent."""
    found = get_object_or_404(Measurement.listed(), pk=measurement_id)
    job = found.job
    stage = job.events.filter(kind="stage").order_by("seq").last()
    context = {
        "measurement": found,
        "job": job,
        "may_control": access.is_site_admin(actor_of(request)),
        "stage": stage.data.get("headline", "") if stage else "",
    }
    looked_at(request, [job])
    return render(request, "accuracy/measurement.html", context)


def calls(request: HttpRequest, measurement_id: UUID) -> HttpResponse:
    _admin(request)
    found = get_object_or_404(Measurement.listed(), pk=measurement_id)
    page = Paginator(found.job.calls.order_by("pk"), A_PAGE).get_page(request.GET.get("page"))
    return render(request, "accuracy/calls.html", {"measurement": found, "page": page})


def new_benchmark(request: HttpRequest, kind: str) -> HttpResponse:
    actor = _admin(request)
    form = (SurveyForm if kind == "survey" else VotesForm)(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            messages.success(request, f"Imported {form.save(actor).summary}.")
            return redirect("accuracy")
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "accuracy/new_benchmark.html", {"form": form, "kind": kind})
