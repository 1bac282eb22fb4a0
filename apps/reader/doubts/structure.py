"""Doubts about how a print was divided."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from apps.reader.document import Doubt, Section
from apps.reader.doubts.genre import doubt_genre
from apps.reader.doubts.numbering import doubt_numbers
from apps.reader.phrases import COMMENCES
from apps.reader.structure.candidates import Survey
from apps.reader.structure.choice import Choice
from apps.reader.structure.matter import UNKNOWN
from apps.reader.structure.openings import SectionOpening, follows

MOST_GAPS = 6  # that are named one by one
_ORDERS = re.compile(r"\b(?:shall|must|is repealed)\b")
_LONG_ENDING = 150  # words


def doubts_about(
    sections: Sequence[Section], survey: Survey, chain: list[SectionOpening], choice: Choice
) -> tuple[Doubt, ...]:
    doubts = []
    if genre := doubt_genre(survey, chain):
        doubts.append(genre)
    if choice.is_close:
        doubts.append(Doubt(f"Another reading is nearly as likely. {choice.rivals[0].description}"))
    doubts += _law_set_apart(sections)
    if chain:
        numbered = [section for section in sections if section.number]
        doubts += _first_few(list(doubt_numbers(numbered, chain, survey)))
        doubts += _words_outside(sections)
        doubts += _late_formula(numbered, chain, survey)
        doubts += _unknown(sections)
        doubts += _ending(numbered[-1])
        doubts += islice(_passed_over(numbered, chain, survey), MOST_GAPS)
    return tuple(doubts)


def _first_few(doubts: list[Doubt]) -> list[Doubt]:
    if len(doubts) <= MOST_GAPS + 1:
        return doubts
    following = doubts[MOST_GAPS]
    rest = f"The numbers are out of order in {len(doubts) - MOST_GAPS} more places."
    return [*doubts[:MOST_GAPS], Doubt(rest, following.section, following.page)]


def _words_outside(sections: Sequence[Section]) -> Iterator[Doubt]:
    outside = [section for section in sections if section.kind in ("front", "unnumbered", "cover")]
    loose = sum(map(_words, outside))
    whole = loose + sum(_words(section) for section in sections if section.number)
    if loose > max(0.6 * whole, 300):
        longest = max(outside, key=_words)
        yield Doubt(
            f"{loose / whole:.0%} of the words are outside any section.", longest.key, longest.start.page
        )


def _late_formula(numbered: list[Section], chain: list[SectionOpening], survey: Survey) -> Iterator[Doubt]:
    formula = next(iter(survey.formulas), 0)
    earlier = [section for section, opening in zip(numbered, chain, strict=True) if opening.index < formula]
    if earlier and formula < chain[-1].index:
        holder = earlier[-1]
        text = f"The enacting words come only in {holder.label.lower()}, so these may be a report's headings."
        yield Doubt(text, holder.key, survey.paragraphs[formula].spans[0].page)


def _law_set_apart(sections: Sequence[Section]) -> Iterator[Doubt]:
    """What is set apart reaches no panel, so it must not hold what only law would say."""
    for section in sections:
        if section.kind in ("cover", "explanation", "signatures") and _gives_orders(section):
            doubt = f"“{section.label}” was taken for no part of the law, but it reads like law."
            yield Doubt(doubt, section.key, section.start.page)


def _gives_orders(section: Section) -> bool:
    text = " ".join(passage.text.lower() for passage in section.passages if not passage.quoted)
    orders = len(_ORDERS.findall(text))
    if section.kind == "signatures":
        return orders > 0
    # A note reports what the bill orders, and says that it does.
    return orders > _words(section) / 150 and not re.search(r"\b(?:bill|clause|propos\w+|would)\b", text)


def _unknown(sections: Sequence[Section]) -> Iterator[Doubt]:
    for section in sections:
        if section.label == UNKNOWN.label:
            text = (
                f"{_words(section):,} words follow the last section, and nothing says whether they are law."
            )
            yield Doubt(text, section.key, section.start.page)


def _ending(last: Section) -> Iterator[Doubt]:
    """The last section has no next one to end it, so it is the likeliest to hold what is not its own."""
    opening = " ".join([last.title, *(passage.text for passage in last.passages[:1])])
    loose = [passage for passage in last.passages[1:] if not passage.label and not passage.quoted]
    words = sum(len(passage.text.split()) for passage in loose)
    if COMMENCES.search(opening[:300]) and words > _LONG_ENDING:
        text = f"{last.label} says when the law starts, and then runs on for {words:,} unnumbered words."
        yield Doubt(f"{text} They may be no part of it.", last.key, loose[0].spans[0].page)


def _passed_over(numbered: list[Section], chain: list[SectionOpening], survey: Survey) -> Iterator[Doubt]:
    """A paragraph inside a section that opens as the sections do, though nothing leads into it."""
    ends = [*(opening.index for opening in chain[1:]), len(survey.paragraphs)]
    for section, own, end in zip(numbered, chain, ends, strict=True):
        sets_out = counting = False
        for index in range(own.index + 1, end):
            paragraph, inner = survey.paragraphs[index], survey.opening_at.get(index)
            sets_out = sets_out or survey.paragraphs[index - 1].text.endswith((":", "—"))
            if not inner or paragraph.quoted or not own.family.noun or inner.family.noun != own.family.noun:
                continue
            alike = inner.spelling == own.spelling and inner.value[0] != own.value[0] and not sets_out
            # Where inserted law starts its own count, its next number is no section of the bill.
            suspect = alike or (own is chain[-1] and follows(own, inner) and not counting)
            counting = True
            if suspect and any(each.text[:30] == paragraph.text[:30] for each in section.passages):
                text = f"{section.label} holds a paragraph numbered {inner.number}, which may be a section."
                yield Doubt(text, section.key, paragraph.spans[0].page)
                break


def _words(section: Section) -> int:
    return sum(passage.text.count(" ") + 1 for passage in section.passages)
