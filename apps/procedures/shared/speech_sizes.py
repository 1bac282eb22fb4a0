"""The sizes that every procedure with spoken turns must state."""

from dataclasses import dataclass
from typing import Any

from apps.llm.replies import ONE_SENTENCE, words


@dataclass(frozen=True, kw_only=True)
class SpeechSizes:
    """The most that a speaker may write of each thing, in characters."""

    line: int  # a single point, such as a term, a claim or a position
    speech: int
    summary: int  # the rolling summary of what has been said
    reply_tokens: int
    terse: bool  # whether a speech is one sentence

    @property
    def speech_type(self) -> Any:
        return words(self.speech, ONE_SENTENCE if self.terse else None)

    @property
    def summary_type(self) -> Any:
        return words(self.summary, ONE_SENTENCE if self.terse else None)

    @property
    def asked(self) -> str:
        """The length of a speech, in the words of a prompt."""
        return "one short sentence" if self.terse else f"up to {self.speech // 10} words"
