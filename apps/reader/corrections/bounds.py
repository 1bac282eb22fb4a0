"""Where sections start and end."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from apps.reader.corrections import CorrectionError
from apps.reader.corrections.cutting import split
from apps.reader.corrections.naming import named, printed_passages, with_printed_name
from apps.reader.corrections.rebuilding import (
    find_passage,
    find_section,
    opening_of,
    rebuilt,
    with_passages,
)
from apps.reader.document import Section


def start_section(
    sections: Sequence[Section], passage_id: str, offset: int, number: str = "", heading: str = ""
) -> tuple[Section, ...]:
    """A new section runs from there to the end of the part. By default it has the number printed there."""
    index, position = find_passage(sections, passage_id)
    old = sections[index]
    before, after = split(old.passages[position], offset)
    kept, taken = [*old.passages[:position], *before], [*after, *old.passages[position + 1 :]]
    if not taken:
        raise CorrectionError("There are no words after that point.")
    # If it was taken for a quotation, then so was its text.
    quoted = len(list(takewhile(lambda each: each.quoted, taken)))
    taken[:quoted] = [replace(each, quoted=False) for each in taken[:quoted]]
    if not number and not heading and (opening := opening_of(taken[0].text)):
        number = opening.number
    start = taken[0].spans[0]
    later_notes = tuple(each for each in old.notes if not kept or (each.place.page or 0) > (start.page or 0))
    new = Section("", "unnumbered", None, "", None, start, tuple(taken), old.within, later_notes)
    new = with_printed_name(named(new, sections, number, heading))
    notes = tuple(each for each in old.notes if each not in later_notes)
    shortened = [replace(old, passages=tuple(kept), notes=notes)] if kept or old.head else []
    return rebuilt([*sections[:index], *shortened, new, *sections[index + 1 :]])


def merge_with_previous(sections: Sequence[Section], key: str) -> tuple[Section, ...]:
    """Its number, heading and text all become text of the part before it."""
    index = find_section(sections, key)
    if index == 0:
        raise CorrectionError("This is the first part, so there is none before it.")
    before, section = sections[index - 1], sections[index]
    if section.is_law and not before.is_law:
        raise CorrectionError(
            f"{before.label} is not part of the law. Say that it is, or else mark this part as not law."
        )
    merged = with_passages(before, [*before.passages, *printed_passages(section)])
    merged = replace(merged, notes=(*before.notes, *section.notes))
    return rebuilt([*sections[: index - 1], merged, *sections[index + 1 :]])
