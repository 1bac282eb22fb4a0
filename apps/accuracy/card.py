"""What is known of the models behind a result. It goes wherever the result does."""

import functools
import hashlib
import json
from collections.abc import Iterable
from typing import Any

from apps.accuracy.identity import subject_of
from apps.accuracy.models import Measurement
from apps.journal.models import Job, Status
from apps.llm.interface import ModelSpec
from apps.render.figures import percent


class TrackRecord:
    """One model's latest check, and its latest backtest on each benchmark."""

    def __init__(self, spec: ModelSpec) -> None:
        self.name = spec.name
        self.trial = spec.trial
        ended = Status.FINISHED, Status.FAILED
        done = list(Measurement.listed().filter(subject=subject_of(spec), job__status__in=ended))
        checks = [each for each in done if each.fitness]
        self.check = _deciding_check(checks) if checks else None
        self.fitness = self.check.fitness if self.check else None
        # Or a check could be repeated until it passed by luck.
        self.failed_before = sum(each.failed for each in checks if each != self.check)
        self.backtests = list({each.benchmark_id: each for each in done[::-1] if each.benchmark}.values())

    @property
    def failed(self) -> bool:
        return bool(self.check and self.check.failed)

    @property
    def verdict(self) -> str:
        if not self.check:
            return "not checked"
        verb = "failed" if self.failed else "passed"
        kind = "short fitness check" if self.check.order["short"] else "fitness check"
        return f"{verb} the {kind}{_if_outdated(self.check)}"

    @property
    def line(self) -> str:
        return f"{self.name}: {self.in_brief}."

    @property
    def in_brief(self) -> str:
        """Short enough for a memo's first page."""
        sign = self.fitness.shares["sign"].value if self.fitness else None
        parts = [self.verdict if sign is None else f"{self.verdict} ({percent(sign)} right signs)"]
        if self.failed_before and not self.failed:
            parts.append(f"failed {self.failed_before} before")
        parts += map(_in_brief, self.backtests[-2:])
        if len(self.backtests) > 2:
            parts.append(f"{len(self.backtests) - 2} more backtests")
        if not self.backtests:
            parts.append("no backtest")
        return "; ".join(parts)

    def as_json(self) -> dict[str, Any]:
        return {
            "model": self.name,
            "verdict": self.verdict,
            "check": self.check and self.check.as_json(),
            "earlier_failed_checks": self.failed_before,
            "backtests": [each.as_json() for each in self.backtests],
        }


def _deciding_check(checks: list[Measurement]) -> Measurement:
    """The check that counts: the latest, unless it is a short pass and these prompts had a full one."""
    latest = checks[0]
    full = (
        each for each in checks if not each.order["short"] and each.data["prompts"] == latest.data["prompts"]
    )
    return latest if latest.failed else next(full, latest)


def _if_outdated(measurement: Measurement) -> str:
    return " with older prompts" if measurement.outdated else ""


def _in_brief(each: Measurement) -> str:
    if (found := each.backtest) is None:
        return f"no answer could be scored on {each.benchmark}"
    of = f"{found.accuracy.of:,}"
    if found.accuracy.of < found.asked:
        of += f" of {found.asked:,}"
    return (
        f"{found.scores.accuracy:.0%} right on {each.benchmark}{_if_outdated(each)} ({of} answers), "
        f"where a simple rule gets {found.best.same.accuracy:.0%}"
    )


class AccuracyCard:
    """The track record of each model behind a result, and how many answers the result lacks."""

    def __init__(self, specs: Iterable[ModelSpec], jobs: Iterable[Job] = ()) -> None:
        self._specs, self._jobs = list(specs), list({job.pk: job for job in jobs}.values())

    @classmethod
    def of(cls, *jobs: Job) -> "AccuracyCard":
        return cls((spec for job in jobs for spec in job.specs.values()), jobs)

    @functools.cached_property
    def standings(self) -> list[TrackRecord]:
        return [TrackRecord(spec) for spec in {subject_of(spec): spec for spec in self._specs}.values()]

    @property
    def trial(self) -> bool:
        return any(spec.trial for spec in self._specs)

    @property
    def recorded(self) -> bool:
        return any(job.recorded for job in self._jobs)

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.as_json()).encode()).hexdigest()

    @property
    def failures(self) -> list[str]:
        return [
            f"{each.name} {each.verdict}, so its ratings and votes cannot be relied on."
            for each in self.standings
            if each.failed
        ]

    @property
    def reason_for_no_advice(self) -> str:
        """Empty if a memo may recommend. A trial model is known to misjudge, so it must pass first."""
        if self.failures:
            return "a model behind these results failed its fitness check"
        if any(each.trial and not each.check for each in self.standings):
            return "these results are from a trial model, which has not passed the fitness check"
        return ""

    @property
    def missing(self) -> str:
        """Nothing while work goes on, as a page that follows it has the count."""
        asked = sum(job.answered + job.failed for job in self._jobs)
        if not asked or any(job.active for job in self._jobs):
            return ""
        return f"Missing answers: {sum(job.failed for job in self._jobs):,} of {asked:,}."

    @property
    def lines(self) -> list[str]:
        return [*(each.line for each in self.standings), *filter(None, [self.missing])]

    def as_json(self) -> list[dict[str, Any]]:
        return [each.as_json() for each in self.standings]
