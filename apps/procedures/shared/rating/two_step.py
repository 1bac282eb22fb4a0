"""A small model only places a persona among the note's groups. Code makes the rating from that."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from apps.amendments.draft import Draft, DraftChange
from apps.journal.interface import Journal, Tool, together
from apps.personas.persona import Member
from apps.procedures.shared.impact.note import EVERYONE, WEIGHTS
from apps.procedures.shared.persona_evidence import LibraryEvidence
from apps.procedures.shared.rating.counting import (
    CountedNote,
    notes_on_change,
    notes_on_version,
    stakes_in,
    total,
    touches_in,
)
from apps.procedures.shared.rating.interface import RaterAnswer, Raters, within_scale
from apps.procedures.shared.rating.placing import Placer, Stake, Touch
from apps.procedures.shared.working_text import WorkingText

TOOL = "rating worked out in two steps"
METHOD = (
    "A model wrote the note, and was asked apart whether the persona is in each of its groups. The rating is "
    "the largest gain less the largest loss, where each is its likelihood times the weight of its size. "
    "The notes' ratings are added, each times its share."
)


class TwoStepRaters(Raters):
    """Raters whose ratings code works out. They are shown no text, and so no evidence on it."""

    def __init__(self, journal: Journal, working_text: WorkingText) -> None:
        super().__init__(journal, working_text)
        self.placer = Placer(journal)

    async def on_text(
        self, key: str, draft: Draft, member: Member, *, first_reading: bool = False
    ) -> RaterAnswer | None:
        return await self.on_version(key, [draft], member)

    async def on_change(
        self, key: str, draft: Draft, change: DraftChange, member: Member
    ) -> RaterAnswer | None:
        return await self._rate(key, [draft], [await notes_on_change(self.notes, draft, change)], member)

    async def on_version(
        self, key: str, drafts: Sequence[Draft], member: Member, afresh: bool = False
    ) -> RaterAnswer | None:
        """A second asking gives the same, since the model is always taken at its likeliest words."""
        notes = await together(notes_on_version(self.notes, draft) for draft in drafts)
        return await self._rate(key, drafts, notes, member)

    def notices(self) -> list[str]:
        notices = []
        if isinstance(self.working_text.persona_evidence, LibraryEvidence):
            notices.append("Ratings worked out in two steps take no account of the library.")
        if self.working_text.letters.usual_length():
            notices.append(
                "Ratings worked out in two steps take no account of the letters. Proposers heard them."
            )
        return notices

    async def stake_in(self, draft: Draft, member: Member) -> Stake | None:
        """In the provision as printed."""
        note = await self.notes.on_text(Draft.of(draft.provision))
        return await self.placer.stake(member, note.effects) if note else None

    async def with_no_loser(self) -> set[str]:
        """The keys of the provisions whose note, as printed, names nobody who loses."""
        notes = await together(self.notes.on_text(Draft.of(each)) for each in self.working_text.provisions)
        return {
            note.provision
            for note in notes
            if note and all(each.direction == "gain" for each in note.effects)
        }

    async def _rate(
        self, key: str, drafts: Sequence[Draft], notes: Sequence[Sequence[CountedNote]], member: Member
    ) -> RaterAnswer | None:
        """`notes` has a list for each provision, whose ratings add up. The provisions are averaged."""
        ratings = []
        touches: list[Touch] = []
        working = {}
        for of_a_provision in notes:
            stakes = await stakes_in(of_a_provision, self.placer, member)
            if stakes is None:
                return None
            for note, share, stake in stakes:
                groups = [self._shown(member, each) for each in stake.touches]
                working[note.key] = {"share": share, "groups": groups}
            touches += touches_in(stakes)
            ratings.append(within_scale(total(stakes)))
        rating = within_scale(round(fmean(ratings), 3))
        await self._show_the_working(key, member, working, rating)
        overall = Stake(touches)
        printed = {passage.id: passage for draft in drafts for passage in draft.provision.passages}
        worst = printed.get(overall.worst.passage) if overall.worst else None
        return RaterAnswer(rating, overall.account, key, worst)

    def _shown(self, member: Member, touch: Touch) -> dict[str, object]:
        effect = touch.effect
        is_everyone = effect.group.casefold() == EVERYONE
        return {
            "group": effect.group,
            effect.direction: effect.what,
            "weight": WEIGHTS[effect.size],
            "likelihood": touch.likelihood,
            "asked under": "" if is_everyone else self.placer.key(member, effect.group),
        }

    async def _show_the_working(
        self, key: str, member: Member, notes: Mapping[str, object], rating: float
    ) -> None:
        """Under the key that a model's own rating would have, so that “why?” leads to it."""

        async def work() -> dict[str, Any]:
            return {"rating": rating}

        await self.journal.use(key, Tool(TOOL, {"method": METHOD, "notes": notes}, work, member.id))
