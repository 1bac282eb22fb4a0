"""The summary that stands in for a transcript, which would soon outgrow any window."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from apps.journal.interface import Journal
from apps.llm.fitting import in_parts
from apps.llm.interface import Prompt
from apps.llm.replies import form
from apps.procedures.shared.speech_sizes import SpeechSizes


class SummaryUpdate(NamedTuple):
    """A new rolling summary that has not been applied yet."""

    summary: str
    lines_added: int


class RollingSummary(ABC):
    """A summary of what has been said, and the lines that it does not have yet.

    Asking and applying are separate steps, so that others can go on reading it while the model writes.
    """

    def __init__(self, journal: Journal, sizes: SpeechSizes, reply_name: str) -> None:
        self.summary = ""
        self.behind: list[str] = []  # the lines that the summary lacks, oldest first
        self._journal = journal
        self._reply_tokens = sizes.reply_tokens
        self._reply_type = form(reply_name, so_far=(sizes.summary_type, ...))

    @abstractmethod
    def _room(self) -> int:
        """How many characters of new lines one prompt can hold."""

    @abstractmethod
    def _prompt(self, lines: Sequence[str]) -> Prompt:
        """Asks for the summary with these lines added."""

    async def ask_for_update(self, key: str) -> SummaryUpdate | None:
        """With as many of the oldest lines as fit. None if the call failed, so that they stay behind."""
        lines = self.behind[next(in_parts(self.behind, self._room()))]
        reply = await self._journal.ask(key, self._prompt(lines), self._reply_type, tokens=self._reply_tokens)
        return SummaryUpdate(reply.so_far, len(lines)) if reply else None

    def apply(self, update: SummaryUpdate) -> None:
        self.summary = update.summary
        self.behind = self.behind[update.lines_added :]
