"""The whip's question, put to a simulated chamber's votes. It reads nothing of the whip sheet."""

from typing import NamedTuple

from django.core.exceptions import ValidationError

from apps.chambers.head_count import SimulatedCount
from apps.runs.models import Run
from apps.whip.count import Finding, find
from apps.whip.search import counting_leaners

LABEL = "Simulated: a model played these parties. No member said any of it, and it is not in the whip count."


class SimulatedFindings(NamedTuple):
    """The smallest package by a run's votes, with and without the parties that leaned for the bill."""

    terms: SimulatedCount
    seats: int
    firm: Finding
    with_leaners: Finding | None


def simulated_findings(run: Run, needed: int | None) -> SimulatedFindings:
    """`needed` is by default a majority of all seats."""
    count = run.procedure.head_count(run.outcome) if run.outcome else None
    if count is None:
        raise ValidationError(
            "Only a finished run in which a chamber voted, such as a plenary, can be counted."
        )
    seats = sum(each.seats for each in count.voters)
    needed = needed or seats // 2 + 1
    labels = {each.number: each.label for each in count.amendments}
    leaners = None
    if any(each.leaning_for for each in count.voters):
        leaners = find(counting_leaners(count.voters), (), needed, labels)
    return SimulatedFindings(count, seats, find(count.voters, (), needed, labels), leaners)
