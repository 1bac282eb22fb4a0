"""What every part of one plenary works with, and what its speakers remember of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from apps.amendments.quotations import Quotable
from apps.chambers.house import LANGUAGES, House, Language
from apps.journal.interface import Journal
from apps.library.interface import Library
from apps.llm.fitting import in_parts
from apps.llm.interface import CHARACTERS_A_TOKEN, Prompt
from apps.llm.prompts import Prompts
from apps.llm.replies import LONGEST_PROBLEM, ONE_SENTENCE, words
from apps.procedures.briefing import SMALL_WINDOW
from apps.procedures.opinion import COMMON
from apps.procedures.papers import Papers
from apps.procedures.plenary.record import Hansard

PROMPTS = Prompts(Path(__file__).parent / "prompts", COMMON)
SMALLEST_WINDOW = 4_000  # tokens
LONGEST_PROMPT = 60_000  # characters
FRAME = 200  # characters around lines that are fitted in, with the note of how many are not


class Lengths(NamedTuple):
    """In characters, but for `tokens`."""

    line: int
    speech: int
    summary: int
    tokens: int
    terse: bool

    @classmethod
    def of(cls, window: int) -> "Lengths":
        return (
            cls(300, 400, 500, 450, True) if window < SMALL_WINDOW else cls(400, 1_500, 1_500, 1_500, False)
        )

    @property
    def spoken(self) -> Any:
        return words(self.speech, ONE_SENTENCE if self.terse else None)

    @property
    def asked(self) -> str:
        return "one short sentence" if self.terse else f"up to {self.speech // 10} words"


@dataclass
class Sitting:
    journal: Journal
    house: House
    language: Language
    papers: Papers
    library: Library
    window: int
    record: Hansard
    positions: dict[str, str] = field(default_factory=dict)  # each party's latest, as others are told it
    crowded: int = 0  # prompts that had no room for all that they might have held

    @cached_property
    def lengths(self) -> Lengths:
        return Lengths.of(self.window)

    @cached_property
    def names(self) -> dict[str, str]:
        return {member.id: member.name for member in self.house.members}

    @cached_property
    def texts(self) -> list[str]:
        matter = self.papers.matter
        return [matter.title, matter.question, *(each.whole for each in matter.provisions)]

    @cached_property
    def quotable(self) -> Quotable:
        return Quotable(self.texts)

    @cached_property
    def short(self) -> str:
        """The opening of prompts that need only the bill's summary."""
        brief = (
            PROMPTS.part("summarised", papers=self.papers) if self.papers.briefing else self.papers.opening
        )
        return f"{brief}\n\n{self._chamber}"

    @cached_property
    def long(self) -> str:
        """The opening with the whole text too, if that is short."""
        return f"{self.papers.opening}\n\n{self._chamber}"

    def prompt(
        self, template: str, shared: str, speaker: str, lines: Sequence[str] = (), **values: Any
    ) -> Prompt:
        """With as many of the `lines` as there is room for. They come most important first."""
        values |= {
            "lengths": self.lengths,
            "language": LANGUAGES[self.language],
            "shared": shared,
            "speaker": speaker,
        }
        prompt = PROMPTS.render(template, lines=lines, left_out=0, **values)
        if prompt.length <= self._budget or not lines:
            return prompt
        room = self._budget - PROMPTS.render(template, lines=[], left_out=0, **values).length - FRAME
        shown = lines[next(in_parts(lines, room))] if len(lines[0]) < room else []
        self.crowded += 1
        return PROMPTS.render(template, lines=shown, left_out=len(lines) - len(shown), **values)

    @cached_property
    def _budget(self) -> int:
        room = (self.window - self.lengths.tokens * 3 // 2) * CHARACTERS_A_TOKEN
        return int(min(room, LONGEST_PROMPT)) - LONGEST_PROBLEM - 100

    @cached_property
    def _chamber(self) -> str:
        return PROMPTS.part("chamber", house=self.house)
