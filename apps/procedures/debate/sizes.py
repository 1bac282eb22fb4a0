"""How much of each thing a prompt may hold, so that the largest still fits the model's window."""

from typing import Any, NamedTuple

from apps.llm.interface import SMALL_WINDOW
from apps.procedures.shared.room import prompt_budget
from apps.procedures.shared.speech_length import speech_asked, speech_type

LONGEST_PROMPT = 36_000  # characters, however large the window


class Sizes(NamedTuple):
    window: int
    line: int  # characters, in a term, a red line or a claim
    speech: int
    items: int  # in any list
    part: int  # of a stored result, as it is shown
    tokens: int  # for a reply

    @classmethod
    def of(cls, window: int) -> "Sizes":
        if window < SMALL_WINDOW:
            return cls(window, 300, 400, 2, 2_300, 400)
        return (
            cls(window, 350, 900, 3, 4_000, 900)
            if window < 2 * SMALL_WINDOW
            else cls(window, 450, 1_200, 5, 10_000, 1_500)
        )

    @property
    def terse(self) -> bool:
        return self.window < SMALL_WINDOW

    @property
    def summary(self) -> int:
        """Of the bill, in every prompt."""
        return self.part * 2 // 5 if self.terse else self.part * 3 // 4

    @property
    def length(self) -> str:
        """Of a speech, as it is asked for."""
        return speech_asked(self.speech, self.terse)

    @property
    def spoken(self) -> Any:
        """The type of a speech."""
        return speech_type(self.speech, self.terse)

    @property
    def red_lines(self) -> int:
        return min(self.items, 3)

    @property
    def minutes(self) -> int:
        return 3 * self.speech // 2

    @property
    def budget(self) -> int:
        return prompt_budget(self.window, self.tokens, LONGEST_PROMPT)
