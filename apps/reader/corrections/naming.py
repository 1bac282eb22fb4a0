"""A section's number and heading: fixing them, and moving their printed words in and out of its text."""

import re
from collections.abc import Sequence
from dataclasses import replace

from apps.reader.corrections import CorrectionError
from apps.reader.corrections.cutting import join, share_a_line, split
from apps.reader.corrections.rebuilding import find_section, opening_of, rebuilt, with_passages
from apps.reader.document import Passage, Section
from apps.reader.patterns import SCHEDULE

LONGEST_NUMBER_IN_PRINT = 24  # characters before a heading, as in a misread “SECTlON l5A.—”


def rename(sections: Sequence[Section], key: str, number: str, heading: str) -> tuple[Section, ...]:
    """Gives a part another number or heading. With no number, it is named by its heading."""
    index = find_section(sections, key)
    old = sections[index]
    if not old.is_law:
        raise CorrectionError(f"{old.label} is not part of the law. Say that it is, and then name it.")
    new = named(old, sections, number, heading)
    if (new.label, new.heading) == (old.label, old.heading):
        raise CorrectionError("That is the number and heading that it has.")
    if old.heading and not heading:
        new = _with_heading_as_text(new, old.heading)
    elif not old.head or (heading and not old.heading):
        new = with_printed_name(new)
    return rebuilt([*sections[:index], new, *sections[index + 1 :]])


def named(section: Section, sections: Sequence[Section], number: str, heading: str) -> Section:
    """`number` may come with its word, as in “Article 4” or “Schedule 2”."""
    section = replace(section, heading=heading or None)
    if schedule := SCHEDULE.match(number[:1].upper() + number[1:]):
        return replace(section, kind="schedule", number=None, label=schedule["label"])
    if number:
        opening = opening_of(number[0].upper() + number[1:]) or opening_of(f"Section {number}")
        if opening is None:
            raise CorrectionError(f"“{number}” is not a section's number. Give one such as 4, 12A or IV.")
        spelled_out = opening.family.noun if not number.startswith(opening.number) else ""
        noun = spelled_out or _usual_noun([section, *sections])
        return replace(section, kind="section", number=opening.number, label=f"{noun} {opening.number}")
    if not heading:
        raise CorrectionError("Give it a number or a heading.")
    if section.kind in ("section", "schedule", "unnumbered"):
        return replace(section, kind="unnumbered", number=None, label=heading)
    return section


def with_printed_name(section: Section) -> Section:
    """Its number and heading are no part of its text, so they move from the start of that to its head."""
    head, passages = list(section.head), list(section.passages)

    def take(length: int) -> None:
        taken, rest = split(passages[0], length)
        head.extend(replace(each, label="", depth=0) for each in taken)
        passages[:1] = rest

    if passages and not head:
        take(_length_of_name(passages[0].text, section))
    is_taken = any((section.heading or "").casefold() in each.text.casefold() for each in head)
    if passages and section.heading and not is_taken:
        take(_length_of_heading(passages[0].text, section.heading, 0))
    return with_passages(replace(section, head=tuple(head)), passages)


def printed_passages(section: Section) -> list[Passage]:
    """Its head and its text, as the paragraphs that they were before it was taken for a section."""
    if section.head and section.passages:
        last, first = section.head[-1], section.passages[0]
        if last.text and first.text and share_a_line(last, first) and (section.number or last.spans[0].box):
            return [*section.head[:-1], join(last, first), *section.passages[1:]]
    return [*section.head, *section.passages]


def _usual_noun(sections: Sequence[Section]) -> str:
    nouns = (each.label.removesuffix(each.number).strip() for each in sections if each.number)
    return next(nouns, "Section")


def _length_of_name(text: str, section: Section) -> int:
    if section.heading and (length := _length_of_heading(text, section.heading, LONGEST_NUMBER_IN_PRINT)):
        return length
    if section.kind == "schedule" and (schedule := SCHEDULE.match(text)):
        return schedule.end()
    opening = opening_of(text)
    # A bare number that is not its own is its first item's.
    if section.number and opening and (opening.family.noun or opening.number == section.number):
        return opening.end
    return 0


def _length_of_heading(text: str, heading: str, lead: int) -> int:
    """Words that a sentence goes on from are not a heading, though staff may name a section by them."""
    pattern = rf"(.{{0,{lead}}}?)(?i:{re.escape(heading)})(?: ?[.:—–]+ ?|$| (?=[(A-Z]))"
    found = re.match(pattern, text)
    if not found or len(found[1].split()) > 2:
        return 0
    is_a_number = not found[1] or opening_of(found[1]) or re.search(r"[\d.]", found[1])
    return found.end() if is_a_number else 0


def _with_heading_as_text(section: Section, heading: str) -> Section:
    start = section.head[-1].text.rfind(heading) if section.head else -1
    if start < 0:
        return section
    number, words = split(section.head[-1], start)
    passages = printed_passages(replace(section, head=tuple(words)))
    return with_passages(replace(section, head=(*section.head[:-1], *number)), passages)
