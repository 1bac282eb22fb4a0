"""An ensemble as its page and the API show it, from the runs that have finished so far."""

from typing import Any

from apps.amendments.amendment import Amendment
from apps.experiments.models import Ensemble
from apps.experiments.recurrence import AmendedPlace, FinishedRun, places_of
from apps.experiments.verdicts import RunVerdict, tally, verdict_of
from apps.journal.models import Result
from apps.runs.models import Run
from apps.tables.cells import Rows


class Comparison:
    """An ensemble's runs by arm, with what the finished ones decided and the places that they amended."""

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
        self._verdicts = {
            run.pk: verdict_of(run) for runs in self.arms.values() for run in runs if run.pk in found
        }

    @property
    def runs(self) -> list[tuple[str, Run, RunVerdict | None]]:
        """Each run with its arm and, if it has finished, its verdict."""
        return [(arm, run, self._verdicts.get(run.pk)) for arm, runs in self.arms.items() for run in runs]

    @property
    def decisions(self) -> dict[str, dict[str, int]]:
        """By arm, how many of its finished runs reached each decision."""
        return {
            arm: tally(self._verdicts[run.pk] for run in runs if run.pk in self._verdicts)
            for arm, runs in self.arms.items()
        }

    @property
    def sent(self) -> int:
        return sum(job.sent for job in self.jobs)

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

    def table(self) -> Rows:
        """Every run, finished or not."""
        about = ["bill", "arm", "seed", "run", "status", "reason"]
        shares = ["motions_accepted", "amendments_accepted", "bill_accepted"]
        yield [*about, "decision", "finding", *shares, "failed_calls", "calls", "cost"]
        for arm, run, verdict in self.runs:
            job = run.job
            row: list[Any] = [run.title, arm, job.seed, str(job.pk), job.status, job.reason]
            if verdict:
                result = verdict.result
                row += [verdict.decision, verdict.finding, result.motions, result.amendments, result.bill]
            else:
                row += [None] * 5
            yield [*row, job.failed, job.sent, job.cost]

    def as_json(self) -> dict[str, Any]:
        return {
            "id": str(self.ensemble.pk),
            "bill": str(self.ensemble.print.bill_id),
            "runs": [
                {"id": str(run.pk), "arm": arm, "seed": run.job.seed, "status": run.job.status}
                for arm, run, _ in self.runs
            ],
            "decisions": self.decisions,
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
