"""Turns a model's context window into room for text. Windows are in tokens, and room is in characters.

No procedure does this arithmetic itself. It states a `WindowShare`, or a size for each kind of window.
"""

import math
from fractions import Fraction
from typing import NamedTuple, TypeVar

from apps.llm.interface import CHARACTERS_A_TOKEN, SMALL_WINDOW
from apps.llm.replies import LONGEST_PROBLEM

T = TypeVar("T")

SMALLEST_WINDOW = 4_000  # for a debate or a plenary
LARGE_WINDOW = 2 * SMALL_WINDOW
# Shares use the usual length of a token. A whole prompt must surely fit, so it uses a shorter one.
USUAL_CHARACTERS_A_TOKEN = 4
REPAIR_NOTE = LONGEST_PROBLEM + 100  # characters added to a prompt whose reply was malformed


class WindowShare(NamedTuple):
    """The part of a window that one kind of text may fill."""

    fraction: Fraction
    most: float = math.inf  # characters, however large the window

    def room(self, window: int) -> int:
        characters = math.floor(window * USUAL_CHARACTERS_A_TOKEN * self.fraction)
        return int(min(characters, self.most))


def prompt_room(window: int, reply_tokens: int, most: float = math.inf) -> int:
    """For a whole prompt. A second asking, with its note and its longer reply, must fit too."""
    longer_reply = reply_tokens * 3 // 2
    return int(min((window - longer_reply) * CHARACTERS_A_TOKEN, most)) - REPAIR_NOTE


def is_small(window: int) -> bool:
    """Whether models must be asked to be terse."""
    return window < SMALL_WINDOW


def for_window(window: int, *, small: T, medium: T, large: T) -> T:
    """Picks the sizes that suit the window."""
    if is_small(window):
        return small
    return medium if window < LARGE_WINDOW else large
