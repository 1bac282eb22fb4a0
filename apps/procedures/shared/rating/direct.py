"""A capable model reads the text and the note, and gives its own reason and rating."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import Field, create_model

from apps.amendments.draft import Draft, DraftChange
from apps.amendments.quotations import QuotationChecker
from apps.journal.interface import Journal, together
from apps.llm.interface import Prompt, Source
from apps.llm.replies import TWO_SENTENCES, Prose, ReplyModel, tags
from apps.personas.persona import Member
from apps.procedures.shared.impact.comparison import made_by
from apps.procedures.shared.impact.note import ImpactNote, with_notes
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.rating.interface import RaterAnswer, Raters
from apps.procedures.shared.showing import (
    background_of,
    effect_on_the_law,
    plain_text,
    tagged_text,
    words_shown,
)
from apps.procedures.shared.working_text import WorkingText, sources_of

OPINION = 250  # characters in a usual one, for estimates
TOKENS = 300
MOST_REMEMBERED = 256  # texts that are being rated at one time


# A persona's rating of a text. A reply type has no docstring, since that would be sent to the model.
class Opinion(ReplyModel):  # noqa: D101
    reason: Prose = Field(description=TWO_SENTENCES)
    rating: float | None = Field(ge=-1, le=1)


class RatedText(NamedTuple):
    """What all the raters of one text are shown."""

    shared: str
    sources: tuple[Source, ...]
    checker: QuotationChecker


class DirectRaters(Raters):
    """Raters who are asked for their rating outright. If a note is lacking, they still have the text."""

    def __init__(self, journal: Journal, working_text: WorkingText) -> None:
        super().__init__(journal, working_text)
        self._shown: dict[tuple[object, ...], RatedText] = {}

    async def on_text(
        self, key: str, draft: Draft, member: Member, *, first_reading: bool = False
    ) -> RaterAnswer | None:
        text = self._text([draft], [await self.notes.on_text(draft)], tagged=True)
        return await self._ask(
            key, [draft], text, member, first_reading=first_reading, hears=not first_reading
        )

    async def on_change(
        self, key: str, draft: Draft, change: DraftChange, member: Member
    ) -> RaterAnswer | None:
        text = self._text([draft], [await self.notes.on_text(draft)], tagged=True)
        note = await self.notes.on_change(draft, change)
        on_the_law = effect_on_the_law(self.working_text, draft, made_by(draft, change))
        worded = filter(None, [PROMPTS.part("proposal", draft=draft, change=change), on_the_law.text])
        proposal = with_notes("\n\n".join(worded), [note])
        checker = text.checker.besides([change.text, *(note.texts if note else ()), *on_the_law.quotable])
        return await self._ask(
            key, [draft], text._replace(checker=checker), member, proposal=proposal, hears=True
        )

    async def on_version(
        self, key: str, drafts: Sequence[Draft], member: Member, afresh: bool = False
    ) -> RaterAnswer | None:
        notes = await together(self.notes.on_text(draft, afresh) for draft in drafts)
        return await self._ask(key, drafts, self._text(drafts, notes, tagged=False), member)

    def _text(self, drafts: Sequence[Draft], notes: Sequence[ImpactNote | None], tagged: bool) -> RatedText:
        """Rendered once, since thousands of prompts hold it at the same time."""
        identity = (tagged, *(draft.provision.key for draft in drafts), *(draft.text for draft in drafts))
        known_as = (*identity, *(note and note.key for note in notes))
        if known_as not in self._shown:
            if len(self._shown) >= MOST_REMEMBERED:
                del self._shown[next(iter(self._shown))]
            working_text = self.working_text
            text = tagged_text(working_text, drafts[0]) if tagged else plain_text(working_text, drafts)
            of_notes = [each for note in notes if note for each in note.texts]
            self._shown[known_as] = RatedText(
                with_notes(text, notes),
                sources_of((draft.provision for draft in drafts), background_of(working_text, drafts)),
                QuotationChecker([*words_shown(working_text, drafts), *of_notes]),
            )
        return self._shown[known_as]

    async def _ask(
        self,
        key: str,
        drafts: Sequence[Draft],
        text: RatedText,
        member: Member,
        *,
        proposal: str = "",
        first_reading: bool = False,
        hears: bool = False,  # the real letters, which only those who deliberate do
    ) -> RaterAnswer | None:
        provisions, letters = [draft.provision for draft in drafts], self.working_text.letters
        evidence = await self.working_text.persona_evidence.on(provisions, member)
        prompt = rating_prompt(text.shared, member, text.sources, proposal, first_reading)
        reply_type = _reading_type(len(drafts[0].live)) if first_reading else Opinion
        prompt, reply_type = evidence.asking(prompt, reply_type)
        if hears:
            prompt = letters.added_to(prompt, provisions, TOKENS)
        opinion = await self.journal.ask(key, prompt, reply_type, tokens=TOKENS)
        if opinion is None:
            return None
        checker = text.checker.besides(
            [*evidence.texts, member.description, *(letters.texts_on(provisions) if hears else ())]
        )
        answer = RaterAnswer(opinion.rating, checker.check(opinion.reason), key)
        if not first_reading:
            return answer
        reading: Any = opinion
        return answer._replace(
            worst=drafts[0].live[int(reading.passage[1:]) - 1].origin if reading.passage else None,
            could_be_met=reading.could_be_met,
            remedy=checker.check(reading.remedy or "", demand=True),
        )


def rating_prompt(
    text: str,
    member: Member,
    sources: tuple[Source, ...] = (),
    proposal: str = "",
    first_reading: bool = False,
) -> Prompt:
    return PROMPTS.render(
        "rate",
        shared=text,
        speaker=member.id,
        sources=sources,
        member=member,
        proposal=proposal,
        first_reading=first_reading,
    )


@functools.cache
def _reading_type(passages: int) -> type[Opinion]:
    passage = tags("P", passages)
    return create_model(
        "Reading",
        __base__=Opinion,
        passage=(passage | None, None),
        could_be_met=(bool | None, None),
        remedy=(Prose | None, None),
    )
