"""Puts one motion to one party exactly as a plenary would. The accuracy checks use only this."""

from apps.chambers.snapshot import ChamberSnapshot, PartySnapshot
from apps.evidence.interface import Library
from apps.journal.interface import Journal
from apps.procedures.plenary.ballot_wording import advised
from apps.procedures.plenary.context import PlenaryContext
from apps.procedures.plenary.record import Cast, Hansard
from apps.procedures.plenary.sizes import BALLOT_SHARE
from apps.procedures.plenary.speaker import Speaker
from apps.procedures.shared.bill_lookup import BillLookup
from apps.procedures.shared.working_text import WorkingText


def motion_as_put(text: str, mover: str, advice: str | None) -> str:
    """In the words of a ballot. The mover may be unknown."""
    opening = f"Motion, moved by {mover}" if mover else "Motion"
    return advised(f"{opening}: {text}", advice)


def can_be_put(motion: str, window: int) -> bool:
    return len(motion) <= BALLOT_SHARE.room(window)


async def vote_without_debate(
    journal: Journal,
    chamber: ChamberSnapshot,
    party: PartySnapshot,
    motion: str,
    *,
    working_text: WorkingText,
    library: Library,
    window: int,
) -> Cast | None:
    """The party looks up its earlier votes, and then votes. None means no answer."""
    lookup = BillLookup(working_text, None, window, chamber.language)
    context = PlenaryContext(journal, chamber, chamber.language, lookup, library, window, Hansard())
    member = next(each for each in chamber.members if each.id == party.id)
    speaker = Speaker(context, member, party)
    await speaker.prepare(1, [])
    (vote,) = await speaker.vote(f"vote/{party.id}", [motion], [])
    return vote.cast
