"""The rolling summary. Each turn is summarised while the next is held, so nobody waits for it."""

from typing import Any

from apps.chambers.snapshot import MINISTER
from apps.llm.fitting import in_parts
from apps.llm.marks import told
from apps.procedures.plenary import replies
from apps.procedures.plenary.record import Contribution
from apps.procedures.plenary.sitting import PlenaryContext

MOST_RECENT = 20  # lines; there are more only while summaries keep failing
VERBS = {"speech": "said", "interruption": "interrupted", "answer": "answered"}


class Memory:
    def __init__(self, sitting: PlenaryContext) -> None:
        self.gaps = 0  # summaries that failed
        self._sitting = sitting
        self._summary = ""
        self._answer: list[str] = []  # the government's latest, which every party must be able to respond to
        self._recent: list[str] = []  # what the summary does not have yet

    def worded(self, said: Contribution) -> str:
        return f"{self._sitting.names[said.speaker]} {VERBS[said.kind]}: {told(said.text or '')}"

    def lines(self, positions: bool = True) -> list[str]:
        """The debate so far, the most important first."""
        sitting = self._sitting
        stands = [
            f"{sitting.names[party]} is {words}" for party, words in sitting.positions.items() if positions
        ]
        return [
            *[f"The debate so far: {self._summary}"] * bool(self._summary),
            *dict.fromkeys([*self._answer, *self._recent[-MOST_RECENT:]]),
            *stands,
        ]

    async def summarised(self, key: str) -> tuple[str, int]:
        """A new summary and how many recent lines it has. Nothing changes until `advance` is given them."""
        sitting = self._sitting
        if not self._recent:
            return self._summary, 0
        lines = self._recent[next(in_parts(self._recent, min(sitting.window, 20_000)))]
        prompt = sitting.prompt("summary_so_far", "", "", {}, summary=self._summary, said=lines)
        reply: Any = await sitting.journal.ask(
            key, prompt, replies.summary(sitting.lengths), tokens=sitting.lengths.tokens
        )
        self.gaps += reply is None
        return (reply.so_far, len(lines)) if reply else (self._summary, 0)

    def advance(self, summarised: tuple[str, int], turn: list[Contribution]) -> None:
        self._summary, done = summarised
        if turn[0].speaker == MINISTER and turn[0].text:
            self._answer = [self.worded(turn[0])]
        self._recent = [*self._recent[done:], *(self.worded(each) for each in turn if each.text)]
