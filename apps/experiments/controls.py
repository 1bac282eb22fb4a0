from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from django.template.defaultfilters import pluralize

from apps.accounts.models import User
from apps.experiments.actions import cap_ensemble, control_ensemble
from apps.experiments.groups import GroupControls
from apps.experiments.models import Ensemble
from apps.journal.actions import Caps
from apps.journal.models import Job, Status


class EnsembleControls(GroupControls):
    """An ensemble's controls. Its cap is on each run."""

    route = "ensemble"
    cap_name = "the cap on each run"
    group: Ensemble

    @cached_property
    def jobs(self) -> Sequence[Job]:
        return list(Job.objects.filter(run__cell__ensemble=self.group).order_by("run__cell"))

    @property
    def status(self) -> str:
        if any(job.active for job in self.jobs):
            return "running"
        if self.capped:
            return "capped"
        statuses = {job.status for job in self.jobs}
        for status in (Status.PAUSED, Status.CANCELLED, Status.FINISHED):
            if status in statuses:
                return status.value
        return "failed"

    @property
    def reason(self) -> str:
        reasons = Counter(job.reason for job in self.jobs if job.status == Status.PAUSED)
        return " ".join(
            f"{count} {pluralize(count, 'run has,runs have')} paused: “{reason}”"
            for reason, count in reasons.items()
        )

    @property
    def capped(self) -> bool:
        return any(job.capped for job in self.jobs)

    @property
    def caps(self) -> Caps:
        """The highest of those that have not ended, since arms may begin with different ones."""
        jobs = [job for job in self.jobs if job.can_cancel]
        return Caps(
            max((job.max_cost for job in jobs if job.max_cost), default=None),
            max((job.max_calls for job in jobs if job.max_calls), default=None),
        )

    @property
    def priced(self) -> bool:
        return any(job.priced for job in self.jobs if job.can_cancel)

    @property
    def offers(self) -> set[str]:
        unfinished = any(job.can_cancel for job in self.jobs)
        possible = {
            "pause": any(job.can_pause for job in self.jobs),
            "resume": any(job.status == Status.PAUSED for job in self.jobs),
            "cancel": unfinished,
            "cap": unfinished,
        }
        return {verb for verb, offered in possible.items() if offered}

    def reloaded(self) -> "EnsembleControls":
        return EnsembleControls(self.group)

    def _set_caps(self, actor: User, given: Mapping[str, Any]) -> None:
        cap_ensemble(actor, self.group, given)

    def _do(self, actor: User, verb: str) -> None:
        control_ensemble(actor, self.group, verb)
