"""The questions that are put to a rater, whichever way the model is asked."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from apps.amendments.draft import Draft, DraftChange
from apps.journal.interface import Journal
from apps.personas.persona import Member
from apps.procedures.shared.impact.writer import NoteWriter
from apps.procedures.shared.working_text import WorkingText
from apps.reader.document import Passage


class RaterAnswer(NamedTuple):
    """One persona's rating from −1 to +1, with its checked reason and its key in the journal."""

    rating: float | None  # None if they could not tell
    reason: str
    call: str
    worst: Passage | None = None  # the passage that is worst for them, if they were asked and one is
    could_be_met: bool | None = None  # whether a change could meet their objection, if they were asked
    remedy: str = ""


class Raters(ABC):
    """Personas as raters of one working text. Each method gives None where there was no usable answer."""

    def __init__(self, journal: Journal, working_text: WorkingText) -> None:
        self.journal = journal
        self.working_text = working_text
        self.notes = NoteWriter(journal, working_text)

    def notices(self) -> list[str]:
        """On this way of asking."""
        return []

    @abstractmethod
    async def on_text(
        self, key: str, draft: Draft, member: Member, *, first_reading: bool = False
    ) -> RaterAnswer | None:
        """A provision against current law. In a first reading they also name the worst passage."""

    @abstractmethod
    async def on_change(
        self, key: str, draft: Draft, change: DraftChange, member: Member
    ) -> RaterAnswer | None:
        """A change against the draft as it stands. They are never shown its author, reason or ratings."""

    @abstractmethod
    async def on_version(
        self, key: str, drafts: Sequence[Draft], member: Member, afresh: bool = False
    ) -> RaterAnswer | None:
        """Provisions against current law, with nothing to say whether they are as printed or amended.

        `afresh` is for a second asking on the same words, which shares no call with the first.
        """


def within_scale(rating: float) -> float:
    return round(max(-1, min(rating, 1)), 9) + 0.0  # which also turns −0 into 0
