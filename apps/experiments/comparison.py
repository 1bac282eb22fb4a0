"""An ensemble as its page and the API show it, from the runs that have finished so far."""

from typing import Any

from apps.amendments.amendment import Amendment
from apps.experiments.models import Ensemble
from apps.experiments.recurrence import AmendedPlace, FinishedRun, places_of
from apps.journal.models import Result
from apps.runs.models import Run


class Comparison:
    """An ensemble's runs by arm, and the places that the finished ones amended."""

    def __init__(self, ensemble: Ensemble) -> None:
        self.ensemble = ensemble
        self.arms: dict[str, list[Run]] = {}
        for cell in ensemble.cells.select_related("run__job"):
            self.arms.setdefault(cell.arm, []).append(cell.run)
        self.jobs = [run.job for runs in self.arms.values() for run in runs]
        found = dict(Result.objects.filter(job__in=self.jobs).values_list("job_id", "data__amendments"))
        self.finished = {
            str(run.pk): FinishedRun(
                (run.job.seed, run.pool_id), [Amendment(**each) for each in found[run.pk]]
            )
            for runs in self.arms.values()
            for run in runs
            if run.pk in found
        }
        self.places = places_of(self.finished)

    @property
    def offers(self) -> dict[str, bool]:
        return {
            "resume": any(job.can_resume or job.can_continue_as_fork for job in self.jobs),
            "pause": any(job.can_pause for job in self.jobs),
            "cancel": any(job.can_cancel for job in self.jobs),
        }

    @property
    def active(self) -> bool:
        return any(job.active for job in self.jobs)

    @property
    def spent(self) -> float | None:
        return sum(job.spent for job in self.jobs) if all(job.priced for job in self.jobs) else None

    @property
    def rows(self) -> list[tuple[AmendedPlace, dict[str, tuple[int, int]]]]:
        """Each place with, for each arm, the runs that amended it and the runs that finished."""
        done = {arm: {str(run.pk) for run in runs} & set(self.finished) for arm, runs in self.arms.items()}
        return [
            (p, {arm: (len(p.runs & runs), len(runs)) for arm, runs in done.items()}) for p in self.places
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            "id": str(self.ensemble.pk),
            "bill": str(self.ensemble.print.bill_id),
            "runs": [
                {"id": str(run.pk), "arm": arm, "seed": run.job.seed, "status": run.job.status}
                for arm, runs in self.arms.items()
                for run in runs
            ],
            "finished": len(self.finished),
            "cost": self.spent,
            "places": [
                {
                    "citation": place.variants[0].amendment.citation,
                    "finding": place.finding,
                    "runs": len(place.runs),
                    "by_arm": {arm: count for arm, (count, _) in by_arm.items()},
                    "changes": [
                        {
                            **each.amendment.model_dump(include={"old_text", "new_text", "instruction"}),
                            "runs": sorted(each.runs),
                            "confirmed": each.confirmed,
                        }
                        for each in place.variants
                    ],
                }
                for place, by_arm in self.rows
            ],
        }
