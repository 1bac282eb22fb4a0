"""Writes each of a job's impact notes once, in the way that the strong model can."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from apps.amendments.draft import Draft, DraftChange
from apps.bills.provisions import cite
from apps.journal.interface import Journal, together
from apps.law.extracts import adds_a_rule
from apps.procedures.shared.controls import HARM
from apps.procedures.shared.impact import comparison
from apps.procedures.shared.impact.comparison import Difference
from apps.procedures.shared.impact.law_rules import rules_changed_by, rules_of
from apps.procedures.shared.impact.note import CORRECTIONS, NOTE_EVENT, Baseline, ImpactNote, NoteTest
from apps.procedures.shared.impact.stepwise import StepwiseExplainer
from apps.procedures.shared.impact.whole import Findings, explain_whole
from apps.procedures.shared.once import Once, digest
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.working_text import WorkingText

AFRESH = "again"


class NoteWriter:
    """The source of a job's notes. Each method gives None if the model's answer could not be used.

    The model sees words alone: never who proposed a change, or why.
    """

    def __init__(self, journal: Journal, working_text: WorkingText) -> None:
        self._journal = journal
        # With no summary, so that every procedure, and a look at the room beforehand, has the same notes.
        self._working_text = replace(working_text, summary="")
        self._stepwise = StepwiseExplainer(journal, working_text.title)
        self._announced = False
        self._notes = Once[ImpactNote | None]()
        self._corrections = Once[dict[str, Any] | None]()

    async def on_text(self, draft: Draft, afresh: bool = False) -> ImpactNote | None:
        """Against current law. `afresh` gives a second note on the same words."""
        amended = comparison.from_the_print(draft)
        key = f"note/{draft.provision.key}"
        if amended:
            key += f"/amended-{_digest_of(amended)}"
        if afresh:
            key += f"/{AFRESH}"
        test: NoteTest = "second asking" if afresh else ""
        return await self._notes.get(key, lambda: self._write(key, draft, "current law", amended, test))

    async def on_every_provision(self) -> list[ImpactNote]:
        """Those that were written, in the order of the text."""
        headline = "Working out what each provision does, and to whom."
        if not self._announced:
            self._announced = True
            self._journal.emit("noting", "stage", {"headline": headline})
        notes = await together(
            (self.on_text(Draft.of(each)) for each in self._working_text.provisions),
            at_once=2 * self._journal.concurrency,
        )
        return [note for note in notes if note]

    async def on_change(self, draft: Draft, change: DraftChange) -> ImpactNote | None:
        """Against the draft as it stands."""
        return await self.on_differences(draft, comparison.made_by(draft, change))

    async def on_amendments(self, draft: Draft) -> ImpactNote | None:
        """On all that was changed in the draft, against the print."""
        return await self.on_differences(Draft.of(draft.provision), comparison.from_the_print(draft))

    async def on_undoing(self, draft: Draft, made: Sequence[Difference]) -> ImpactNote | None:
        """On changing the draft's words back to what they were."""
        undone = [Difference(each.origin, each.after, each.before) for each in made]
        return await self.on_differences(draft, undone, "undoing")

    async def on_differences(
        self, draft: Draft, differences: Sequence[Difference], test: NoteTest = ""
    ) -> ImpactNote | None:
        """On these changes to the draft as it stands."""
        key = f"note/{draft.provision.key}/change-{digest(draft.text, _digest_of(differences))}"
        return await self._notes.get(
            key, lambda: self._write(key, draft, "the text as it stands", differences, test)
        )

    def notices(self) -> list[str]:
        notes = self._notes.results.values()
        notices = []
        if lacking := sum(note is None for note in notes):
            notices.append(f"{lacking} of {len(notes)} impact notes got no usable answer.")
        notices += self._working_text.law_notices()
        if corrected := sorted({note.label for note in notes if note and note.corrected_by}):
            notices.append(f"Staff corrected the impact notes on: {'; '.join(corrected)}.")
        return notices

    async def _write(
        self, key: str, draft: Draft, baseline: Baseline, changed: Sequence[Difference], test: NoteTest
    ) -> ImpactNote | None:
        if any(each.after == HARM for each in changed):
            test = "harm"
        if corrected := await self._corrected(key.removesuffix(f"/{AFRESH}"), draft):
            note = corrected.model_copy(update={"key": key, "test": test})
        elif findings := await self._explain(key, draft, baseline, changed):
            provision = draft.provision
            note = ImpactNote(
                key=key,
                provision=provision.key,
                section_key=provision.section.key,
                label=provision.label,
                passages={each.id: cite(provision.section, each) for each in provision.passages},
                baseline=baseline,
                subject=PROMPTS.part("differences", differences=changed),
                test=test,
                **findings._asdict(),
            )
        else:
            return None
        self._journal.emit(key, NOTE_EVENT, note.model_dump())
        return note

    async def _corrected(self, key: str, draft: Draft) -> ImpactNote | None:
        corrections = await self._corrections.get(
            "", lambda: self._journal.adjusted(CORRECTIONS, CORRECTIONS)
        )
        if not corrections or key not in corrections:
            return None
        note = ImpactNote.model_validate(corrections[key])
        # A re-test on a model with another window may divide a long section at other places.
        return note if set(note.passages) == {each.id for each in draft.provision.passages} else None

    async def _explain(
        self, key: str, draft: Draft, baseline: Baseline, changed: Sequence[Difference]
    ) -> Findings | None:
        """What cannot be known without the law is said by code, and no model is left to guess at it."""
        law = self._working_text.law_in(draft)
        in_steps = "strong" in self._journal.two_step_tiers
        blind = law.blind_passages(counting_failures=in_steps)
        if not blind:
            return await self._ask(key, draft, baseline, changed)
        unknown = PROMPTS.part("unknown_effect", law=law)
        if baseline == "the text as it stands":
            if any(each.origin.id not in blind or adds_a_rule(each.before, each.after) for each in changed):
                return await self._ask(key, draft, baseline, changed)
        elif not law.is_blind(draft, counting_failures=in_steps):
            found = await self._ask(key, draft, baseline, changed)
            changed_ids = {each.origin.id for each in changed}
            return found and found._replace(
                instead=f"{found.instead} Part of its effect is unknown. {unknown}",
                effects=[each for each in found.effects if each.passage not in blind - changed_ids],
            )
        return Findings(unknown, "Its effect is unknown.", [], [])

    async def _ask(
        self, key: str, draft: Draft, baseline: Baseline, changed: Sequence[Difference]
    ) -> Findings | None:
        is_a_change = baseline == "the text as it stands"
        # A provision that is struck whole has no passage for a reply to name, and leaves the law as it is.
        if not draft.live:
            return Findings("Current law applies.", "The provision has no text, so nothing changes.", [], [])
        if "strong" in self._journal.two_step_tiers:
            law = self._working_text.law
            rules = rules_changed_by(draft, changed, law) if is_a_change else rules_of(draft, law)
            return await self._stepwise.explain(draft, rules, baseline)
        if is_a_change:
            # Or a mistake that staff mended in the printed text's note would come back in this one.
            mended = await self._corrected(f"note/{draft.provision.key}", draft)
            return await explain_whole(self._journal, key, self._working_text, draft, changed, mended, ())
        # Written afresh, an amended text's note would differ from the print's by more than the amendment.
        printed = await self.on_text(Draft.of(draft.provision)) if changed else None
        return await explain_whole(self._journal, key, self._working_text, draft, (), printed, changed)


def _digest_of(differences: Sequence[Difference]) -> str:
    return digest(*(text for each in differences for text in (each.origin.id, each.before, each.after)))
