"""Who would vote for a bill, and on what terms. It imports no Django."""

from collections.abc import Set
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Voter:
    """A member, or a party with all its seats. Amendments are named by their numbers."""

    name: str
    in_favour: bool  # of the bill as it stands
    leaning_for: bool = False
    won_by: tuple[frozenset[int], ...] = ()  # each is a set of amendments that together would win them
    lost_by: frozenset[int] = frozenset()  # any one of these would lose them
    seats: int = 1

    def votes_for(self, package: Set[int]) -> bool:
        won = self.in_favour or any(way <= package for way in self.won_by)
        return won and self.lost_by.isdisjoint(package)


class SimulatedAmendment(NamedTuple):
    """An amendment that was moved in a simulated chamber."""

    number: int
    label: str  # as the run's page has it
    text: str
    fate: str
    carried: bool


@dataclass(frozen=True)
class SimulatedCount:
    """What a simulated chamber's votes show of its parties' terms. Its carried amendments do not clash."""

    voters: list[Voter]
    amendments: list[SimulatedAmendment]
    unanswered: list[str]  # the parties whose vote on the bill is missing, which count for nothing
