"""What a persona is asked: to rate a text, and to propose a change to it."""

import functools
from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from apps.amendments.draft import Draft, DraftChange
from apps.amendments.quotations import QuotationChecker
from apps.journal.interface import together
from apps.llm.interface import Prompt
from apps.personas.persona import Member
from apps.procedures.consensus.easing import propose_easing
from apps.procedures.consensus.prompting import PROMPTS
from apps.procedures.consensus.record import UNCHANGED, Poll, Rating
from apps.procedures.shared.impact.note import ImpactNote, with_notes
from apps.procedures.shared.once import Once
from apps.procedures.shared.proposals import Proposal, proposal_tokens, proposal_type
from apps.procedures.shared.rating.interface import RaterAnswer, Raters, within_scale
from apps.procedures.shared.rating.two_step import TwoStepRaters
from apps.procedures.shared.showing import tagged_text, words_shown
from apps.procedures.shared.working_text import sources_of


class PanelQuestions:
    """The questions that personas are asked on one provision as it stands."""

    def __init__(self, raters: Raters, draft: Draft) -> None:
        self.draft = draft
        self._raters = raters
        self._working_text = raters.working_text
        self._views = Once[RaterAnswer | None]()  # of the text as it stands, by rater
        self._with_its_note = ""

    def prompt(self, name: str, member: Member | None, shared: str = "", **values: object) -> Prompt:
        provision = self.draft.provision
        return PROMPTS.render(
            name,
            shared=shared or self._text,
            speaker=member.id if member else "",
            sources=sources_of([provision], self._working_text.background(provision)),
            member=member,
            **values,
        )

    def describe(self, change: DraftChange) -> dict[str, str]:
        return {"proposal": PROMPTS.part("proposal", draft=self.draft, change=change)}

    def checker(self, change: DraftChange | None, *more: str) -> QuotationChecker:
        return self._checker.besides([change.text if change else "", *more])

    async def propose(
        self,
        key: str,
        member: Member,
        revising: DraftChange | None,
        objections: Sequence[str],
        steering: str,
    ) -> tuple[DraftChange, str] | None:
        """The change, and the reason for it. Only those who draft see the brief and the objections."""
        raters = self._raters
        if isinstance(raters, TwoStepRaters) and not revising:
            return await propose_easing(raters, key, self.draft, member)
        note = await self._note()
        # Rendered once, since a thousand prompts may hold it at the same time.
        self._with_its_note = self._with_its_note or with_notes(self._text, [note])
        earlier = self.describe(revising) if revising else {"proposal": ""}
        prompt = self.prompt(
            "propose", member, self._with_its_note, objections=objections, steering=steering, **earlier
        )
        evidence = await self._working_text.persona_evidence.on([self.draft.provision], member)
        prompt, reply_type = evidence.asking(prompt, self._proposal_type)
        letters, tokens = self._working_text.letters, proposal_tokens(self.draft)
        prompt = letters.added_to(prompt, [self.draft.provision], tokens)
        reply = await raters.journal.ask(key, prompt, reply_type, tokens=tokens)
        if reply is None:
            return None
        known = [*objections, steering, *evidence.texts, member.description, *(note.texts if note else ())]
        known += letters.texts_on([self.draft.provision])
        return reply.change, self.checker(reply.change, *known).check(reply.reason)

    async def read(self, key: str, readers: Sequence[Member]) -> Poll:
        """Each also names the passage that is worst for them, and code supplies its words."""

        async def rate(reader: Member) -> RaterAnswer | None:
            return await self._raters.on_text(f"{key}/{reader.id}", self.draft, reader, first_reading=True)

        poll, answers = await _poll(readers, rate)
        for rating in poll.ratings:
            answer = answers[rating.rater]
            if rating.value < 0:
                rating.could_be_met, rating.remedy = answer.could_be_met, answer.remedy
            if rating.value < 0 and answer.worst:
                rating.passage, rating.quotation = answer.worst.id, answer.worst.text
        return poll

    async def poll_unchanged(self, key: str, raters: Sequence[Member]) -> Poll:
        poll, _ = await _poll(raters, functools.partial(self._view, key))
        return poll

    async def poll_change(self, key: str, raters: Sequence[Member], change: DraftChange, id_: str) -> Poll:
        """Each rates the change alone. Added to their rating of the text, it is comparable with that."""
        alone: dict[str, float | None] = {}

        async def rate(rater: Member) -> RaterAnswer | None:
            of_text, of_change = await together(
                [
                    self._view(key, rater),
                    self._raters.on_change(f"{key}/{rater.id}/{id_}", self.draft, change, rater),
                ]
            )
            if of_text is None or of_change is None:
                return None
            alone[rater.id] = of_change.rating
            if of_text.rating is None or of_change.rating is None:
                return of_change._replace(rating=None)
            return of_change._replace(rating=within_scale(of_text.rating + of_change.rating))

        poll, _ = await _poll(raters, rate)
        for rating in poll.ratings:
            rating.change = alone[rating.rater]
        return poll

    async def _view(self, key: str, rater: Member) -> RaterAnswer | None:
        call = f"{key}/{rater.id}/{UNCHANGED}"
        return await self._views.get(rater.id, lambda: self._raters.on_text(call, self.draft, rater))

    async def _note(self) -> ImpactNote | None:
        in_two_steps = isinstance(self._raters, TwoStepRaters)  # then only the printed text has one
        return None if in_two_steps else await self._raters.notes.on_text(self.draft)

    @functools.cached_property
    def _text(self) -> str:
        return tagged_text(self._working_text, self.draft)

    @functools.cached_property
    def _checker(self) -> QuotationChecker:
        return QuotationChecker(words_shown(self._working_text, [self.draft]))

    @functools.cached_property
    def _proposal_type(self) -> type[Proposal]:
        return proposal_type(self.draft)


async def _poll(
    raters: Sequence[Member], rate: Callable[[Member], Coroutine[Any, Any, RaterAnswer | None]]
) -> tuple[Poll, dict[str, RaterAnswer]]:
    poll = Poll(asked=len(raters))
    answers = {}
    for rater, answer in zip(raters, await together(map(rate, raters)), strict=True):
        if answer is None:
            poll.missing.append(rater.id)
        elif answer.rating is None:
            poll.undecided.append(rater.id)
        else:
            answers[rater.id] = answer
            poll.ratings.append(Rating(rater=rater.id, value=answer.rating, reason=answer.reason))
    return poll, answers
