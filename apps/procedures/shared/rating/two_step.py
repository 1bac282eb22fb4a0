"""A small model only places a persona among the note's groups. Code makes the rating from that."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from apps.amendments.draft import Draft, DraftChange
from apps.journal.interface import Journal, Tool, together
from apps.personas.persona import Member
from apps.procedures.shared.impact.comparison import from_the_print
from apps.procedures.shared.impact.note import ImpactNote
from apps.procedures.shared.persona_evidence import LibraryEvidence
from apps.procedures.shared.rating.interface import RaterAnswer, Raters, within_scale
from apps.procedures.shared.rating.placing import WEIGHTS, Placer, Stake
from apps.procedures.shared.working_text import WorkingText

TOOL = "rating worked out in two steps"
METHOD = (
    "A model wrote the note, and was asked apart whether the persona is in each of its groups. The rating is "
    "the largest gain less the largest loss, where each is its likelihood times the weight of its size. "
    "An amended text has the printed text's rating plus the amendments'."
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
        return await self._rate(key, [draft], [[await self.notes.on_change(draft, change)]], member)

    async def on_version(
        self, key: str, drafts: Sequence[Draft], member: Member, afresh: bool = False
    ) -> RaterAnswer | None:
        """A second asking gives the same, since the model is always taken at its likeliest words."""
        return await self._rate(key, drafts, await together(map(self._notes_on, drafts)), member)

    def notices(self) -> list[str]:
        notices = super().notices()
        if isinstance(self.working_text.persona_evidence, LibraryEvidence):
            notices.append("Ratings worked out in two steps take no account of the library.")
        return notices

    async def stake_in(self, draft: Draft, member: Member) -> Stake | None:
        """In the provision as printed."""
        note = await self.notes.on_text(Draft.of(draft.provision))
        return await self.placer.stake(member, note.effects) if note else None

    async def _notes_on(self, draft: Draft) -> list[ImpactNote | None]:
        """An amended text is not explained anew: a note that named other groups would pass for a gain."""
        notes = [await self.notes.on_text(Draft.of(draft.provision))]
        if from_the_print(draft):
            notes.append(await self.notes.on_amendments(draft))
        return notes

    async def _rate(
        self, key: str, drafts: Sequence[Draft], notes: Sequence[Sequence[ImpactNote | None]], member: Member
    ) -> RaterAnswer | None:
        """`notes` has a list for each provision, whose ratings add up. The provisions are averaged."""
        stakes: dict[str, Stake] = {}
        ratings = []
        for of_a_provision in notes:
            total = 0.0
            for note in of_a_provision:
                stake = await self.placer.stake(member, note.effects) if note else None
                if note is None or stake is None:
                    return None
                stakes[note.key] = stake
                total += stake.rating
            ratings.append(within_scale(total))
        rating = within_scale(round(fmean(ratings), 3))
        overall = Stake([touch for stake in stakes.values() for touch in stake.touches])
        await self._show_the_working(key, member, stakes, rating)
        printed = {passage.id: passage for draft in drafts for passage in draft.provision.passages}
        worst = printed.get(overall.worst.passage) if overall.worst else None
        return RaterAnswer(rating, overall.account, key, worst)

    async def _show_the_working(
        self, key: str, member: Member, stakes: dict[str, Stake], rating: float
    ) -> None:
        """Under the key that a model's own rating would have, so that “why?” leads to it."""
        placed = {
            note: [
                {
                    "group": effect.group,
                    effect.direction: effect.what,
                    "weight": WEIGHTS[effect.size],
                    "likelihood": likelihood,
                    "asked under": self.placer.key(member, effect.group),
                }
                for effect, likelihood in stake.touches
            ]
            for note, stake in stakes.items()
        }

        async def work() -> dict[str, Any]:
            return {"rating": rating}

        await self.journal.use(key, Tool(TOOL, {"method": METHOD, "notes": placed}, work, member.id))
