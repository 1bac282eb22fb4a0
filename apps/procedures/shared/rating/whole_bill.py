"""What a whole bill does, and to whom, for procedures whose members judge it as one."""

import functools
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from apps.amendments.draft import Draft
from apps.journal.interface import together
from apps.llm.marks import unmarked
from apps.personas.persona import Member
from apps.procedures.interface import CallBatch
from apps.procedures.shared.impact.note import ImpactNote
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.rating.interface import Raters
from apps.procedures.shared.rating.placing import WEIGHTS, Placer, Relation, Stake
from apps.procedures.shared.rating.two_step import TwoStepRaters
from apps.procedures.shared.room import WindowShare

OVERVIEW_SHARE = WindowShare(Fraction(1, 16), most=8_000)
MOST_GROUPS = 24  # that a member is placed among, however long the bill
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
        weights: Counter[str] = Counter()
        for note in self._notes:
            for effect in note.effects:
                weights[_name(effect.group)] += round(10 * WEIGHTS[effect.size])
        self._groups = {group for group, _ in weights.most_common(MOST_GROUPS)}
        self._groups_left_out = len(weights) - len(self._groups)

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

    async def stake_of(self, member: Member, relation: Relation) -> BillStake | None:
        """None for a capable model, which judges for itself, or if a question got no answer."""
        if not self.in_two_steps:
            return None
        stakes = []
        for note in self._notes:
            effects = [each for each in note.effects if _name(each.group) in self._groups]
            if (stake := await self._placers[relation].stake(member, effects)) is None:
                return None
            stakes.append(stake)
        # Each provision counts by its own strength, so that those which pass them by dilute nothing.
        strength = sum(abs(each.rating) for each in stakes)
        rating = sum(each.rating * abs(each.rating) for each in stakes) / strength if strength else 0
        overall = Stake([touch for stake in stakes for touch in stake.touches], relation)
        return BillStake(round(rating, 3), overall.account)

    async def stake_in_amendment(self, member: Member, drafts: Sequence[Draft]) -> BillStake | None:
        """A party's, in these changes to the print."""
        notes = await together(map(self.raters.notes.on_amendments, drafts))
        if not self.in_two_steps or None in notes:
            return None
        effects = [effect for note in notes if note for effect in note.effects]
        stake = await self._placers["champions"].stake(member, effects)
        return BillStake(stake.rating, stake.account) if stake else None

    def notices(self) -> list[str]:
        notices = self.raters.notes.notices()
        if self.in_two_steps and self._groups_left_out:
            notices.append(
                f"Members were placed among the {MOST_GROUPS} groups most affected, "
                f"and not among {self._groups_left_out} others."
            )
        return notices


def impact_calls(calls: RatingCalls, provisions: int, members: int) -> list[CallBatch]:
    """The notes on a whole bill, and the placing of its members."""
    placings = [calls.placings(members * MOST_GROUPS)] if calls.in_two_steps else []
    return [calls.notes_on_all(provisions), *placings]


def _name(group: str) -> str:
    return unmarked(group).casefold()
