"""Tells what stands before the first section and after the last: which of it is law, and what the rest is."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from apps.reader.document import SectionKind
from apps.reader.layout import Paragraph
from apps.reader.phrases import (
    ADDRESSES_MEMBERS,
    COSTS,
    EXPLANATION,
    FINAL_PROVISION,
)
from apps.reader.structure.candidates import Survey
from apps.reader.structure.ending import (
    ENDS_SENTENCE,
    display_page,
    end_of_text,
    is_back_cover,
    is_text,
    next_text,
    reads_like_law,
    signs,
    speaks_of_the_bill,
)
from apps.reader.structure.headings import is_heading
from apps.reader.structure.landmarks import OPENS_LAW, unspaced
from apps.reader.structure.openings import SectionOpening

_CITES_ITSELF = re.compile(r"This (?:Act|division|title) may be cited as")
_PLAIN_WORD = re.compile(r"(?:statement|summary|explanation|analysis|problem|memorandum)\W*$", re.I)
_NAMES_A_NOTE = re.compile(rf"\b{EXPLANATION.pattern}\W*$", re.I)
_LONGEST_ATTESTATION = 3000  # characters of prose


class Turn(NamedTuple):
    """A paragraph at which another kind of matter begins."""

    kind: SectionKind
    label: str
    headings: int = 0  # how many paragraphs, from this one, are its heading


OPENING_WORDS = Turn("front", "Opening words")
SCHEDULE = Turn("schedule", "Schedule", 1)
NOTES = Turn("explanation", "Notes on the bill")
SIGNATURES = Turn("signatures", "Signatures")
UNKNOWN = Turn("unnumbered", "After the last section")


def find_turns(survey: Survey, chain: list[SectionOpening]) -> dict[int, Turn]:
    if chain:
        short_titles = _short_titles(survey.paragraphs, chain)
        return dict([*_front(survey, chain[0].index), *_back(survey, chain[-1].index), *short_titles])
    if survey.formulas:
        return dict(_annexes(survey, survey.formulas[0]))
    # A paper's "Summary" is as much a part of it as the rest.
    return {at: SCHEDULE for at, kind in survey.landmarks if kind == "schedule" and at}


def _front(survey: Survey, first: int) -> Iterator[tuple[int, Turn]]:
    paragraphs = survey.paragraphs
    explanations = [at for at, kind in survey.landmarks if at < first and kind == "explanation"]
    start, titled = _start_of_law(survey, explanations[-1] + 1 if explanations else 0, first)
    pages = paragraphs[0].spans[0].page, paragraphs[start].spans[0].page
    if titled and start and (explanations or pages[0] != pages[1]):
        yield 0, Turn("cover", "Cover")
        yield start, OPENING_WORDS
    for at in explanations:
        yield at, _explanation(paragraphs[at])
    if explanations and start < first:
        yield start, OPENING_WORDS


def _start_of_law(survey: Survey, earliest: int, first: int) -> tuple[int, bool]:
    """Where the law's own opening words begin, and whether they begin with its title."""
    paragraphs = survey.paragraphs
    marks = [each for each in survey.landmarks if earliest <= each.at <= first and each.kind in OPENS_LAW]
    formula = next((at for at, kind in reversed(marks) if kind == "formula"), first)
    titles = [at for at, kind in marks if kind == "title" and at <= formula]
    start = titles[-1] if titles else formula
    page = paragraphs[start].spans[0].page
    # With no memorandum to part it from, all of the title's page is the law's.
    while start > earliest and start - 1 not in survey.listed and paragraphs[start - 1].spans[0].page == page:
        if earliest and not (is_heading(paragraphs[start - 1]) or start - 1 in titles):
            break
        start -= 1
    return start, bool(titles)


def _explanation(heading: Paragraph) -> Turn:
    if ADDRESSES_MEMBERS.match(heading.text):
        return NOTES
    text = unspaced(heading.text).rstrip(".: ")
    return Turn("explanation", text.capitalize() if text.isupper() else text, 1)


