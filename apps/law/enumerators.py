"""The labels of a law's units, such as (a), (1) and (iv), and how deep each lies."""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apps.reader.formats.markup import numeral
from apps.reader.patterns import roman_value

# Each kind of unit has its own kind of label: (a), (1), (A), (i), (I), (aa), (AA), (aaa).
RANKS = {
    "subsection": 1, "paragraph": 2, "subparagraph": 3, "clause": 4, "subclause": 5, "item": 6, "subitem": 7,
    "subsubitem": 8,
}  # fmt: skip
_FIRST_LABELS = {1: "a", 2: "1", 3: "A", 4: "i", 5: "I"}
_KEPT = 6  # of the ways to nest the lines so far, the best are kept


class Count(NamedTuple):
    """One way to read a label: (i) is the ninth subsection, or the first clause."""

    rank: int
    number: float  # a label that was slipped in, such as (3A), is a half more


@functools.lru_cache(maxsize=4096)
def counts_of(label: str) -> tuple[Count, ...]:
    """The label is without its brackets. There are none for a word, such as “other”."""
    found = re.fullmatch(r"(\d+|[a-z]+|[A-Z]+)(.*)", label)
    if not found:
        return ()
    core, extra = found[1], 0.5 if found[2] else 0
    if core.isdigit():
        return (Count(2, int(core) + extra),)
    upper = core.isupper()
    counts = []
    if value := roman_value(core):
        counts.append(Count(5 if upper else 4, value + extra))
    if len(set(core)) == 1 and len(core) <= 4:
        letter = ord(core[0].lower()) - 96
        counts.append(Count(3 if upper else 1, letter + 26 * (len(core) - 1) + extra))
        if len(core) == 2:
            counts.append(Count(7 if upper else 6, letter))
        if len(core) == 3 and not upper:
            counts.append(Count(8, letter))
    elif len(core) == 2 and not counts:
        counts.append(Count(3 if upper else 1, ord(core[0].lower()) - 96 + 0.5))  # (aa), (ab) in UK law
    return tuple(counts)


def count_near(label: str, rank: int) -> Count:
    """The reading of a label that is nearest to the rank expected."""
    counts = counts_of(label) or (Count(rank, 1),)
    return min(counts, key=lambda count: (count.rank != rank, count.number))


def labels_through(first: str, last: str, rank: int) -> list[str]:
    """All from the first to the last. Empty if they are not of one series."""
    series = [
        (start, end)
        for start in counts_of(first)
        for end in counts_of(last)
        if start.rank == end.rank and start.number < end.number and not start.number % 1 + end.number % 1
    ]
    if not series:
        return []
    start, end = min(series, key=lambda pair: (pair[0].rank != rank, pair[1].number))
    return [_label(start.rank, number) for number in range(int(start.number), int(end.number) + 1)]


def _label(rank: int, number: int) -> str:
    if rank in _FIRST_LABELS:
        return numeral(number, _FIRST_LABELS[rank])
    return numeral(number, "A" if rank == 7 else "a") * (3 if rank == 8 else 2)


class Labelled(NamedTuple):
    """A numbered line, with what the line before says of its place."""

    label: str
    runs_in: bool = False  # it shares a line with the unit that holds it
    led_into: bool = False  # the line before ends in a dash or a colon, or is only a heading
    after_flush: bool = False  # unnumbered words have closed the list before


class _Open(NamedTuple):
    """The latest item of a list that is still open."""

    item: Count
    level: int


_Lists = tuple[_Open, ...]
_Levels = tuple[int, "_Levels"] | None  # the last first


def levels_of(lines: Sequence[Labelled], first_rank: int = 0) -> list[int]:
    """The nesting that breaks the fewest conventions. A unit's level is its rank, unless it lies deeper."""
    best: dict[_Lists, tuple[float, _Levels]] = {(): (0, None)}
    for line in lines:
        reached: dict[_Lists, tuple[float, _Levels]] = {}
        for lists, (cost, levels) in best.items():
            for after, extra in _moves(lists, line, first_rank):
                if after not in reached or cost + extra < reached[after][0]:
                    reached[after] = (cost + extra, (after[-1].level, levels))
        ranked = sorted(reached.items(), key=lambda each: each[1][0])[:_KEPT]
        best = {lists: way for lists, way in ranked if way[0] < ranked[0][1][0] + 5}
    _, (_, levels) = min(best.items(), key=lambda each: each[1][0] + _lone_items(each[0][1:]))
    found = []
    while levels:
        found.append(levels[0])
        levels = levels[1]
    return found[::-1]


def _moves(lists: _Lists, line: Labelled, first_rank: int) -> Iterator[tuple[_Lists, float]]:
    """Each place that the line could take, with how unusual that would be."""
    for count in counts_of(line.label):
        late_start = 0 if count.number == 1 else 3 + min(count.number, 30) / 30
        if not lists:
            expected = 0 if count.rank == first_rank else late_start + 5 * bool(first_rank)
            yield (_Open(count, count.rank),), expected
            continue
        for depth, latest in enumerate(() if line.runs_in else lists):
            closing = _lone_items(lists[depth + 1 :]) + (2 if line.led_into else 0)
            if latest.item.rank == count.rank:
                step = count.number - latest.item.number
                leap = 0 if 0 < step <= 1 else 2 + min(abs(step), 30) / 10 + (1 if step <= 0 else 0)
                yield (*lists[:depth], _Open(count, latest.level)), closing + leap
            elif latest.item.rank > count.rank and not depth:
                yield (_Open(count, count.rank),), closing + 4.5  # inserted text that climbs out of its list
        holders = lists[:-1] if line.after_flush and not line.runs_in else lists
        rank, level = (holders[-1].item.rank, holders[-1].level) if holders else (count.rank - 1, 0)
        odd_rank = 0 if count.rank == rank + 1 else 1 if count.rank > rank else 2.5
        unannounced = 0 if line.led_into or line.runs_in else 1
        yield (*holders, _Open(count, max(count.rank, level + 1))), late_start + odd_rank + unannounced


def _lone_items(lists: _Lists) -> float:
    """A list seldom ends at its first item."""
    return 1.5 * sum(each.item.number == 1 for each in lists)
