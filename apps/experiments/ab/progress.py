"""An experiment's runs as a grid, and where the whole stands."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from apps.bills.models import Print
from apps.debate_quality.models import QualityMeasurement
from apps.experiments.ab import dispatch
from apps.experiments.models import Experiment, Observation
from apps.journal.models import Status


class ProgressCell(NamedTuple):
    """One run of an experiment, with its measures once they are taken."""

    observation: Observation
    measured: QualityMeasurement | None

    @property
    def state(self) -> str:
        job = self.observation.run.job
        return "waiting" if job.shelved else job.status


class Progress:
    """The state of an experiment and of each of its runs."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment, self.arms = experiment, experiment.arms
        rows = list(experiment.observations.select_related("run__job").defer("run__stored_house"))
        taken = QualityMeasurement.objects.filter(run__observation__experiment=experiment, taken=True)
        measured = {each.run_id: each for each in taken}
        self.jobs = [row.run.job for row in rows]
        self.cells = [ProgressCell(row, measured.get(row.run_id)) for row in rows if not row.replaced]
        self.replaced = [ProgressCell(row, None) for row in rows if row.replaced]
        self.reruns = len(self.replaced)
        self.prints = list(
            Print.objects.filter(pk__in={row.run.print_id for row in rows})
            .select_related("bill")
            .order_by("bill__title", "pk")
        )
        self.states = Counter(cell.state for cell in self.cells)

    @property
    def grid(self) -> list[tuple[Print, list[list[ProgressCell]]]]:
        """By bill, then arm, then repeat."""
        found: dict[object, list[list[ProgressCell]]] = {
            each.pk: [[] for _ in self.arms] for each in self.prints
        }
        for cell in self.cells:
            found[cell.observation.run.print_id][cell.observation.arm].append(cell)
        return [(each, found[each.pk]) for each in self.prints]

    @property
    def unmeasured(self) -> int:
        return sum(cell.state == Status.FINISHED and not cell.measured for cell in self.cells)

    @cached_property
    def status(self) -> str:
        if any(job.active and not job.shelved for job in self.jobs):
            return "running"
        if not any(job.can_cancel for job in self.jobs):
            if self.unmeasured or not self.experiment.settled:
                return "measuring"
            return "cancelled" if self.states[Status.CANCELLED] else "finished"
        if self.experiment.paused or self.reason:
            return "paused"
        if any(cap.empty for cap in dispatch.shared_caps(self.experiment, self.jobs)):
            return "capped"
        return "running"

    @property
    def reason(self) -> str:
        return next((job.reason for job in self.jobs if job.status == Status.PAUSED and not job.capped), "")

    @property
    def moving(self) -> bool:
        return self.status in ("running", "measuring") or bool(self.unmeasured)

    @property
    def ready(self) -> bool:
        """Not while it could go on, or it might be stopped at the moment when a result looked good."""
        return self.status in ("finished", "cancelled", "capped") and not self.unmeasured

    @property
    def spent(self) -> float:
        return sum(job.spent for job in self.jobs)

    @property
    def sent(self) -> int:
        return sum(job.sent for job in self.jobs)
