"""The running summary that stands in for the transcript. It is made only of what both sides heard."""

from collections.abc import Mapping
from typing import Any

from apps.llm.fitting import in_parts
from apps.llm.marks import told
from apps.llm.replies import ONE_SENTENCE, form, words
from apps.procedures.debate.agent import PROMPTS, DebateContext
from apps.procedures.debate.record import NegotiationTurn

VERBS = {
    "message": "said",
    "propose": "proposed terms",
    "confirm": "confirmed the terms",
    "deny": "denied the terms",
}


class DebateMemory:
    def __init__(self, hall: DebateContext, names: Mapping[str, str]) -> None:
        self.summary = ""
        self.last = ""  # the latest turn in its own words, but for its terms, which are on the table
        self.behind: list[str] = []  # earlier turns that the summary lacks
        self.stale = 0  # turns after which it lacked some
        self._hall, self._names = hall, names
        self._latest: list[str] = []

    async def add(self, turn: NegotiationTurn) -> None:
        self.behind += self._latest
        self.last = self._worded(turn)
        self._latest = [" ".join([self.last, *(f"Term: {told(each)}" for each in turn.terms)])]
        if self.behind:
            await self._catch_up(f"negotiation/turn{turn.number}/summary")
        self.stale += bool(self.behind)

    @property
    def everything(self) -> list[str]:
        """For the closing account."""
        return [
            self.summary,
            f"({len(self.behind)} turns are missing here.)" * bool(self.behind),
            *self._latest,
        ]

    def _worded(self, turn: NegotiationTurn) -> str:
        opening = f"Turn {turn.number}: {self._names[turn.side]}"
        if turn.action == "pass":
            return f"{opening} gave no usable reply, which is neither a yes nor a no."
        struck = (
            f" The clerk struck the terms, for crossing the red line: {told(turn.crossed[0].line)}"
            if turn.crossed
            else ""
        )
        return f"{opening} {VERBS[turn.action]}: {told(turn.text)}{struck}"

    async def _catch_up(self, key: str) -> None:
        hall, sizes = self._hall, self._hall.sizes
        values: dict[str, Any] = {"question": hall.question, "summary": self.summary, "sizes": sizes}
        room = sizes.budget - PROMPTS.render("minutes", turns=[], **values).length
        turns = self.behind[next(in_parts(self.behind, room))]
        reply_type = form(
            "Minutes", so_far=(words(sizes.minutes, ONE_SENTENCE if sizes.terse else None), ...)
        )
        prompt = PROMPTS.render("minutes", turns=turns, **values)
        reply: Any = await hall.journal.ask(key, prompt, reply_type, tokens=sizes.tokens)
        if reply:
            self.summary, self.behind = reply.so_far, self.behind[len(turns) :]
