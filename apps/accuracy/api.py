import datetime
import secrets
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from apps.accounts import access
from apps.accounts.idempotency import once
from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, files, row_id, valid
from apps.accuracy.actions import start_measurement
from apps.accuracy.forms import MeasureForm, SurveyForm, VotesForm
from apps.accuracy.models import Benchmark, Measurement
from apps.accuracy.plan import MeasurementPlan
from apps.jobs.api import Controlled
from apps.journal.models import Status
from apps.llm.catalogue import spec_of
from apps.llm.credentials import credentials_of, missing_key
from apps.llm.models import ModelProfile
from apps.procedures.api import EstimateSerializer, estimate_json, job_filters


class MeasurementSerializer(Shape):
    """A check adds `passed`, `measures` and `intervals`. A backtest adds `benchmark` and its scores."""

    id = Typed(UUID)
    model = Typed(str)
    status = Typed(Status)
    reason = Typed(str)
    seed = Typed(int)
    date = Typed(datetime.date)
    older_prompts = Typed(bool)
    calls = Typed(int)
    cost = Typed(float | None)

    def to_representation(self, instance: Measurement) -> dict[str, Any]:
        return instance.as_json()


class BenchmarkSerializer(Shape):
    """A survey or a set of recorded votes that models are tested against."""

    slug = Typed(str)
    name = Typed(str)
    kind = Typed(str)
    source = Typed(str)  # type: ignore[assignment]
    summary = Typed(str)
    notes = Typed(list[str])


NewMeasurement = body(
    "NewMeasurement",
    MeasureForm,
    profile=row_id(),
    benchmark=serializers.SlugField(required=False, help_text="Without one, it is a fitness check."),
    chamber=serializers.SlugField(required=False, help_text="The one that cast a benchmark's votes."),
    max_cost=serializers.FloatField(required=False),
    max_calls=serializers.IntegerField(required=False),
)


class MeasurementViewSet(Controlled[Measurement], Listed[Measurement]):
    """Fitness checks and backtests. Anyone can read one that a result cites; the rest is for site admins."""

    queryset = Measurement.objects.none()
    serializer_class = MeasurementSerializer
    lookup_url_kwarg = "measurement_id"
    filterset_class = job_filters(benchmark=filters.text("benchmark__slug"))

    def visible(self) -> QuerySet[Measurement]:
        if not self.detail:
            self.authorise()
        return Measurement.listed()

    def authorise(self) -> None:
        access.require_site_admin(self.actor)

    @endpoint("post", takes=NewMeasurement, status=201, paid=True)
    def create(self) -> Measurement:
        """`profile` is a model's `id` in the catalogue."""
        plan = self._plan()
        return once(self.request, Measurement, lambda: start_measurement(self.actor, plan))

    @endpoint("post", EstimateSerializer, takes=NewMeasurement, detail=False)
    def estimate(self) -> dict[str, Any]:
        """It starts nothing."""
        plan = self._plan()
        return estimate_json(plan.forecast, [plan.spec])

    def _plan(self) -> MeasurementPlan:
        given = self.given
        profile = get_object_or_404(ModelProfile, pk=given["profile"])
        if not credentials_of(profile).suffice_for(profile.provider):
            raise ValidationError({"profile": missing_key(profile.provider)})
        benchmark = get_object_or_404(Benchmark, slug=given["benchmark"]) if "benchmark" in given else None
        form = MeasureForm(spec_of(profile), benchmark, {"seed": secrets.randbelow(10**6)} | given)
        plan = valid(form).plan()
        # The form has no such field for a model with no price, and a cap must not be dropped.
        plan.caps._replace(max_cost=given.get("max_cost")).check([plan.spec])
        return plan


class BenchmarkViewSet(Listed[Benchmark]):
    """What real people answered. For site admins."""

    queryset = Benchmark.objects.none()
    serializer_class = BenchmarkSerializer
    lookup_field, lookup_url_kwarg, lookup_value_converter = "slug", "benchmark_slug", "slug"

    def visible(self) -> QuerySet[Benchmark]:
        self.authorise()
        return Benchmark.objects.defer("stored")

    def authorise(self) -> None:
        access.require_site_admin(self.actor)

    @endpoint(
        "post",
        BenchmarkSerializer,
        takes=body("Survey", SurveyForm),
        status=201,
        detail=False,
        path="import/survey",
    )
    def survey(self) -> Benchmark:
        """Imports questions, and respondents with their answers."""
        return valid(SurveyForm(self.given, self.given)).save(self.actor)  # type: ignore[arg-type]

    @endpoint(
        "post",
        BenchmarkSerializer,
        takes=body("Votes", VotesForm, tables=files()),
        status=201,
        detail=False,
        path="import/votes",
    )
    def votes(self) -> Benchmark:
        """Imports recorded votes."""
        return valid(VotesForm(self.given, self.given)).save(self.actor)  # type: ignore[arg-type]
