"""What a whole bill does, and to whom, for procedures whose members judge it as one."""

import functools
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from apps.amendments.draft import Draft
from apps.personas.persona import Member
from apps.procedures.interface import CallBatch
from apps.procedures.shared.impact.note import ImpactNote, overview_of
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
from apps.procedures.shared.rating.placing import Placer, Relation, Stake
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
        return cls(raters, await raters.notes.on_every_provision(), window)

    @functools.cached_property
    def overview(self) -> str:
        return "" if self.in_two_steps else overview_of(self._notes, self._room)

    async def stake_of(
        self, member: Member, relation: Relation, amended: Sequence[Draft] = ()
    ) -> BillStake | None:
        """None for a capable model, which judges for itself, or if a note or a question got no answer."""
        if not self.in_two_steps:
            return None
        drafts = {draft.provision.key: draft for draft in amended}
        ratings, touches = [], []
        for provision in self.raters.working_text.binding_provisions:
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


def impact_calls(calls: RatingCalls, provisions: int, members: int) -> list[CallBatch]:
    """The notes on a whole bill, and the placing of its members."""
    placings = [calls.placings(members * calls.most_groups(provisions))] if calls.in_two_steps else []
    return [calls.notes_on_all(provisions), *placings]
