"""What both sides remember of the negotiation. It is made only of what both heard."""

from collections.abc import Mapping, Sequence

from apps.llm.interface import Prompt
from apps.llm.marks import told
from apps.procedures.debate.context import DebateContext
from apps.procedures.debate.prompting import PROMPTS
from apps.procedures.debate.record import NegotiationTurn
from apps.procedures.shared.rolling_summary import RollingSummary

VERBS = {
    "message": "said",
    "propose": "proposed terms",
    "confirm": "confirmed the terms",
    "deny": "denied the terms",
}


class DebateMemory(RollingSummary):
    """A rolling summary of the negotiation, with the latest turn kept out of it and given word for word."""

    def __init__(self, context: DebateContext, names: Mapping[str, str]) -> None:
        super().__init__(context.journal, context.sizes, reply_name="Minutes")
        self.last = ""  # the latest turn, but for its terms, which are on the table
        self.stale = 0  # turns after which the summary lacked some
        self._last_with_terms: list[str] = []  # empty until there is a turn
        self._context = context
        self._names = names

    async def add(self, turn: NegotiationTurn) -> None:
        self.behind += self._last_with_terms
        self.last = self._worded(turn)
        self._last_with_terms = [" ".join([self.last, *(f"Term: {told(each)}" for each in turn.terms)])]
        if not self.behind:
            return
        if update := await self.ask_for_update(f"negotiation/turn{turn.number}/summary"):
            self.apply(update)
        if self.behind:
            self.stale += 1

    @property
    def everything(self) -> list[str]:
        """For the closing account."""
        gap = f"({len(self.behind)} turns are missing here.)" if self.behind else ""
        return [self.summary, gap, *self._last_with_terms]

    def _worded(self, turn: NegotiationTurn) -> str:
        opening = f"Turn {turn.number}: {self._names[turn.side]}"
        if turn.action == "pass":
            return f"{opening} gave no usable reply, which is neither a yes nor a no."
        said = f"{opening} {VERBS[turn.action]}: {told(turn.text)}"
        if turn.crossed:
            said += f" The clerk struck the terms, for crossing the red line: {told(turn.crossed[0].line)}"
        return said

    def _room(self) -> int:
        return self._context.prompt_room - self._prompt([]).length

    def _prompt(self, lines: Sequence[str]) -> Prompt:
        context = self._context
        return PROMPTS.render(
            "minutes", turns=lines, question=context.question, summary=self.summary, sizes=context.sizes
        )
