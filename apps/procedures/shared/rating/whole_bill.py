"""What a whole bill does, and to whom, for procedures whose members judge it as one."""

import functools
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from apps.amendments.draft import Draft
from apps.bills.provisions import Provision
from apps.journal.interface import together
from apps.personas.persona import Member
from apps.procedures.interface import CallBatch
from apps.procedures.shared.impact.note import ImpactNote
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.rating.counting import (
    CountedNote,
    notes_on_amendments,
    notes_on_version,
    stakes_in,
    total,
    touches_in,
)
from apps.procedures.shared.rating.interface import Raters, within_scale
from apps.procedures.shared.rating.placing import WEIGHTS, Placer, Relation, Stake
from apps.procedures.shared.rating.two_step import TwoStepRaters
from apps.procedures.shared.room import WindowShare

OVERVIEW_SHARE = WindowShare(Fraction(1, 16), most=8_000)
CLEAR = 0.25  # the rating past which a member has a side
Side = Literal["for", "against"]


class BillStake(NamedTuple):
    """What one member stands to gain or lose by the whole, as code works it out."""

    rating: float
    account: str

    @property
    def side(self) -> Side | None:
        if abs(self.rating) < CLEAR:
            return None
        return "for" if self.rating > 0 else "against"


class BillImpact:
    """The notes on every provision. A capable model reads an overview, and a small one is told its stake."""

    def __init__(self, raters: Raters, notes: Sequence[ImpactNote], window: int) -> None:
        self.raters = raters
        self.in_two_steps = "cheap" in raters.journal.two_step_tiers
        self._notes = [note for note in notes if note.effects]
        self._room = OVERVIEW_SHARE.room(window)
        self._placers: dict[Relation, Placer] = {
            "belongs": raters.placer if isinstance(raters, TwoStepRaters) else Placer(raters.journal),
            "champions": Placer(raters.journal, "champions"),
        }

    @classmethod
    async def of(cls, raters: Raters, window: int) -> "BillImpact":
        journal = raters.journal
        journal.emit("noting", "stage", {"headline": "Working out what each provision does, and to whom."})
        notes = await together(
            (raters.notes.on_text(Draft.of(each)) for each in raters.working_text.provisions),
            at_once=2 * journal.concurrency,
        )
        return cls(raters, [note for note in notes if note], window)

    @functools.cached_property
    def overview(self) -> str:
        """As many of the weightiest notes as fit, in the order of the text."""
        if self.in_two_steps or not self._notes:
            return ""
        lines = {note.key: PROMPTS.part("note_in_brief", note=note) for note in self._notes}
        room = self._room
        shown = set()
        for note in sorted(self._notes, key=lambda note: -sum(WEIGHTS[each.size] for each in note.effects)):
            if len(lines[note.key]) <= room:
                room -= len(lines[note.key])
                shown.add(note.key)
        kept = [line for key, line in lines.items() if key in shown]
        return PROMPTS.part("notes_overview", lines=kept, left_out=len(lines) - len(kept)) if kept else ""

    async def stake_of(
        self, member: Member, relation: Relation, amended: Sequence[Draft] = ()
    ) -> BillStake | None:
        """None for a capable model, which judges for itself, or if a note or a question got no answer."""
        if not self.in_two_steps:
            return None
        drafts = {draft.provision.key: draft for draft in amended}
        ratings, touches = [], []
        for provision in self._binding_provisions():
            notes = await notes_on_version(
                self.raters.notes, drafts.get(provision.key) or Draft.of(provision)
            )
            if (stakes := await stakes_in(notes, self._placers[relation], member)) is None:
                return None
            ratings.append(within_scale(total(stakes)))
            touches += touches_in(stakes)
        # Each provision counts by its own strength, so that those which pass them by dilute nothing.
        strength = sum(map(abs, ratings))
        rating = sum(each * abs(each) for each in ratings) / strength if strength else 0
        return BillStake(round(rating, 3), Stake(touches, relation).account)

    async def stake_in_amendment(self, member: Member, drafts: Sequence[Draft]) -> BillStake | None:
        """A party's, in these changes to the print."""
        if not self.in_two_steps:
            return None
        notes: list[CountedNote] = []
        for draft in drafts:
            notes += await notes_on_amendments(self.raters.notes, draft)
        if (stakes := await stakes_in(notes, self._placers["champions"], member)) is None:
            return None
        return BillStake(within_scale(total(stakes)), Stake(touches_in(stakes), "champions").account)

    def notices(self) -> list[str]:
        return self.raters.notes.notices()

    def _binding_provisions(self) -> Sequence[Provision]:
        """Opening words only describe the bill, so they would count its effects a second time."""
        provisions = self.raters.working_text.provisions
        return [each for each in provisions if each.section.kind != "front"] or provisions


def impact_calls(calls: RatingCalls, provisions: int, members: int) -> list[CallBatch]:
    """The notes on a whole bill, and the placing of its members."""
    placings = [calls.placings(members * calls.most_groups(provisions))] if calls.in_two_steps else []
    return [calls.notes_on_all(provisions), *placings]
