"""What every kind of job has in the API: an estimate, a state and controls."""

import datetime
from collections.abc import Iterable
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Model
from rest_framework import serializers

from apps.accounts.rest import filters
from apps.accounts.rest.resources import Resource, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body
from apps.journal.actions import CONTROLS, cap_job, caps_of, resume_with_caps
from apps.journal.models import Job, Status
from apps.llm.catalogue import destination
from apps.llm.interface import ModelSpec
from apps.procedures.forecast import Forecast
from apps.procedures.forms import caps_to_resume, new_caps

M = TypeVar("M", bound=Model)
NewSettings = body("Settings", settings=serializers.DictField(default=dict))


class EstimateSerializer(Shape):
    """An estimate of the calls, time and money that some work would take."""

    calls = Typed(dict[str, int], help_text="`fewest` and `most`")
    duration = Typed(str)
    cost = Typed(dict[str, float] | None, help_text="`least` and `most`, in US dollars. Null with no price.")
    destinations = Typed(dict[str, str], help_text="Where text goes, by model.")


def estimate_json(forecast: Forecast, specs: Iterable[ModelSpec], **more: object) -> dict[str, Any]:
    return {**forecast.as_json(), "destinations": {spec.name: destination(spec) for spec in specs}, **more}


class JobSerializer(Shape):
    """The state of a job: how far it has come, what it has cost, and its caps."""

    id = Typed(UUID, "job.pk")
    status = Typed(Status, "job.status")
    reason = Typed(str, "job.reason")
    trial_model = Typed(bool, "job.trial")
    answered = Typed(int, "job.answered")
    failed = Typed(int, "job.failed", help_text="Refusals and unusable replies.")
    cost = serializers.SerializerMethodField(help_text="In US dollars. Null with no price.")
    caps = serializers.SerializerMethodField()
    created = Typed(datetime.datetime, "job.created")

    def get_caps(self, row: Any) -> dict[str, float | None]:
        return caps_of(row.job)._asdict()

    def get_cost(self, row: Any) -> float | None:
        job: Job = row.job
        return job.cost


def job_filters(**more: Any) -> Any:
    status = filters.one_of("job__status", Status.values)
    return filters.by(status=status, **filters.dates("job__created"), **more)


class Controlled(Resource[M]):
    """A job that can be paused, resumed and cancelled."""

    def control(self, verb: str) -> None:
        CONTROLS[verb](self.actor, self.row.job)  # type: ignore[attr-defined]

    @endpoint("post")
    def pause(self) -> None:
        """The calls in flight are stored first."""
        self.control("pause")

    @endpoint("post")
    def resume(self) -> None:
        """Goes on, and asks nothing twice."""
        self.control("resume")

    @endpoint("post")
    def cancel(self) -> None:
        """Stops it for good."""
        self.control("cancel")


class Capped(Controlled[M]):
    """A job that can be paused, resumed and cancelled, and whose caps can be changed."""

    def recap(self, values: dict[str, Any]) -> None:
        job = self.row.job  # type: ignore[attr-defined]
        cap_job(self.actor, job, new_caps(caps_of(job), values))

    @endpoint("post", takes=NewSettings)
    def cap(self) -> None:
        """Takes a new `max_cost` or `max_calls` in `settings`. Null lifts one."""
        self.recap(self.given["settings"])


class Resumable(Resource[M]):
    """A small job, whose one control is to resume it."""

    @endpoint("post", takes=NewSettings)
    def resume(self) -> None:
        """Goes on after a pause, under any new `max_cost` or `max_calls` in `settings`."""
        job = self.row.job  # type: ignore[attr-defined]
        resume_with_caps(self.actor, job, caps_to_resume(job, self.given["settings"]))
