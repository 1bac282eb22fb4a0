"""Puts ballots to one persona exactly as a committee would. The accuracy checks use only this."""

from typing import NamedTuple

from apps.journal.interface import Journal
from apps.personas.persona import Member
from apps.procedures.committee.meeting import Meeting
from apps.procedures.committee.record import Ballot, CommitteeSeat
from apps.procedures.committee.settings import criteria_in
from apps.procedures.committee.turns import MemberTurns
from apps.procedures.shared.bill_lookup import BillLookup
from apps.procedures.shared.rating.whole_bill import BillImpact
from apps.procedures.shared.working_text import WorkingText


class LoneScore(NamedTuple):
    """What a lone member answered."""

    score: int | None  # None if they could not tell


class LoneMember:
    """One resident who scores a short English text on one criterion, among others who are never asked."""

    def __init__(
        self,
        journal: Journal,
        impact: BillImpact,
        working_text: WorkingText,
        window: int,
        member: Member,
        *,
        criterion: str,
        others: int,
    ) -> None:
        """`criterion` is written as in a committee's settings: “Name: what it means”."""
        self._seat = CommitteeSeat(
            id=member.id, number=1, bench="resident", name=member.name, description=member.description
        )
        self._others = [
            self._seat.model_copy(update={"id": f"m{n}", "number": n}) for n in range(2, others + 2)
        ]
        (self._criterion,) = criteria_in(criterion)
        lookup = BillLookup(working_text, None, window, "en", impact=impact)
        turns = MemberTurns(journal, lookup, window, [member])
        self._meeting = Meeting(journal, turns, [self._seat, *self._others], [self._criterion], terse=True)

    async def first_score(self) -> LoneScore | None:
        """None means no answer."""
        ballot = await self._meeting.ballot(self._seat, 1)
        if ballot is None:
            return None
        self._meeting.minutes.ballots.append(ballot)
        return LoneScore(ballot.scores.get(self._criterion.name))

    async def final_score(self, others_gave: int) -> LoneScore | None:
        """After the first, with nothing between but the others' bare scores. None means no answer."""
        scores = {self._criterion.name: others_gave}
        self._meeting.minutes.ballots += [
            Ballot(key=each.id, member=each.id, name="", round=1, scores=scores, marks=[])
            for each in self._others
        ]
        ballot = await self._meeting.ballot(self._seat, 3)
        return LoneScore(ballot.scores.get(self._criterion.name)) if ballot else None
