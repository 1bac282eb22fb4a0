from collections.abc import Iterable, Sequence

from apps.journal.interface import Journal
from apps.personas.persona import Member
from apps.procedures.consensus.record import Seat


class Seating:
    """Introduces each persona to those watching when it first takes part."""

    def __init__(self, journal: Journal, pool: Sequence[Member]) -> None:
        self._journal = journal
        self._pool = pool
        self._seated: set[str] = set()

    def seat(self, members: Iterable[Member]) -> None:
        for member in members:
            self._seated.add(member.id)
            self._journal.emit(f"seat/{member.id}", "seat", _seat(member).model_dump())

    def everyone(self) -> list[Seat]:
        return [_seat(member) for member in self._pool if member.id in self._seated]


def _seat(member: Member) -> Seat:
    return Seat(id=member.id, name=member.name, description=member.description)
