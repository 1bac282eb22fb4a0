from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from apps.accounts.models import User
from apps.experiments.ab.actions import cap_experiment, control_experiment
from apps.experiments.ab.progress import Progress
from apps.experiments.groups import GroupControls
from apps.experiments.models import Experiment
from apps.journal.actions import Caps
from apps.journal.models import AT_ITS_CAP, Job, Status


class ExperimentControls(GroupControls):
    """An experiment's controls. Its cap is on all its runs together, and it can also `rerun`."""

    route = "experiment"
    cap_name = "the cap on the whole"
    group: Experiment

    @cached_property
    def progress(self) -> Progress:
        return Progress(self.group)

    @property
    def jobs(self) -> Sequence[Job]:
        return self.progress.jobs

    @property
    def status(self) -> str:
        return self.progress.status

    @property
    def reason(self) -> str:
        return (
            f"Its runs together have reached its cap. {AT_ITS_CAP}" if self.capped else self.progress.reason
        )

    @property
    def capped(self) -> bool:
        return self.status == "capped"

    @property
    def caps(self) -> Caps:
        return Caps(self.group.max_cost, self.group.max_calls)

    @property
    def priced(self) -> bool:
        return all(job.priced for job in self.jobs)

    @property
    def offers(self) -> set[str]:
        unfinished, states = any(job.can_cancel for job in self.jobs), self.progress.states
        possible = {
            "pause": self.status == "running" and not self.group.paused,
            "resume": unfinished and (self.group.paused or bool(self.reason)),
            "cancel": unfinished,
            "cap": unfinished,
            "rerun": bool(states[Status.FAILED] or states[Status.CANCELLED]),
        }
        return {verb for verb, offered in possible.items() if offered}

    def reloaded(self) -> "ExperimentControls":
        return ExperimentControls(Experiment.objects.get(pk=self.group.pk))

    def _set_caps(self, actor: User, given: Mapping[str, Any]) -> None:
        cap_experiment(actor, self.group, given)

    def _do(self, actor: User, verb: str) -> None:
        control_experiment(actor, self.group, verb)
