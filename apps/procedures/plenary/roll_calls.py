"""A bloc's look-up of its own votes, among the roll calls that its chamber was imported from."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from apps.chambers.snapshot import ChamberSnapshot, as_recalled
from apps.evidence.interface import FoundPassage

if TYPE_CHECKING:
    from apps.bills.ranking import Ranker


class RollCallSearch:
    """The search of a chamber's roll calls. They are in the run's snapshot, so a replay finds the same."""

    def __init__(self, chamber: ChamberSnapshot) -> None:
        self._chamber = chamber
        self._latest_first = chamber.roll_calls[::-1]  # of those that match equally

    def has_any_of(self, party: str) -> bool:
        return any(self._voted_in(party))

    def of(self, party: str, query: str, most: int) -> list[FoundPassage]:
        """The party's votes on the subjects that match best."""
        if not self.has_any_of(party):
            return []
        places = self._ranker.best(query, most, among=np.array(self._voted_in(party)))
        return [
            FoundPassage(
                title="Roll call",
                kind="official",
                place=each.date or "",
                text=as_recalled(*each.tallies[party], each.subject),
                address=f"{self._chamber.address}#record",
            )
            for each in (self._latest_first[place] for place in places)
        ]

    def _voted_in(self, party: str) -> list[bool]:
        return [any(each.tallies.get(party, ())) for each in self._latest_first]

    @cached_property
    def _ranker(self) -> "Ranker":
        from apps.bills.ranking import Ranker  # slow to load

        return Ranker.of((each.subject for each in self._latest_first), self._chamber.language)
