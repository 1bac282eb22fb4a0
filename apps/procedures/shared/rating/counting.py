"""Which notes a rating in two steps is worked out from, and how much each counts."""

from collections.abc import Sequence
from typing import NamedTuple

from apps.amendments.draft import Draft, DraftChange
from apps.personas.persona import Member
from apps.procedures.shared.impact.comparison import Difference, from_the_print, made_by
from apps.procedures.shared.impact.note import ImpactNote
from apps.procedures.shared.impact.rewordings import added_words, is_another_rule
from apps.procedures.shared.impact.writer import NoteWriter
from apps.procedures.shared.rating.placing import Placer, Stake, Touch


class CountedNote(NamedTuple):
    """A note, if it was written, and what its rating is multiplied by."""

    note: ImpactNote | None
    share: float = 1


class CountedStake(NamedTuple):
    """A persona's stake in one counted note."""

    note: ImpactNote
    share: float
    stake: Stake


async def notes_on_change(writer: NoteWriter, draft: Draft, change: DraftChange) -> list[CountedNote]:
    return await _notes_on_differences(writer, draft, draft.apply(change, ""), made_by(draft, change))


async def notes_on_amendments(writer: NoteWriter, draft: Draft) -> list[CountedNote]:
    """On all that was changed in the draft, against the print."""
    printed = Draft.of(draft.provision)
    if not draft.live:  # striking a whole provision repeals nothing, but takes back what it would have done
        return [CountedNote(await writer.on_text(printed), -1)]
    return await _notes_on_differences(writer, printed, draft, from_the_print(draft))


async def notes_on_version(writer: NoteWriter, draft: Draft) -> list[CountedNote]:
    """An amended text is not explained anew: a note that named other groups would pass for a gain."""
    if not draft.live:
        return []
    printed = CountedNote(await writer.on_text(Draft.of(draft.provision)))
    return [printed, *await notes_on_amendments(writer, draft)]


async def _notes_on_differences(
    writer: NoteWriter, before: Draft, after: Draft, differences: Sequence[Difference]
) -> list[CountedNote]:
    in_full, replaced, reworded = [], [], []
    for each in differences:
        if not each.before or not each.after or added_words(each.before, each.after):
            in_full.append(each)
        elif is_another_rule(each.before, each.after):
            # Shown two unrelated rules as old and new, a small model muddles them. Each is explained alone.
            in_full.append(each._replace(before=""))
            replaced.append(each._replace(after=""))
        else:
            reworded.append(each)
    notes = []
    if in_full:
        notes.append(CountedNote(await writer.on_differences(before, in_full)))
    if replaced:
        notes.append(CountedNote(await writer.on_undoing(after, replaced), -1))
    if reworded:
        # A small model often explains the whole rule, and not the words that change. Then it says the same
        # of undoing the change, and the two cancel.
        notes.append(CountedNote(await writer.on_differences(before, reworded), 0.5))
        notes.append(CountedNote(await writer.on_undoing(after, reworded), -0.5))
    return notes


async def stakes_in(
    notes: Sequence[CountedNote], placer: Placer, member: Member
) -> list[CountedStake] | None:
    """None if any note or question got no answer, since the rest would give a false whole."""
    stakes = []
    for note, share in notes:
        stake = await placer.stake(member, note.effects) if note else None
        if note is None or stake is None:
            return None
        stakes.append(CountedStake(note, share, stake))
    return stakes


def total(stakes: Sequence[CountedStake]) -> float:
    return sum(each.share * each.stake.rating for each in stakes)


def touches_in(stakes: Sequence[CountedStake]) -> list[Touch]:
    """For an account of the total. What a group would lose by undoing a change, it gains by the change."""
    made = [touch for each in stakes if each.share > 0 for touch in each.stake.touches]
    undone = [touch for each in stakes if each.share < 0 for touch in each.stake.touches]
    if any(touch.likelihood for touch in made):
        return made
    return [touch._replace(effect=touch.effect.avoided()) for touch in undone]
