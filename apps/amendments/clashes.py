"""Alterations that cannot both be made. People choose between them; nothing merges them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import PrintText, SectionLocator

Kind = Literal["same", "overlap", "same_point", "inside_struck"]
PROBLEMS: dict[Kind, str] = {
    "same": "make the same change",
    "overlap": "change the same or adjoining words",
    "same_point": "insert at the same point",
    "inside_struck": "cannot both stand: one strikes the provision that the other changes",
}


class Clash(NamedTuple):
    """Two alterations that cannot both be made, and why."""

    one: int  # places in the list that was checked
    other: int
    kind: Kind

    @property
    def problem(self) -> str:
        return PROBLEMS[self.kind]


def clashes_in(text: PrintText, alterations: Sequence[Alteration]) -> list[Clash]:
    by_section = defaultdict(list)
    for number, alteration in enumerate(alterations):
        by_section[alteration.section].append(number)
    return sorted(
        Clash(one, other, kind)
        for key, numbers in by_section.items()
        for one, other in combinations(numbers, 2)
        if (kind := _clash(text.locator(key), alterations[one], alterations[other]))
    )


def _clash(locator: SectionLocator, one: Alteration, other: Alteration) -> Kind | None:
    if one == other:
        return "same"
    if _strikes(locator, one, other) or _strikes(locator, other, one):
        return "overlap" if one.kind == other.kind else "inside_struck"
    if one.passage != other.passage or one.kind != other.kind:
        return None
    if one.text:
        return "same_point"
    for first, stop in _ranges(locator, one):
        for start, end in _ranges(locator, other):
            # Those that only touch clash too: one's instruction would cite words that the other removes.
            if first <= end and start <= stop:
                return "same_point" if first == stop == start == end else "overlap"
    return None


def _strikes(locator: SectionLocator, strike: Alteration, other: Alteration) -> bool:
    if strike.kind != "strike" or other.kind == "add_section":
        return False
    if other.kind == "add" and other.passage == strike.through:
        deeper = other.sibling(locator.section).depth > strike.sibling(locator.section).depth
        return deeper or strike.strikes_all_of(locator.section)
    return any(passage.id == other.passage for passage in strike.passages(locator.section))


def _ranges(locator: SectionLocator, alteration: Alteration) -> Iterator[tuple[int, int]]:
    for edit in alteration.edits:
        yield locator.index(alteration.passage, edit.start), locator.index(alteration.passage, edit.end)
