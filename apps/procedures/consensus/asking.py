"""What a persona is asked: to rate a text, and to propose a change to it."""

import functools
from collections.abc import Sequence

from pydantic import create_model

from apps.amendments.draft import Draft, DraftChange
from apps.amendments.quotations import QuotationChecker
from apps.journal.interface import Journal, together
from apps.llm.interface import Prompt
from apps.llm.replies import tags
from apps.personas.persona import Member
from apps.procedures.consensus.prompting import PROMPTS
from apps.procedures.consensus.record import Poll, Rating
from apps.procedures.shared.opinion import Opinion
from apps.procedures.shared.persona_evidence import EvidenceShown
from apps.procedures.shared.proposals import Proposal, proposal_tokens, proposal_type
from apps.procedures.shared.working_text import WorkingText, sources_of


@functools.cache
def reading_type(passages: int) -> type[Opinion]:
    passage = tags("P", passages)
    return create_model("Reading", __base__=Opinion, passage=(passage | None, None))


class PanelQuestions:
    """The questions that personas are asked on one provision as it stands.

    A rater is shown a change alone: never its author, reason or ratings.
    """

    def __init__(self, journal: Journal, working_text: WorkingText, draft: Draft) -> None:
        self.draft = draft
        self._journal = journal
        self._persona_evidence = working_text.persona_evidence
        self._described: dict[DraftChange, str] = {}
        background = working_text.background(draft.provision)
        # Rendered once, since thousands of prompts hold it at the same time.
        self._shared = PROMPTS.part(
            "provision", working_text=working_text, draft=draft, background=background
        )
        self._sources = sources_of([draft.provision], background)
        self._shown = [*working_text.preamble, draft.provision.title, draft.text]
        self._shown += [extract.text for extract in background.extracts]
        self._shown += [struck.text for passage in draft.provision.passages for struck in passage.struck]

    def prompt(self, name: str, member: Member | None, **values: object) -> Prompt:
        speaker = member.id if member else ""
        return PROMPTS.render(
            name, shared=self._shared, speaker=speaker, sources=self._sources, member=member, **values
        )

    def describe(self, change: DraftChange) -> dict[str, str]:
        if change not in self._described:
            self._described[change] = PROMPTS.part("proposal", draft=self.draft, change=change)
        return {"proposal": self._described[change]}

    def checker(self, change: DraftChange | None, *more: str) -> QuotationChecker:
        return QuotationChecker([*self._shown, change.text if change else "", *more])

    async def propose(
        self, key: str, member: Member, revising: DraftChange | None = None, objections: Sequence[str] = ()
    ) -> tuple[DraftChange, str] | None:
        """The change, and the reason for it."""
        earlier = self.describe(revising) if revising else {"proposal": ""}
        prompt = self.prompt("propose", member=member, objections=objections, **earlier)
        evidence = await self._persona_evidence.on([self.draft.provision], member)
        reply = await self._journal.ask(
            key,
            *evidence.asking(prompt, self._proposal_type),
            tokens=proposal_tokens(self.draft),
        )
        if reply is None:
            return None
        checker = self.checker(reply.change, *objections, *evidence.texts, member.description)
        return reply.change, checker.check(reply.reason)

    async def poll(self, key: str, raters: Sequence[Member], change: DraftChange | None, suffix: str) -> Poll:
        shown = self.describe(change) if change else {"proposal": ""}
        return await self._poll(
            key, suffix, raters, Opinion, self.checker(change), first_reading=False, **shown
        )

    async def read(self, key: str, readers: Sequence[Member]) -> Poll:
        """Each also names the passage that is worst for them, and code supplies its words."""
        reply = reading_type(len(self.draft.live))
        return await self._poll(key, "", readers, reply, self.checker(None), first_reading=True, proposal="")

    async def _poll(
        self,
        key: str,
        suffix: str,
        raters: Sequence[Member],
        reply: type[Opinion],
        checker: QuotationChecker,
        **values: object,
    ) -> Poll:
        async def rate(rater: Member) -> tuple[Opinion | None, EvidenceShown]:
            evidence = await self._persona_evidence.on([self.draft.provision], rater)
            asking = evidence.asking(self.prompt("rate", member=rater, **values), reply)
            return await self._journal.ask(f"{key}/{rater.id}{suffix}", *asking), evidence

        opinions = await together(map(rate, raters))
        poll = Poll(asked=len(raters))
        for rater, (opinion, evidence) in zip(raters, opinions, strict=True):
            if opinion is None:
                poll.missing.append(rater.id)
            elif opinion.rating is None:
                poll.undecided.append(rater.id)
            else:
                shown = checker.besides([*evidence.texts, rater.description])
                reason = shown.check(opinion.reason)
                rating = Rating(rater=rater.id, value=opinion.rating, reason=reason)
                if opinion.rating < 0 and (tag := getattr(opinion, "passage", None)):
                    origin = self.draft.live[int(tag[1:]) - 1].origin
                    rating.passage, rating.quotation = origin.id, origin.text
                poll.ratings.append(rating)
        return poll

    @functools.cached_property
    def _proposal_type(self) -> type[Proposal]:
        return proposal_type(self.draft)
