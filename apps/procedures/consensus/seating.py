"""Who takes part in a consensus run, and in which group."""

from collections.abc import Iterable, Sequence

from apps.journal.interface import Journal
from apps.personas.persona import Member
from apps.personas.stakeholders import BENCH, PUBLIC, STAKE
from apps.procedures.consensus.record import PanelSeat


class Seating:
    """The register of each persona's group and of who has sat. It announces newcomers to the live page."""

    def __init__(self, journal: Journal, pool: Sequence[Member], trait: str) -> None:
        """The public are grouped by the `trait`, or else make one group beside any stakeholders."""
        others = PUBLIC if any(member.bench == BENCH for member in pool) else ""
        self.groups = {member.id: _group_of(member, trait, others) for member in pool}
        self._journal = journal
        self._pool = pool
        self._seated: set[str] = set()

    def seat(self, key: str, members: Iterable[Member]) -> None:
        """Each is introduced once. A replay may put that under another key, but never leaves anyone out."""
        seats = [self._seat(member) for member in members if member.id not in self._seated]
        self._seated.update(seat.id for seat in seats)
        if seats:
            self._journal.emit(f"{key}/seats", "seats", {"seats": [seat.model_dump() for seat in seats]})

    def everyone(self) -> list[PanelSeat]:
        return [self._seat(member) for member in self._pool if member.id in self._seated]

    def _seat(self, member: Member) -> PanelSeat:
        return PanelSeat(
            id=member.id, name=member.name, description=member.description, group=self.groups[member.id]
        )


def _group_of(member: Member, trait: str, others: str) -> str:
    if member.bench == BENCH:
        return member.attributes[STAKE]
    return member.attributes.get(trait, "not stated") if trait else others
