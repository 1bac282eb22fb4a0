"""Doubts about the run of section numbers: gaps, repeats, and disagreement with the contents."""

import re
from collections.abc import Iterator
from itertools import pairwise

from apps.reader.document import Doubt, Section
from apps.reader.structure.candidates import Survey, follows_formula
from apps.reader.structure.openings import SectionOpening, follows, is_first

_MOST_NAMED = 8
_OPENS_WITH_FIGURE = re.compile(r"(?:[^\W\d]{3,9}\.? |§ ?)?(\d{1,6})\b")


def doubt_numbers(sections: list[Section], chain: list[SectionOpening], survey: Survey) -> Iterator[Doubt]:
    """`sections` are the numbered ones, one for each opening in `chain`."""
    # A table of contents stands before the sections, or in one of the first.
    early = [entry for entry in survey.entries if entry.index < chain[:4][-1].index]
    listed = [entry.number for entry in early if entry.family.noun in ("", chain[0].family.noun)]
    in_fives = sum(opening.value[-1] % 5 == 0 for opening in chain) > len(chain) / 2
    # Some bills have no numbers of their own, and go by those that their sections will have in a code.
    codified = all(len(opening.value) > 2 for opening in chain) and follows_formula(survey, chain[0])
    if codified:
        return
    if not (is_first(chain[0]) or in_fives or chain[0].value[0] == 0 or listed[:1] == [chain[0].number]):
        yield _at(sections[0], f"The first that was found is {_name(sections[0])}.")
    for (before, a), (after, b) in pairwise(zip(sections, chain, strict=True)):
        if not _may_follow(a, b, survey, in_fives):
            text = f"{before.label} is followed by {_name(after)}."
            if a.number == b.number:
                yield _at(before, f"{before.label} comes twice.")
            else:
                yield Doubt(text, before.key, _page_of_missing(before, range(a.value[0] + 1, b.value[0])))
    found = {opening.number for opening in chain}
    # It may list the sections that the bill puts into other law too, whose numbers have letters.
    missing = [number for number in listed if number not in found and number.isdecimal()]
    # A table that has few of these numbers lists something else, such as the law that is amended.
    if missing and len(found & set(listed)) > len(found) / 2:
        last = chain[-1].value
        unseen = [e.number for e in early if e.number in missing and e.value[0] <= last[0] + 50]
        if unseen := list(dict.fromkeys(unseen)):
            more = f" and {len(unseen) - _MOST_NAMED} more" if len(unseen) > _MOST_NAMED else ""
            yield Doubt(
                f"The contents list numbers that were not found: {', '.join(unseen[:_MOST_NAMED])}{more}."
            )


def _may_follow(before: SectionOpening, after: SectionOpening, survey: Survey, in_fives: bool) -> bool:
    if follows(before, after) or (before.number, after.number) in survey.vouched:
        return True
    if after.value[0] == before.value[0] and after.number != before.number and "." not in after.number:
        return True  # "4C" after "4A": what was put in between may have been taken out again
    rises = after.value > before.value
    if in_fives and rises:
        return True  # numbers are left free on purpose
    if survey.is_divided(before, after):
        return is_first(after) or (rises and after.value[0] >= 100 and after.value[0] % 10 < 2)
    return rises and after.value[0] >= 100 and is_first(after)


def _page_of_missing(section: Section, missing: range) -> int | None:
    """Where one of those numbers opens a passage of the section, or else where the section ends."""
    for passage in section.passages[1:]:
        if (found := _OPENS_WITH_FIGURE.match(passage.text)) and int(found[1]) in missing:
            return passage.spans[0].page
    return section.passages[-1].spans[-1].page if section.passages else section.start.page


def _name(section: Section) -> str:
    return section.label[0].lower() + section.label[1:]


def _at(section: Section, text: str) -> Doubt:
    return Doubt(text, section.key, section.start.page)
