"""The two things a persona is asked: to rate a text, and to propose a change to it."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, create_model, model_validator

from apps.amendments.draft import Action, Change, Draft
from apps.amendments.quotations import Quotable
from apps.journal.interface import Journal, together
from apps.llm.interface import Prompt
from apps.llm.prompts import Prompts
from apps.llm.replies import Prose, ReplyModel, Sentence
from apps.personas.persona import Member
from apps.procedures.consensus.record import Poll, Rating
from apps.procedures.matter import Matter

PROMPTS = Prompts(Path(__file__).parent / "prompts")
ECHOED_TAG = re.compile(r"^(?:\[P\d+\]:?|P\d+:) *")


class Opinion(ReplyModel):
    reason: Sentence
    rating: float | None = Field(ge=-1, le=1)


class Proposal(ReplyModel):
    reason: Sentence
    passage: str
    action: Action
    new_text: Prose

    @property
    def change(self) -> Change:
        return Change(self.action, int(self.passage[1:]) - 1, ECHOED_TAG.sub("", self.new_text))


class Floor:
    """One text before a panel. A rater is shown a change alone: never its author, reason or ratings."""

    def __init__(self, journal: Journal, matter: Matter, draft: Draft) -> None:
        self.draft = draft
        self._journal = journal
        self._matter = matter
        self._background = matter.background(draft.provision)
        self._shown = [matter.title, matter.question, draft.provision.title, draft.text]
        self._shown += [extract.text for extract in self._background.extracts]
        self._shown += [struck.text for passage in draft.provision.passages for struck in passage.struck]

    async def propose(self, key: str, member: Member) -> tuple[Change, str] | None:
        """The change, and the reason for it."""
        longest = max(len(line.text) for line in self.draft.live)
        prompt = self._prompt("propose", member)
        reply = await self._journal.ask(key, prompt, self._proposal_type, tokens=300 + longest // 2)
        if reply is None:
            return None
        return reply.change, Quotable([*self._shown, reply.new_text]).check(reply.reason)

    async def poll(
        self, key: str, raters: Sequence[Member], change: Change | None = None, suffix: str = ""
    ) -> Poll:
        wording = self.draft.wording(change) if change else ""
        quotable = Quotable([*self._shown, wording])
        prompts = [self._prompt("rate", rater, change=change, wording=wording) for rater in raters]
        opinions = await together(
            self._journal.ask(f"{key}/{rater.id}{suffix}", prompt, Opinion)
            for rater, prompt in zip(raters, prompts, strict=True)
        )
        poll = Poll(asked=len(raters))
        for rater, opinion in zip(raters, opinions, strict=True):
            if opinion is None:
                poll.missing.append(rater.id)
            elif opinion.rating is None:
                poll.undecided.append(rater.id)
            else:
                reason = quotable.check(opinion.reason)
                poll.ratings.append(Rating(rater=rater.id, value=opinion.rating, reason=reason))
        return poll

    def _prompt(self, name: str, member: Member, **values: object) -> Prompt:
        shared = {"matter": self._matter, "draft": self.draft, "background": self._background}
        return PROMPTS.render(name, member=member, **shared, **values)

    @cached_property
    def _proposal_type(self) -> type[Proposal]:
        """Names only this text's passages, and rejects a change that changes nothing."""

        class Checked(Proposal):
            @model_validator(mode="after")
            def changes_something(proposal) -> Self:
                self.draft.wording(proposal.change)
                return proposal

        tags = tuple(f"P{n}" for n in range(1, len(self.draft.live) + 1))
        one_of: Any = Literal
        return create_model("Proposal", __base__=Checked, passage=(one_of[tags], ...))
