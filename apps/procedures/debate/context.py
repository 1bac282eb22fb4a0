"""What every part of one debate works with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from apps.amendments.quotations import QuotationChecker
from apps.evidence.interface import Library
from apps.journal.interface import Journal
from apps.procedures.debate.settings import DebateSettings
from apps.procedures.debate.sizes import LONGEST_PROMPT, DebateSizes, sizes_for
from apps.procedures.shared.room import prompt_room
from apps.procedures.shared.working_text import WorkingText


@dataclass(frozen=True)
class DebateContext:
    """The journal, settings and texts of one debate, which both sides share."""

    journal: Journal
    settings: DebateSettings
    window: int
    library: Library
    bill: WorkingText | None  # None for an issue
    language: str
    question: str = ""
    opening: str = ""  # the question and the bill in summary, which every prompt shares
    given: Sequence[str] = ()  # the texts that both sides have

    @property
    def sizes(self) -> DebateSizes:
        return sizes_for(self.window)

    @property
    def prompt_room(self) -> int:
        return prompt_room(self.window, self.sizes.reply_tokens, LONGEST_PROMPT)

    @cached_property
    def checker(self) -> QuotationChecker:
        return QuotationChecker([*self.given, self.settings.context])
