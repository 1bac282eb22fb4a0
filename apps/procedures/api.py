"""What every kind of job has in the API: an estimate and a state."""

import datetime
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from rest_framework import serializers

from apps.accounts.rest import filters
from apps.accounts.rest.shapes import Shape, Typed, body
from apps.journal.actions import caps_of
from apps.journal.models import Job, Status
from apps.llm.catalogue import destination
from apps.llm.interface import ModelSpec
from apps.procedures.forecast import Forecast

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
