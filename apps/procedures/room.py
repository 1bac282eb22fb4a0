"""What fits in a model's window. Lengths are in characters, and windows in tokens."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from apps.llm.interface import CHARACTERS_A_TOKEN
from apps.llm.replies import LONGEST_PROBLEM, ONE_SENTENCE, words

SMALLEST_WINDOW = 4_000  # for a debate or a plenary
SMALL_WINDOW = 8_000  # below it, a speech is one sentence
LONGEST_PIECE = 40_000
REPAIR_NOTE = LONGEST_PROBLEM + 100
T = TypeVar("T")


def prompt_budget(window: int, reply_tokens: int, longest: int) -> int:
    """A second asking, with its note and its longer reply, must fit too."""
    return int(min((window - reply_tokens * 3 // 2) * CHARACTERS_A_TOKEN, longest)) - REPAIR_NOTE


def speech_type(longest: int, terse: bool) -> Any:
    return words(longest, ONE_SENTENCE if terse else None)


def speech_asked(longest: int, terse: bool) -> str:
    return "one short sentence" if terse else f"up to {longest // 10} words"


def pieces(
    parts: Sequence[T], size: Callable[[T], int], window: int, two_summaries: int
) -> Iterator[list[T]]:
    """To summarise. Each takes about half the window, and two summaries fit, so every layer is smaller."""
    room = max(min(LONGEST_PIECE, 2 * window), two_summaries)
    piece: list[T] = []
    for part in parts:
        if piece and sum(map(size, [*piece, part])) > room:
            yield piece
            piece = []
        piece.append(part)
    yield piece
