"""What is part of the law, and what is only printed with it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from apps.reader.corrections import CorrectionError
from apps.reader.corrections.cutting import split
from apps.reader.corrections.rebuilding import (
    find_passage,
    find_section,
    opening_of,
    rebuilt,
    with_passages,
)
from apps.reader.document import Passage, Section
from apps.reader.patterns import SCHEDULE

SET_APART = " (set apart)"


def set_apart(sections: Sequence[Section], first: str, offset: int, last: str) -> tuple[Section, ...]:
    """From an offset in the passage `first` to the end of `last`, which is a passage's id or a part's key."""
    start = _find(sections, first, at_end=False)
    end = _find(sections, last, at_end=True)
    if end < start:
        raise CorrectionError("The range ends before it starts.")
    corrected: list[Section] = []
    for index, section in enumerate(sections):
        if not section.is_law or not start[0] <= index <= end[0]:
            corrected.append(section)
            continue
        stop = end[1] + 1 if index == end[0] else len(section.passages)
        before: list[Passage] = []
        inside = list(section.passages[:stop])
        if index == start[0] and inside:
            kept, taken = split(inside[start[1]], offset)
            before, inside = [*inside[: start[1]], *kept], [*taken, *inside[start[1] + 1 :]]
        corrected += _without(section, before, inside, section.passages[stop:])
    if corrected == list(sections):
        raise CorrectionError("None of that is taken for law as it is.")
    return rebuilt(corrected)


def make_law(sections: Sequence[Section], key: str) -> tuple[Section, ...]:
    """A section or a schedule that staff set apart gets its number back."""
    index = find_section(sections, key)
    old = sections[index]
    if old.is_law:
        raise CorrectionError(f"{old.label} is part of the law as it is.")
    label = old.label.removesuffix(SET_APART)
    new = replace(old, kind="unnumbered", label=label)
    if SCHEDULE.match(label):
        new = replace(new, kind="schedule")
    elif (opening := opening_of(label)) and opening.family.noun and opening.end == len(label):
        new = replace(new, kind="section", number=opening.number)
    return rebuilt([*sections[:index], new, *sections[index + 1 :]])


def _find(sections: Sequence[Section], name: str, *, at_end: bool) -> tuple[int, int]:
    if "." in name:
        return find_passage(sections, name)
    index = find_section(sections, name)
    return index, max(len(sections[index].passages) - 1, 0) if at_end else 0


def _without(
    section: Section, before: Sequence[Passage], inside: Sequence[Passage], after: Sequence[Passage]
) -> Iterator[Section]:
    """The section closes up around what is taken out of it, which then stands next to it."""
    if not before and not after:
        yield replace(section, kind="excluded", number=None, label=section.label + SET_APART)
        return
    if not inside:
        yield section
        return
    label = f"From {section.label[0].lower()}{section.label[1:]}{SET_APART}"
    apart = with_passages(
        Section("", "excluded", None, label, None, inside[0].spans[0], (), section.within), inside
    )
    rest = with_passages(section, [*before, *after]) if after else replace(section, passages=tuple(before))
    if before or section.head:
        yield from (rest, apart)
    else:
        yield from (apart, replace(rest, start=after[0].spans[0]))
