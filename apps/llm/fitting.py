"""Shares lines out over prompts, or parts of one, without cutting any."""

from collections.abc import Iterable, Iterator, Mapping, Sequence


def in_parts(lines: Iterable[str], room: int) -> Iterator[slice]:
    """Runs of whole lines, each of which fits the room or is one line alone."""
    return runs_within((len(line) + 1 for line in lines), room)


def runs_within(lengths: Iterable[int], room: int) -> Iterator[slice]:
    """Runs of consecutive items, each of which fits the room or is one item alone. There is always one."""
    start = end = used = 0
    for length in lengths:
        if end > start and used + length > room:
            yield slice(start, end)
            start = end
            used = 0
        end += 1
        used += length
    yield slice(start, end)


def fairly_fitted(lists: Mapping[str, Sequence[str]], room: int) -> dict[str, list[str]]:
    """The start of each list. They take turns to add a line, and each stops at its first that is too long."""
    kept: dict[str, list[str]] = {name: [] for name in lists}
    for place in range(max(map(len, lists.values()), default=0)):
        for name, lines in lists.items():
            stopped = len(kept[name]) < place or place >= len(lines)
            if not stopped and len(lines[place]) < room:
                kept[name].append(lines[place])
                room -= len(lines[place]) + 1
    return kept
