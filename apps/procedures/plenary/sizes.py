"""How much of each thing a plenary's prompts may hold, so that the largest still fits the model's window."""

from dataclasses import replace
from fractions import Fraction

from apps.procedures.interface import RunSetup
from apps.procedures.plenary.settings import PlenarySettings
from apps.procedures.shared.room import WindowShare, for_window
from apps.procedures.shared.speech_sizes import SpeechSizes

LONGEST_PROMPT = 80_000  # characters, however large the window
BALLOT_SHARE = WindowShare(Fraction(1, 12), most=12_000)  # all that one prompt puts to the vote
UNSUMMARISED_SHARE = WindowShare(Fraction(1, 4), most=20_000)  # what one call adds to the rolling summary

SMALL = SpeechSizes(line=300, speech=400, summary=500, reply_tokens=450, terse=True)
USUAL = SpeechSizes(line=400, speech=1_500, summary=1_500, reply_tokens=1_500, terse=False)


def sizes_for(window: int) -> SpeechSizes:
    return for_window(window, small=SMALL, medium=USUAL, large=USUAL)


def with_window_for_bill(setup: RunSetup[PlenarySettings]) -> RunSetup[PlenarySettings]:
    """The bill gets half the room that it has in other procedures, since the debate must fit beside it."""
    return replace(setup, window=setup.window // 2)
