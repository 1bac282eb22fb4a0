"""The four endpoints that control any job, ensemble or experiment."""

from typing import TypeVar

from django.db.models import Model

from apps.accounts.rest.resources import Resource, endpoint
from apps.jobs.controls import Controls, JobControls
from apps.procedures.api import NewSettings

M = TypeVar("M", bound=Model)


class Controlled(Resource[M]):
    """Work that can be paused, resumed and cancelled, and whose caps can be changed."""

    def controls(self) -> Controls:
        return JobControls(self.row.job)  # type: ignore[attr-defined]

    @endpoint("post")
    def pause(self) -> None:
        """The calls in flight are stored first."""
        self.controls().apply(self.actor, "pause", {})

    @endpoint("post", takes=NewSettings)
    def resume(self) -> None:
        """Goes on, under any new `max_cost` or `max_calls` in `settings`, and asks nothing twice."""
        self.controls().apply(self.actor, "resume", self.given["settings"])

    @endpoint("post")
    def cancel(self) -> None:
        """Stops it for good."""
        self.controls().apply(self.actor, "cancel", {})

    @endpoint("post", takes=NewSettings)
    def cap(self) -> None:
        """Takes a new `max_cost` or `max_calls` in `settings`. Null lifts one."""
        self.controls().apply(self.actor, "cap", self.given["settings"])
