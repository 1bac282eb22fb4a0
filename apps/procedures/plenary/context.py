"""What every part of one plenary works with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from apps.amendments.quotations import QuotationChecker
from apps.chambers.snapshot import ChamberSnapshot
from apps.evidence.interface import Library
from apps.journal.interface import Journal
from apps.llm.fitting import fairly_fitted
from apps.llm.interface import Prompt
from apps.procedures.plenary.prompting import PROMPTS
from apps.procedures.plenary.record import Hansard
from apps.procedures.plenary.roll_calls import RollCallSearch
from apps.procedures.plenary.sizes import BALLOT_SHARE, LONGEST_PROMPT, sizes_for
from apps.procedures.shared.bill_lookup import BillLookup
from apps.procedures.shared.room import prompt_room
from apps.procedures.shared.speech_sizes import SpeechSizes

FRAME = 100  # characters around the lines that are fitted in


@dataclass
class PlenaryContext:
    """The journal, chamber, text and record of one plenary, and the prompts made from them."""

    journal: Journal
    chamber: ChamberSnapshot
    language: str  # by name
    lookup: BillLookup
    library: Library
    window: int
    record: Hansard
    positions: dict[str, str] = field(default_factory=dict)  # each party's latest, as others are told it
    crowded: int = 0  # prompts that had no room for all that they might have held

    @cached_property
    def sizes(self) -> SpeechSizes:
        return sizes_for(self.window)

    @property
    def longest_item(self) -> int:
        return BALLOT_SHARE.room(self.window)

    @cached_property
    def names(self) -> dict[str, str]:
        return {member.id: member.name for member in self.chamber.members}

    @cached_property
    def texts(self) -> list[str]:
        working_text = self.lookup.working_text
        return [
            *working_text.preamble,
            self._about_chamber,
            self.lookup.impact.overview if self.lookup.impact else "",
            *working_text.quotable(working_text.provisions),
            *working_text.letters.texts_on(),
        ]

    @property
    def moved(self) -> list[str]:
        """The motions and amendments so far, with any words drafted for them."""
        items = self.record.items
        drafted = [each.new_text for item in items for each in item.drafted]
        return [*(item.formal or item.text for item in items), *drafted]

    @cached_property
    def roll_calls(self) -> RollCallSearch:
        return RollCallSearch(self.chamber)

    @cached_property
    def checker(self) -> QuotationChecker:
        return QuotationChecker(self.texts)

    @cached_property
    def short_opening(self) -> str:
        """The opening of prompts that need only the bill's summary."""
        bill = PROMPTS.part("summarised", lookup=self.lookup) if self.lookup.summary else self.lookup.opening
        return f"{bill}\n\n{self._about_chamber}"

    @cached_property
    def long_opening(self) -> str:
        """The opening with the whole text too, if that is short."""
        return f"{self.lookup.opening}\n\n{self._about_chamber}"

    def prompt(
        self, template: str, shared: str, speaker: str, lists: Mapping[str, Sequence[str]], **values: Any
    ) -> Prompt:
        """A prompt with as much of the `lists` as there is room for. Each starts with its most important."""

        def render(shown: Mapping[str, Sequence[str]]) -> Prompt:
            left_out = {name: len(lists[name]) - len(shown[name]) for name in lists}
            return PROMPTS.render(
                template, shared=shared, speaker=speaker, shown=shown, left_out=left_out, **values
            )

        values |= {"sizes": self.sizes, "language": self.language, **self._offices}
        if (prompt := render(lists)).length <= self._room:
            return prompt
        self.crowded += 1
        bare = render({name: [] for name in lists})
        return render(fairly_fitted(lists, self._room - bare.length - FRAME))

    @property
    def _offices(self) -> dict[str, Any]:
        """Who defends the bill, and whom a motion asks to act."""
        if self.chamber.has_government:
            return {"has_government": True, "defender": "the government", "executive": "the government"}
        return {"has_government": False, "defender": "the bill manager", "executive": "the executive"}

    @cached_property
    def _room(self) -> int:
        return prompt_room(self.window, self.sizes.reply_tokens, LONGEST_PROMPT)

    @cached_property
    def _about_chamber(self) -> str:
        return PROMPTS.part("chamber", chamber=self.chamber)
