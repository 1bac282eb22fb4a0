import datetime
from typing import Any
from uuid import UUID

from django.db.models import Prefetch, QuerySet
from django.http import HttpResponse
from rest_framework import serializers

from apps.accounts.idempotency import once
from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body
from apps.experiments.actions import start_ensemble
from apps.experiments.comparison import Comparison
from apps.experiments.controls import EnsembleControls
from apps.experiments.downloads import results_file
from apps.experiments.forms import USUAL_REPEATS
from apps.experiments.models import Ensemble, EnsembleRun
from apps.experiments.plan import MOST_RUNS, EnsemblePlan, plan_ensemble
from apps.experiments.views import ensemble_context
from apps.jobs.api import Controlled
from apps.journal.models import Status
from apps.procedures.api import EstimateSerializer, estimate_json
from apps.runs.api import OrderSerializer, bill_to_work_on, run_request_in

ResultsFile = body("Results", kind=serializers.ChoiceField(["csv", "pdf"], default="csv"))


class CellSerializer(Shape):
    """One run of an ensemble."""

    id = Typed(UUID, "run_id")
    arm = Typed(str)
    seed = Typed(int, "run.job.seed")
    status = Typed(Status, "run.job.status")


class EnsembleSerializer(Shape):
    """An ensemble and its runs."""

    id = Typed(UUID)
    bill = Typed(UUID, "print.bill_id")
    runs = CellSerializer(source="cells", many=True)
    created = Typed(datetime.datetime)


class ComparisonSerializer(EnsembleSerializer):
    """An ensemble with the places that its finished runs amended."""

    status = Typed(str, help_text="running, paused, capped, finished, failed or cancelled")
    reason = Typed(str, help_text="Why any of its runs have paused.")
    finished = Typed(int)
    decisions = Typed(dict[str, dict[str, int]], help_text="By arm, how many finished runs decided each way.")
    cost = Typed(float | None)
    places = Typed(list[dict[str, Any]], help_text="Each has a `citation`, a `finding` and its `changes`.")

    def to_representation(self, instance: Ensemble) -> dict[str, Any]:
        controls = EnsembleControls(instance)
        state = {"status": controls.status, "reason": controls.reason}
        return {**EnsembleSerializer(instance).data, **state, **Comparison(instance).as_json()}


class EnsembleOrderSerializer(OrderSerializer):
    """A run's choices, with what to vary and how often to repeat each combination."""

    repeats = serializers.IntegerField(default=USUAL_REPEATS, min_value=1, max_value=MOST_RUNS)
    vary = serializers.DictField(
        default=dict,
        child=serializers.ListField(min_length=1, max_length=MOST_RUNS),
        help_text="The values to try for `pool`, `model` or any setting.",
    )


class SeriesEstimateSerializer(EstimateSerializer):
    """The estimate for all the runs together."""

    runs = Typed(int)


class EnsembleViewSet(Controlled[Ensemble], Listed[Ensemble]):
    """Many runs on one print. One alone comes with the places that its runs amended."""

    queryset = Ensemble.objects.none()
    serializer_class, detail_class = EnsembleSerializer, ComparisonSerializer
    lookup_url_kwarg = "ensemble_id"
    filterset_class = filters.by(
        workspace=filters.text("print__bill__workspace__slug"),
        bill=filters.uuid("print__bill"),
        **filters.dates("created"),
    )

    def visible(self) -> QuerySet[Ensemble]:
        cells = Prefetch("cells", EnsembleRun.objects.select_related("run__job"))
        return Ensemble.visible_to(self.actor).prefetch_related(cells)

    @endpoint("post", takes=EnsembleOrderSerializer, status=201, paid=True)
    def create(self) -> Ensemble:
        """Starts every combination, `repeats` times."""
        plan = self._plan()
        started = once(self.request, Ensemble, lambda: start_ensemble(self.actor, plan))
        return self.visible().get(pk=started.pk)

    @endpoint("post", SeriesEstimateSerializer, takes=EnsembleOrderSerializer, detail=False)
    def estimate(self) -> dict[str, Any]:
        """It starts nothing."""
        plan = self._plan()
        return estimate_json(plan.forecast, plan.specs, runs=plan.size)

    @endpoint("get", "*/*", takes=ResultsFile)
    def file(self) -> HttpResponse:
        """A row for each run, or the report, once no run is under way."""
        return results_file(self.actor, ensemble_context(self.row), self.given["kind"])

    def controls(self) -> EnsembleControls:
        return EnsembleControls(self.row)

    def _plan(self) -> EnsemblePlan:
        bill = bill_to_work_on(self, self.given["bill"])
        return plan_ensemble(bill, run_request_in(self), self.given["repeats"], self.given["vary"])
