"""Which doubts a correction answers, and which gaps in the numbers it leaves or makes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, TypeVar

from apps.reader.corrections.rebuilding import opening_of
from apps.reader.document import Doubt, Section
from apps.reader.structure.openings import follows, is_first

D = TypeVar("D", bound=Doubt)
_OF_A_GAP = re.compile("is followed by|comes twice|first that was found|are out of order")
_NOT_FOUND = re.compile(r"not found: (.+)\.$")


class Gap(NamedTuple):
    """A place where the sections' numbers do not run on."""

    text: str
    section: Section  # the one to look in


def doubts_left(doubts: Sequence[D], old: Sequence[Section], new: Sequence[Section]) -> list[D]:
    """Each points at the section that now holds its place."""
    successors = _successors(old, new)
    was, now = list(_gaps(old)), {gap.text for gap in _gaps(new)}
    numbers = {section.number for section in new}
    left = []
    for doubt in doubts:
        before, after = successors.get(doubt.section, (None, None))
        here = [gap for gap in was if gap.section is before and _OF_A_GAP.search(doubt.text)]
        if own := [gap for gap in here if gap.text == doubt.text] or here:
            # One that does not name its section stands for the later gaps too.
            names_it = own[0].section.label.casefold() in doubt.text.casefold()
            answered = not any(gap.text in now for gap in (own if names_it else was[was.index(own[0]) :]))
        elif listed := _NOT_FOUND.search(doubt.text):
            answered = set(listed[1].split(", ")) <= numbers
        else:
            answered = bool(before and after and _is_cut_short(before, after))
        if not answered:
            left.append(replace(doubt, section=after.key) if after else doubt)
    return left


def new_doubts(doubts: Sequence[Doubt], old: Sequence[Section], new: Sequence[Section]) -> list[Doubt]:
    """A gap that was there before was either doubted then, or found by the reader to be as printed."""
    known = {gap.text for gap in _gaps(old)}
    is_gappy = len(known) > max(sum(bool(each.number) for each in old) / 2, 2)
    if is_gappy and not any(doubt.text in known for doubt in doubts):
        return []  # its numbers are not meant to run on, as where they are those of a code
    return [Doubt(text, at.key, at.start.page) for text, at in _gaps(new) if text not in known]


def _gaps(sections: Sequence[Section]) -> Iterator[Gap]:
    openings = ((each, opening_of(f"Section {each.number}")) for each in sections if each.number)
    numbered = [(section, opening) for section, opening in openings if opening]
    if numbered and not is_first(numbered[0][1]):
        yield Gap(f"The first that was found is {_name(numbered[0][0])}.", numbered[0][0])
    for (before, a), (after, b) in pairwise(numbered):
        starts_afresh = is_first(b) and before.within[:1] != after.within[:1]
        if before.number == after.number and not starts_afresh:
            yield Gap(f"{before.label} comes twice.", before)
        elif not follows(a, b) and not starts_afresh:
            yield Gap(f"{before.label} is followed by {_name(after)}.", before)


def _name(section: Section) -> str:
    return section.label[0].lower() + section.label[1:]


def _is_cut_short(before: Section, after: Section) -> bool:
    """A doubt about a part is that it holds what is not its own. Unnumbered matter must lose most of that."""
    if before.kind != after.kind:
        return True
    if before.number:
        return len(after.passages) < len(before.passages) and before.text.startswith(after.text)
    return 2 * len(after.text) < len(before.text)


def _successors(old: Sequence[Section], new: Sequence[Section]) -> dict[str, tuple[Section, Section]]:
    """Each old section with the new one that it became, by its old key. A correction changes one stretch."""

    def alike(one: Section, other: Section) -> bool:
        return (one.label, one.text) == (other.label, other.text)

    most = min(len(old), len(new))
    head = next((n for n in range(most) if not alike(old[n], new[n])), most)
    tail = next((n for n in range(most - head) if not alike(old[-1 - n], new[-1 - n])), most - head)
    changed = new[head : len(new) - tail] or [new[max(head - 1, 0)]]
    found = {}
    for index, section in enumerate(old):
        if index < head:
            found[section.key] = section, new[index]
        elif index >= len(old) - tail:
            found[section.key] = section, new[index - len(old)]
        else:
            same_name = (each for each in changed if each.label == section.label)
            same_text = (each for each in changed if each.text == section.text)
            found[section.key] = section, next(same_name, None) or next(same_text, changed[0])
    return found
