"""Summarises a text of any length in layers: its parts in pieces, then those summaries, down to one.

`paragraph_summary` and `structured_summary` each say what a piece is asked, and leave the layering to this.
"""

from collections.abc import Callable, Coroutine, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from apps.journal.interface import together
from apps.llm.fitting import runs_within
from apps.procedures.shared.room import WindowShare

T = TypeVar("T")

PIECE_SHARE = WindowShare(Fraction(1, 2), most=40_000)


class PlannedLayer(NamedTuple):
    """What one layer is expected to take, for an estimate."""

    calls: int
    characters: int  # that its calls read between them


class SummaryLayers:
    """The layering of one kind of summary in one window."""

    def __init__(self, window: int, two_summaries: int) -> None:
        # Two summaries must fit in a piece, or a layer might be no smaller than the one before.
        self._room = max(PIECE_SHARE.room(window), two_summaries)

    def plan(self, sizes: Sequence[int], summary_size: int) -> list[PlannedLayer]:
        """The layers for parts of these sizes, if every summary has the size given."""
        layers: list[PlannedLayer] = []
        while not layers or len(sizes) > 1:
            calls = len(list(runs_within(sizes, self._room)))
            layers.append(PlannedLayer(calls, sum(sizes)))
            sizes = [summary_size] * calls
        return layers

    async def summarise(
        self,
        parts: Sequence[T],
        size: Callable[[T], int],
        summarise_piece: Callable[[int, int, Sequence[T]], Coroutine[Any, Any, T | None]],
    ) -> tuple[T | None, int]:
        """Returns the last summary, if there is one, and how many pieces got no answer on the way.

        `summarise_piece` is given the layer's number, the piece's number and the piece.
        """
        layer = unanswered = 0
        while layer == 0 or len(parts) > 1:
            sizes = [size(part) for part in parts]
            room = self._room
            if layer > 0:  # in a large window, a summary may have run past its asked length
                room = max(room, 2 * max(sizes))
            pieces = [parts[run] for run in runs_within(sizes, room)]
            summaries = await together(
                summarise_piece(layer, number, piece) for number, piece in enumerate(pieces)
            )
            parts = [summary for summary in summaries if summary is not None]
            unanswered += len(pieces) - len(parts)
            layer += 1
        return (parts[0] if parts else None), unanswered
