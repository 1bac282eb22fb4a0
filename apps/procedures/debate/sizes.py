"""How much of each thing a debate's prompts may hold, so that the largest still fits the model's window."""

from dataclasses import dataclass

from apps.procedures.shared.room import for_window
from apps.procedures.shared.speech_sizes import SpeechSizes

LONGEST_PROMPT = 36_000  # characters, however large the window


@dataclass(frozen=True, kw_only=True)
class DebateSizes(SpeechSizes):
    """A debate's sizes for one kind of window, in characters."""

    items: int  # in any list
    part: int  # of a notebook's entry, as it is shown
    bill_summary: int  # which opens every prompt

    @property
    def red_lines(self) -> int:
        return min(self.items, 3)


SMALL = DebateSizes(
    line=300, speech=400, summary=600, reply_tokens=400, terse=True, items=2, part=2_300, bill_summary=920
)
MEDIUM = DebateSizes(
    line=350,
    speech=900,
    summary=1_350,
    reply_tokens=900,
    terse=False,
    items=3,
    part=4_000,
    bill_summary=3_000,
)
LARGE = DebateSizes(
    line=450,
    speech=1_200,
    summary=1_800,
    reply_tokens=1_500,
    terse=False,
    items=5,
    part=10_000,
    bill_summary=7_500,
)


def sizes_for(window: int) -> DebateSizes:
    return for_window(window, small=SMALL, medium=MEDIUM, large=LARGE)
