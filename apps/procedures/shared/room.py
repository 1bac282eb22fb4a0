"""What fits in a model's window. Lengths are in characters, and windows in tokens."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from apps.llm.fitting import runs_within
from apps.llm.interface import CHARACTERS_A_TOKEN
from apps.llm.replies import LONGEST_PROBLEM

SMALLEST_WINDOW = 4_000  # for a debate or a plenary
LONGEST_PIECE = 40_000
REPAIR_NOTE = LONGEST_PROBLEM + 100
T = TypeVar("T")


def prompt_budget(window: int, reply_tokens: int, longest: float = math.inf) -> int:
    """A second asking, with its note and its longer reply, must fit too."""
    return int(min((window - reply_tokens * 3 // 2) * CHARACTERS_A_TOKEN, longest)) - REPAIR_NOTE


def pieces(
    parts: Sequence[T], size: Callable[[T], int], window: int, two_summaries: int, merging: bool = False
) -> Iterator[list[T]]:
    """To summarise. Each takes about half the window, and two summaries fit, so every layer is smaller."""
    room = max(min(LONGEST_PIECE, 2 * window), two_summaries)
    sizes = [size(part) for part in parts]
    if merging:  # in a large window, a summary may have run past its asked length
        room = max(room, 2 * max(sizes))
    return (list(parts[part]) for part in runs_within(sizes, room))
