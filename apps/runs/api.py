"""The API for runs and their events."""

import datetime
from dataclasses import fields
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import mixins, serializers

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.idempotency import once
from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, Resource, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body
from apps.amendments.amendment import Amendment
from apps.bills.models import Bill
from apps.jobs.api import Controlled
from apps.journal.actions import seen
from apps.journal.models import Event, Status
from apps.procedures.api import EstimateSerializer, NewSettings, estimate_json, job_filters
from apps.procedures.interface import Coverage
from apps.procedures.registry import PROCEDURES
from apps.runs.actions import adjust_run, answer_run, fork_run, start_run
from apps.runs.continuing import continue_run
from apps.runs.models import Run
from apps.runs.plan import RunPlan, RunRequest, choose, plan_run
from apps.runs.results import result_json, summary_json


class RunSerializer(Shape):
    """A run: its choices, its status and what it has used."""

    id = Typed(UUID)
    bill = Typed(UUID)
    procedure = Typed(str)
    preset = Typed(str)
    place = Typed(str, help_text="Where the bill would be law, if that is known.")
    pool = Typed(str)
    models = Typed(dict[str, str], help_text="By tier.")
    trial_model = Typed(bool)
    settings = Typed(dict[str, Any])
    adjustments = Typed(dict[str, Any], help_text="Settings changed since the start.")
    forked_from = Typed(UUID | None)
    seed = Typed(int)
    status = Typed(Status)
    pausing = Typed(bool)
    reason = Typed(str)
    waiting_for = Typed(str | None, help_text="The setting that it has paused for.")
    can_continue = Typed(bool, help_text="Its prompts have changed or do not fit, and a fork can go on.")
    calls = Typed(dict[str, int], help_text="`answered`, and `failed` for refusals and unusable replies.")
    usage = Typed(dict[str, float | None], help_text="Calls sent, tokens, and `cost` in US dollars.")
    caps = Typed(dict[str, float | None])
    note = Typed(str)
    created = Typed(datetime.datetime)

    def to_representation(self, instance: Run) -> dict[str, Any]:
        return summary_json(instance)


class ResultSerializer(RunSerializer):
    """A run with its result. Each procedure adds keys, such as `rounds`, `ballots`, `theses` or `votes`."""

    doubts = Typed(list[str], help_text="Those about the reading of its print that nobody has settled.")
    coverage = Typed(Coverage | None)
    amendments = Typed(list[Amendment])
    notices = Typed(list[str], help_text="What a reader of the result must be told.")
    accuracy = Typed(list[dict[str, Any]])

    def to_representation(self, instance: Run) -> dict[str, Any]:
        return result_json(instance)


class RunEstimateSerializer(EstimateSerializer):
    """What a run would cost and send."""

    sent = Typed(str, help_text="What the model will be shown.")
    elsewhere = Typed(str, help_text="What goes to anyone else.")


def _name_field(longest: int, about: str) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, max_length=longest, help_text=about)


class ChoicesSerializer(Shape):
    """The choices for a run. Whatever is left out takes its default."""

    procedure = _name_field(50, "A preset's short name, from the catalogue.")
    pool = _name_field(50, "A pool's short name.")
    model = _name_field(250, "A model's short name, or PROVIDER:ID.")
    strong_model = _name_field(250, "For summaries, checks and drafting.")
    settings = serializers.DictField(default=dict)
    seed = serializers.IntegerField(default=None, allow_null=True)


class OrderSerializer(ChoicesSerializer):
    """A request to run a procedure on a bill. Whatever is left out takes its default."""

    bill = serializers.UUIDField()


Fork = body(
    "Fork",
    settings=serializers.DictField(default=dict),
    point=serializers.CharField(default="", help_text="Such as s4/round2."),
)


def run_request_in(view: Resource[Any]) -> RunRequest:
    names = [each.name for each in fields(RunRequest)]
    return RunRequest(**{name: view.given[name] for name in names if name in view.given})


def bill_to_work_on(view: Resource[Any], bill_id: UUID) -> Bill:
    bill = Bill.seen_by(view.actor, bill_id)
    access.require(view.actor, Ability.WORK, bill.workspace_id)
    return bill


class Runs(Resource[Run]):
    """The base for routes under one of the runs that the user may see."""

    queryset = Run.objects.none()
    lookup_url_kwarg = "run_id"
    workspace_at = "job.workspace_id"

    def visible(self) -> QuerySet[Run]:
        return Run.visible_to(self.actor) if self.detail else Run.listed(Bill.visible_to(self.actor))


class RunViewSet(Runs, Controlled[Run], Listed[Run]):
    """A procedure applied to a print. The newest come first."""

    serializer_class = RunSerializer
    filterset_class = job_filters(
        workspace=filters.text("job__workspace__slug"),
        bill=filters.uuid("print__bill"),
        procedure=filters.one_of("procedure_name", PROCEDURES),
        preset=filters.text("preset_slug"),
        ensemble=filters.uuid("cell__ensemble"),
        started_by=filters.text("job__started_by__username"),
    )

    @endpoint("post", takes=OrderSerializer, status=201, paid=True)
    def create(self) -> Run:
        """Starts a run."""
        plan = self._plan()
        return once(self.request, Run, lambda: start_run(self.actor, plan))

    @endpoint("post", RunEstimateSerializer, takes=OrderSerializer, detail=False)
    def estimate(self) -> dict[str, Any]:
        """What the same request to start a run would send, and where. It starts nothing."""
        plan = self._plan()
        told = {"sent": plan.estimate.sent, "elsewhere": plan.estimate.elsewhere}
        return estimate_json(plan.forecast, plan.choices.specs.values(), **told)

    @endpoint("get", ResultSerializer)
    def result(self) -> Run:
        """Until the run has finished, it has no coverage and no amendments."""
        seen(self.actor, [self.row.job])
        return self.row

    @endpoint("post", takes=NewSettings)
    def adjust(self) -> None:
        """Changes a setting, such as `lambda`, for the rounds to come."""
        adjust_run(self.actor, self.row, self.given["settings"])

    @endpoint("post", takes=NewSettings)
    def answer(self) -> None:
        """Gives the setting that `waiting_for` names, and goes on."""
        answer_run(self.actor, self.row, self.given["settings"])

    @endpoint("post", RunSerializer, takes=Fork, status=201, paid=True)
    def fork(self) -> Run:
        """Starts a new run from a point in this one, with other settings."""
        point, settings = self.given["point"], self.given["settings"]
        return once(self.request, Run, lambda: fork_run(self.actor, self.row, point, settings))

    @endpoint("post", RunSerializer, status=201, paid=True, path="continue")
    def continue_as_fork(self) -> Run:
        """Where `can_continue` is true: ends this run, and starts one that reuses each call that matches."""
        return once(self.request, Run, lambda: continue_run(self.actor, self.row))

    def _plan(self) -> RunPlan:
        bill = bill_to_work_on(self, self.given["bill"])
        return plan_run(bill, choose(bill.workspace, run_request_in(self)))


class EventSerializer(Shape):
    """One thing that happened in a run."""

    seq = Typed(int)
    kind = Typed(str)
    data = Typed(dict[str, Any])  # type: ignore[assignment]


class EventViewSet(mixins.ListModelMixin, Resource[Event]):
    """A run's events in order, as its socket sends them."""

    queryset = Event.objects.none()
    serializer_class = EventSerializer
    filterset_class = filters.by(after=filters.number("seq", "gt"), kind=filters.text("kind"))

    def visible(self) -> QuerySet[Event]:
        return Run.seen_by(self.actor, self.kwargs["run_id"]).job.events.order_by("seq")
