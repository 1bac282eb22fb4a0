"""What speakers remember of the debate. Each turn is summarised during the next, so nobody waits for it."""

from collections.abc import Awaitable, Sequence
from typing import Any

from apps.chambers.snapshot import MINISTER
from apps.journal.interface import together
from apps.llm.interface import Prompt
from apps.llm.marks import told
from apps.procedures.plenary.context import PlenaryContext
from apps.procedures.plenary.record import Contribution
from apps.procedures.plenary.sizes import UNSUMMARISED_SHARE
from apps.procedures.shared.rolling_summary import RollingSummary, SummaryUpdate

MOST_RECENT = 20  # lines; there are more only while summaries keep failing
VERBS = {"speech": "said", "interruption": "interrupted", "answer": "answered"}


class PlenaryMemory(RollingSummary):
    """A rolling summary of the debate, with the minister's latest answer and each party's position."""

    def __init__(self, context: PlenaryContext) -> None:
        super().__init__(context.journal, context.sizes, reply_name="Summary")
        self.failures = 0  # calls for the summary that got no answer
        self._context = context
        self._answer: list[str] = []  # the government's latest, which every party must be able to respond to

    def worded(self, said: Contribution) -> str:
        return f"{self._context.names[said.speaker]} {VERBS[said.kind]}: {told(said.text or '')}"

    def lines(self) -> list[str]:
        """The debate so far and where each party stands, the most important first."""
        names, positions = self._context.names, self._context.positions
        return [*self._said(), *(f"{names[party]} is {words}" for party, words in positions.items())]

    def first_line(self) -> list[str]:
        """For short prompts: the summary or, until there is one, the most important thing said."""
        return self._said()[:1]

    async def record(self, key: str, holding: Awaitable[list[Contribution]]) -> None:
        """Summarises the earlier turns while this one is held. Nothing changes until both are done."""
        both: list[Any] = [self._update(key), holding]
        update, turn = await together(both)
        if update:
            self.apply(update)
        if turn[0].speaker == MINISTER and turn[0].text:
            self._answer = [self.worded(turn[0])]
        self.behind += [self.worded(each) for each in turn if each.text]

    async def _update(self, key: str) -> SummaryUpdate | None:
        if not self.behind:
            return None
        update = await self.ask_for_update(key)
        if update is None:
            self.failures += 1
        return update

    def _said(self) -> list[str]:
        recent = list(dict.fromkeys([*self._answer, *self.behind[-MOST_RECENT:]]))
        return [f"The debate so far: {self.summary}", *recent] if self.summary else recent

    def _room(self) -> int:
        return UNSUMMARISED_SHARE.room(self._context.window)

    def _prompt(self, lines: Sequence[str]) -> Prompt:
        return self._context.prompt(
            "summary_so_far", shared="", speaker="", lists={}, summary=self.summary, said=lines
        )
