import datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from rest_framework import serializers

from apps.accounts.idempotency import once
from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, texts, valid
from apps.experiments.ab import actions
from apps.experiments.ab.controls import ExperimentControls
from apps.experiments.ab.forms import DesignForm
from apps.experiments.ab.plan import ExperimentPlan, plan_experiment
from apps.experiments.ab.progress import Progress, ProgressCell
from apps.experiments.ab.snapshot import ArmSnapshot
from apps.experiments.ab.views import experiment_context
from apps.experiments.api import ResultsFile, SeriesEstimateSerializer
from apps.experiments.downloads import results_file
from apps.experiments.models import Experiment
from apps.jobs.api import Controlled
from apps.procedures.api import estimate_json
from apps.runs.api import ChoicesSerializer, bill_to_work_on, run_request_in
from apps.runs.results import SIMULATED


class ExperimentSerializer(Shape):
    """An experiment's design and caps."""

    id = Typed(UUID)
    workspace = Typed(str, "workspace.slug")
    name = Typed(str)
    arms = Typed(list[ArmSnapshot], help_text="The baseline comes first.")
    repeats = Typed(int)
    max_cost = Typed(float | None)
    max_calls = Typed(int | None)
    extended = Typed(bool, help_text="It went on after its results could be seen.")
    created = Typed(datetime.datetime)


class EffectSerializer(Shape):
    """How one arm differs from the baseline on one measure."""

    arm = Typed(str, "arm.name")
    measure = Typed(str, "measure.key")
    verdict = Typed(str)
    difference = Typed(float, "effect.mean", help_text="From the baseline.")
    low = Typed(float, "effect.low")
    high = Typed(float, "effect.high")
    pairs = Typed(int, "effect.pairs")
    p = Typed(float, "effect.p", help_text="For these bills, after Holm's correction.")
    general_p = Typed(float | None, "effect.general_p", help_text="For bills like them.")


class FindingsSerializer(ExperimentSerializer):
    """An experiment with its state and, once it has ended, its effects."""

    status = Typed(str, help_text="running, paused, capped, measuring, finished or cancelled")
    states = Typed(dict[str, int], help_text="How many runs are in each.")
    notices = Typed(list[str])
    effects = EffectSerializer(many=True, allow_null=True, help_text="Null while it could go on.")

    def to_representation(self, instance: Experiment) -> dict[str, Any]:
        found = experiment_context(instance)
        progress, analysis = found["progress"], found.get("results")
        rows = analysis and [row for panel in analysis.panels for row in panel.rows]
        notices = [SIMULATED, *found["cautions"], *(analysis.problems if analysis else ())]
        if analysis and analysis.no_comparison:
            notices.append(". ".join(analysis.no_comparison))
        return {
            **ExperimentSerializer(instance).data,
            "status": progress.status,
            "states": progress.states,
            "notices": notices,
            "effects": analysis and EffectSerializer(rows, many=True).data,
        }


class ObservationSerializer(Shape):
    """One run of an experiment, and its place in the design."""

    run = Typed(UUID, "observation.run_id")
    print = Typed(UUID, "observation.run.print_id")
    arm = Typed(int, "observation.arm", help_text="Its place in `arms`, from 0.")
    repeat = Typed(int, "observation.repeat")
    state = Typed(str)


class ExperimentEstimateSerializer(SeriesEstimateSerializer):
    """The estimate for an experiment, and whether it could find anything."""

    problem = Typed(str, help_text="Why it could find nothing. Empty if it could.")
    enough_repeats = Typed(int | None, help_text="The fewest that could. Null with nothing to measure.")


Design = body(
    "Design",
    DesignForm,
    optional=False,
    bills=serializers.ListField(child=serializers.UUIDField(), min_length=1, help_text="Of one workspace."),
    arms=texts(required=False, help_text="Short names, from the catalogue."),
    **ChoicesSerializer().get_fields(),
)


class ExperimentViewSet(Controlled[Experiment], Listed[Experiment]):
    """Arms compared with a baseline. It is visible to those who may see every bill in it."""

    queryset = Experiment.objects.none()
    serializer_class, detail_class = ExperimentSerializer, FindingsSerializer
    lookup_url_kwarg = "experiment_id"
    filterset_class = filters.by(
        workspace=filters.text("workspace__slug"), q=filters.words("name"), **filters.dates("created")
    )

    def visible(self) -> QuerySet[Experiment]:
        return Experiment.visible_to(self.actor).select_related("workspace")

    @endpoint("post", takes=Design, status=201, paid=True)
    def create(self) -> Experiment:
        """The settings are the baseline's, and their caps are the whole experiment's."""
        plan = self._plan()
        return once(self.request, Experiment, lambda: actions.start_experiment(self.actor, plan))

    @endpoint("post", ExperimentEstimateSerializer, takes=Design, detail=False)
    def estimate(self) -> dict[str, Any]:
        """It starts nothing."""
        plan = self._plan()
        size = {"runs": plan.size, "enough_repeats": plan.size_check.enough_repeats}
        return estimate_json(
            plan.forecast, plan.choices.specs.values(), **size, problem=plan.size_check.problem
        )

    @endpoint("get", ObservationSerializer, many=True)
    def runs(self) -> list[ProgressCell]:
        return Progress(self.row).cells

    @endpoint("get", "*/*", takes=ResultsFile)
    def file(self) -> HttpResponse:
        """A row for each run, or the report, once it has ended and been measured."""
        return results_file(self.actor, experiment_context(self.row), self.given["kind"])

    @endpoint("post", paid=True)
    def rerun(self) -> None:
        """Starts anew the runs that failed or were cancelled."""

        def start() -> Experiment:
            self.controls().apply(self.actor, "rerun", {})
            return self.row

        once(self.request, Experiment, start)

    def controls(self) -> ExperimentControls:
        return ExperimentControls(self.row)

    def _plan(self) -> ExperimentPlan:
        workspace = bill_to_work_on(self, self.given["bills"][0]).workspace
        design = valid(DesignForm(self.actor, workspace, self.given))
        (bills, arms), given = design.chosen(), design.cleaned_data
        return plan_experiment(
            bills, run_request_in(self), arms, given["repeats"], noise=given["noise"], name=given["name"]
        )
