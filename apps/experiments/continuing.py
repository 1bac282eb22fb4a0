"""A run that goes on as a fork keeps its place in its ensemble or its experiment."""

from typing import Any

from apps.experiments.models import EnsembleRun, Observation
from apps.journal.actions import shelve_job
from apps.runs.models import Run


def take_the_place_of(run: Run, fork: Run, **_: Any) -> None:
    EnsembleRun.objects.filter(run=run).update(run=fork)
    if old := Observation.objects.filter(run=run).first():
        shelve_job(fork.job, run.job.take)  # until the experiment gives it a share of its cap
        Observation.objects.filter(pk=old.pk).update(replaced=True)  # its cost still counts
        old.experiment.observations.create(run=fork, arm=old.arm, repeat=old.repeat, reruns=old.reruns)
