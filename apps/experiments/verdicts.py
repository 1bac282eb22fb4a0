"""What each of an ensemble's runs decided, and how often each arm decided so."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from django.core.cache import caches

from apps.procedures.interface import ComparableResult
from apps.runs.models import Run

NO_DECISION = "no decision"
KEPT_FOR = 300  # seconds


class RunVerdict(NamedTuple):
    """A finished run's result in the terms that runs are compared in, and in its own sentence."""

    result: ComparableResult
    finding: str

    @property
    def decision(self) -> str:
        return self.result.decision or NO_DECISION


def verdict_of(run: Run) -> RunVerdict:
    """It is kept a while, as the page asks every few seconds and a whole result is slow to load."""
    key = f"verdict/{run.pk}"
    verdict: RunVerdict | None = caches["process"].get(key)
    if verdict is None:
        assert run.outcome
        verdict = RunVerdict(run.procedure.comparable_result(run.outcome), run.outcome.finding)
        caches["process"].set(key, verdict, KEPT_FOR)
    return verdict


def tally(verdicts: Iterable[RunVerdict]) -> dict[str, int]:
    """How many runs reached each decision, the commonest first."""
    return dict(Counter(each.decision for each in verdicts).most_common())
