"""Shares lines out over prompts, or parts of one, without cutting any."""

from collections.abc import Iterable, Iterator


def in_parts(lines: Iterable[str], room: int) -> Iterator[slice]:
    """Runs of whole lines, each of which fits the room or is one line alone."""
    return runs_within((len(line) + 1 for line in lines), room)


def runs_within(lengths: Iterable[int], room: int) -> Iterator[slice]:
    start = end = used = 0
    for length in lengths:
        if end > start and used + length > room:
            yield slice(start, end)
            start, used = end, 0
        end, used = end + 1, used + length
    yield slice(start, end)
