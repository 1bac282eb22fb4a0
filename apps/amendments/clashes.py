"""Alterations that cannot both be made. People choose between them; nothing merges them.

Any number of “(reduced by $1,000)” can follow one sum, and any number of new sections can follow one section.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import PrintText, SectionLocator
from apps.amendments.money import adjusts_a_sum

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


class _Footprint(NamedTuple):
    """What an alteration touches. It is worked out once, as each is compared with hundreds."""

    alteration: Alteration
    words: tuple[object, ...]  # equal for alterations that are the same, and quicker to compare
    struck: frozenset[str]  # ids of passages
    depth: int
    strikes_all: bool
    edits: tuple[tuple[int, int, bool], ...]  # ranges of tokens, and whether each only adjusts a sum


def clashes_in(
    text: PrintText, alterations: Sequence[Alteration], first: int | None = None, *, in_turn: bool = False
) -> list[Clash]:
    """With `first`, only the clashes that one of the first so many has a part in.

    A chamber adopts amendments `in_turn`, and can then take two that only touch or insert at one point.
    """
    by_section = defaultdict(list)
    for number, alteration in enumerate(alterations):
        by_section[alteration.section].append(number)
    found = []
    for key, numbers in by_section.items():
        if len(numbers) < 2 or (first is not None and numbers[0] >= first):
            continue
        prints = {number: _footprint(text.locator(key), alterations[number]) for number in numbers}
        for one, other in combinations(numbers, 2):
            if first is not None and one >= first:
                break
            if kind := _clash(prints[one], prints[other], in_turn):
                found.append(Clash(one, other, kind))
    return sorted(found)


def _footprint(locator: SectionLocator, alteration: Alteration) -> _Footprint:
    section, passage = locator.section, alteration.passage
    struck = alteration.passages(section) if alteration.kind == "strike" else ()
    return _Footprint(
        alteration,
        tuple(dict(alteration).values()),
        frozenset(each.id for each in struck),
        alteration.sibling(section).depth,
        alteration.strikes_all_of(section),
        tuple(
            (locator.index(passage, edit.start), locator.index(passage, edit.end), adjusts_a_sum(edit))
            for edit in alteration.edits
        ),
    )


def _clash(one: _Footprint, other: _Footprint, in_turn: bool) -> Kind | None:
    kind = one.alteration.kind
    only_adjusts = one.edits and all(adjusts for _, _, adjusts in one.edits)
    if one.words == other.words and not only_adjusts:
        return "same"
    if _strikes(one, other) or _strikes(other, one):
        return "overlap" if kind == other.alteration.kind else "inside_struck"
    if one.alteration.passage != other.alteration.passage or kind != other.alteration.kind:
        return None
    if one.alteration.text:
        # One new section simply follows another.
        return None if kind == "add_section" or in_turn else "same_point"
    if in_turn:
        overlaps = (
            first < end and start < stop for first, stop, _ in one.edits for start, end, _ in other.edits
        )
        return "overlap" if any(overlaps) else None
    for first, stop, adjusts in one.edits:
        for start, end, also_adjusts in other.edits:
            # Those that only touch clash too: one's instruction would cite words that the other removes.
            if first <= end and start <= stop and not (adjusts and also_adjusts):
                return "same_point" if first == stop == start == end else "overlap"
    return None


def _strikes(strike: _Footprint, other: _Footprint) -> bool:
    if not strike.struck or other.alteration.kind == "add_section":
        return False
    if other.alteration.kind == "add" and other.alteration.passage == strike.alteration.through:
        return other.depth > strike.depth or strike.strikes_all
    return other.alteration.passage in strike.struck
