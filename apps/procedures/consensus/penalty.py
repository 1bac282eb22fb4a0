"""Who would have won a round under another penalty for disagreement. Each score is a line in it."""

from typing import NamedTuple

HIGHEST = 3.0  # that the slider offers


class ScoreLine(NamedTuple):
    """A candidate's score as a straight line: its mean, less the penalty times its deviation."""

    id: str
    mean: float
    deviation: float


class LeadChange(NamedTuple):
    """The penalty from which a candidate would win."""

    start: float
    id: str


def leads(lines: list[ScoreLine]) -> list[LeadChange]:
    """The winner from 0, and each value at which another takes over. A tie goes to the earlier line."""
    if not lines:
        return []
    leader = max(lines, key=lambda line: (round(line.mean, 9), -round(line.deviation, 9)))
    found = [LeadChange(0, leader.id)]
    while steadier := [line for line in lines if line.deviation < leader.deviation - 1e-9]:
        start, _, index = min(
            (round((leader.mean - line.mean) / (leader.deviation - line.deviation), 9), line.deviation, index)
            for index, line in enumerate(steadier)
        )
        leader = steadier[index]
        found.append(LeadChange(start, leader.id))
    return found
