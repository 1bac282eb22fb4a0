"""Places a persona among a note's groups, and works out what they then stand to gain or lose."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from apps.journal.interface import Journal, together
from apps.llm.interface import Prompt
from apps.llm.marks import unmarked
from apps.llm.replies import YesOrNo
from apps.personas.persona import Member
from apps.procedures.shared.impact.note import EVERYONE, WEIGHTS, Direction, Effect
from apps.procedures.shared.once import Once, digest
from apps.procedures.shared.prompting import PROMPTS

# A person belongs to a group. A party or an advocate champions it.
Relation = Literal["belongs", "champions"]
PLACED_AS: dict[Relation, str] = {"belongs": "among", "champions": "on the side of"}
# A small model says yes too readily. Even odds are put where it gives these log-odds.
EVEN_ODDS = 2.0
LIKELY = 0.5
TOKENS = 20


class Touch(NamedTuple):
    """One effect, and how likely it is that a persona is in its group."""

    effect: Effect
    likelihood: float

    @property
    def weight(self) -> float:
        return self.likelihood * WEIGHTS[self.effect.size]


class Stake(NamedTuple):
    """How the effects in one note touch one persona."""

    touches: Sequence[Touch]
    relation: Relation = "belongs"

    @property
    def rating(self) -> float:
        """Their largest gain less their largest loss. A sum would count one group under two names twice."""
        gain, loss = self.largest("gain"), self.largest("lose")
        return round((gain.weight if gain else 0) - (loss.weight if loss else 0), 3)

    def largest(self, direction: Direction) -> Touch | None:
        return max(
            (each for each in self.touches if each.effect.direction == direction),
            key=lambda each: each.weight,
            default=None,
        )

    @property
    def worst(self) -> Effect | None:
        """Their largest loss, if they have any."""
        loss = self.largest("lose")
        return loss.effect if loss and loss.likelihood else None

    @property
    def account(self) -> str:
        """What the rating was worked out from, in code's words. It is no statement of the persona's."""
        placed = PLACED_AS[self.relation]
        largest = (self.largest("gain"), self.largest("lose"))
        sentences = [
            f"{'Counted' if likelihood >= LIKELY else 'Perhaps'} {placed} {effect.group}, "
            f"who {effect.direction}: {effect.what}."
            for effect, likelihood in sorted(filter(None, largest), key=lambda each: -each.weight)
            if likelihood
        ]
        return " ".join(sentences) or f"Not {placed} any group that it affects."


class Placer:
    """Asks about one group at a time, so that no order can bias the answer.

    The question shows neither the text nor who gains. So one answer serves for every note with that group.
    """

    def __init__(self, journal: Journal, relation: Relation = "belongs") -> None:
        self._journal = journal
        self._relation = relation
        self._answers = Once[YesOrNo | None]()

    async def stake(self, member: Member, effects: Iterable[Effect]) -> Stake | None:
        """None if any question got no answer."""
        effects = list(effects)
        answers = await together(self._ask(member, each.group) for each in effects)
        touches = [
            Touch(effect, _likelihood(answer))
            for effect, answer in zip(effects, answers, strict=True)
            if answer
        ]
        return Stake(touches, self._relation) if len(touches) == len(effects) else None

    def key(self, member: Member, group: str) -> str:
        return f"{self._relation}/{member.id}/{digest(unmarked(group).casefold())}"

    async def _ask(self, member: Member, group: str) -> YesOrNo | None:
        if group.casefold() == EVERYONE:
            return YesOrNo(answer="yes")

        async def ask() -> YesOrNo | None:
            # In lower case like its key, or the prompt would depend on which note came first.
            name = unmarked(group).casefold()
            prompt = placing_prompt(self._relation, member, name)
            return await self._journal.ask(key, prompt, YesOrNo, tokens=TOKENS)

        key = self.key(member, group)
        return await self._answers.get(key, ask)


def placing_prompt(relation: Relation, member: Member, group: str) -> Prompt:
    return PROMPTS.render(relation, speaker=member.id, member=member, group=group)


def _likelihood(reply: YesOrNo) -> float:
    if reply.answer == "no":
        return 0  # however faint the no, or everyone untouched would count as a mild objector
    if reply.log_odds is None:
        return 1
    return round((1 + math.tanh((reply.log_odds - EVEN_ODDS) / 2)) / 2, 4)  # the logistic function