def _short_titles(paragraphs: list[Paragraph], chain: list[SectionOpening]) -> Iterator[tuple[int, Turn]]:
    """A spending bill names itself in a paragraph of its own, which is no part of the section above."""
    for start, end in pairwise([*(opening.index for opening in chain), len(paragraphs)]):
        if re.search("title|citation|name", paragraphs[start].text[:60], re.I):
            continue
        for index in range(start + 1, end):
            before = paragraphs[index - 1]
            names = _CITES_ITSELF.match(paragraphs[index].text) and not paragraphs[index].quoted
            if names and ENDS_SENTENCE.search(before.text):
                yield index, Turn("unnumbered", "Short title")


def _back(survey: Survey, last: int) -> Iterator[tuple[int, Turn]]:
    paragraphs = survey.paragraphs
    later = dict(_annexes(survey, last))
    if (page := display_page(paragraphs, last)) < len(paragraphs):
        if is_back_cover(paragraphs, page):
            later.setdefault(page, Turn("back", "Back cover"))
        elif not later:
            later[page] = UNKNOWN
    end = min(later, default=len(paragraphs))
    named = [i for i in range(last + 1, end) if not paragraphs[i].quoted and _final_provision(paragraphs[i])]
    for index in named:
        yield index, Turn("unnumbered", _final_provision(paragraphs[index]), is_heading(paragraphs[index]))
    start = max([last, *named])
    stop = end_of_text(paragraphs, start, end)
    if (another := next_text(survey, start, stop)) < stop:
        yield another, UNKNOWN
        stop = end
    rest = paragraphs[stop:end]
    if 0 < len(rest) < 3 and later.get(end) == SCHEDULE and not any(map(signs, rest)):
        later[stop] = later.pop(end)._replace(headings=len(rest) + 1)  # such as "SCHEDULES", over the first
    elif rest:
        yield stop, _closing(rest)
    yield from later.items()


def _annexes(survey: Survey, last: int) -> Iterator[tuple[int, Turn]]:
    """What is annexed to a memorandum is no law, unless it is a schedule that the sections call for."""
    law = " ".join(paragraph.text for paragraph in survey.paragraphs[: last + 1]).lower()
    seen: set[str] = set()
    turn = OPENING_WORDS
    explaining = False
    for at, kind in survey.landmarks:
        heading = survey.paragraphs[at]
        # One word, such as "Statement", is as likely a heading in a schedule's form.
        if at > last and kind == "explanation" and not (turn == SCHEDULE and _PLAIN_WORD.match(heading.text)):
            turn = _explanation(heading)
            explaining = explaining or not COSTS.match(heading.text)
            yield at, turn
        elif at > last and kind == "schedule":
            name = " ".join(heading.text.lower().split()[:2])
            if not explaining or (bool(seen) and name not in seen and " " in name and name in law):
                turn = SCHEDULE
                yield at, turn
            seen.add(name)


def _final_provision(paragraph: Paragraph) -> str:
    found = FINAL_PROVISION.match(unspaced(paragraph.text))
    return found[0].capitalize() if found and paragraph.text[0].isupper() else ""


def _closing(rest: list[Paragraph]) -> Turn:
    """Words are set apart only on a sign that they are not law. Any others stay, and are doubted."""
    if any(map(speaks_of_the_bill, rest[:6])):
        return NOTES
    if any(len(each.text) < 80 and _NAMES_A_NOTE.search(each.text) for each in rest[:20]) and len(rest) > 6:
        return NOTES
    unsigned = list(takewhile(lambda each: not signs(each), rest))
    if len(unsigned) == len(rest):
        return UNKNOWN if any(map(is_text, rest)) else Turn("signatures", "Closing lines")
    prose = sum(len(each.text) for each in rest if is_text(each))
    is_law = any(reads_like_law(each.text) for each in unsigned)
    return UNKNOWN if is_law or prose > _LONGEST_ATTESTATION else SIGNATURES
