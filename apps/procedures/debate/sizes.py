"""How much of each thing a prompt may hold, so that the largest still fits the model's window."""

from typing import Any, NamedTuple

from apps.llm.interface import CHARACTERS_A_TOKEN
from apps.llm.replies import LONGEST_PROBLEM, ONE_SENTENCE, words
from apps.procedures.briefing import SMALL_WINDOW

SMALLEST_WINDOW = 4_000  # tokens
LONGEST_PROMPT = 36_000  # characters, however large the window
REPAIR_NOTE = LONGEST_PROBLEM + 100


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
        return "one short sentence" if self.terse else f"up to {self.speech // 10} words"

    @property
    def spoken(self) -> Any:
        """The type of a speech."""
        return words(self.speech, ONE_SENTENCE if self.terse else None)

    @property
    def red_lines(self) -> int:
        return min(self.items, 3)

    @property
    def minutes(self) -> int:
        return 3 * self.speech // 2

    @property
    def budget(self) -> int:
        """Characters in a prompt. A second asking, with its note and its longer reply, must fit too."""
        room = (self.window - self.tokens * 3 // 2) * CHARACTERS_A_TOKEN
        return int(min(room, LONGEST_PROMPT)) - REPAIR_NOTE
