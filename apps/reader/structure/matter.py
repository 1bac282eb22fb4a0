"""Tells what stands before the first section and after the last: which of it is law, and what the rest is."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from apps.reader.document import SectionKind
from apps.reader.layout import INSERTED, Paragraph
from apps.reader.patterns import CONTAINER, ENUMERATOR
from apps.reader.phrases import (
    ADDRESSES_MEMBERS,
    COMMENCES,
    CONTENTS,
    COSTS,
    EXPLANATION,
    FINAL_PROVISION,
    SIGNING,
    leads_into_law,
)
from apps.reader.structure.candidates import Survey
from apps.reader.structure.headings import is_heading
from apps.reader.structure.landmarks import OPENS_LAW, kind_of, unspaced
from apps.reader.structure.openings import SectionOpening

_CITES_ITSELF = re.compile(r"This (?:Act|division|title) may be cited as")
_COMMANDS = re.compile(r"\b(?:shall|must|may(?! \d|,| of)|means)\b")
_NAMES_A_NOTE = re.compile(rf"\b{EXPLANATION.pattern}\W*$", re.I)
_OF_THE_BILL = re.compile(
    r"(?:[A-Za-z ]{4,25}: )?(?:The purposes? of this bill|This bill (?:would "
    r"|[a-z]+s )(?!effect))|Statement of Purpose:"
)
_LONGEST_ATTESTATION = 700  # characters of prose
_ENDS_SENTENCE = re.compile(r"[.。][”’\"»“')\] ⁰¹²³⁴-⁹]*$")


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
    formulas = [at for at, kind in survey.landmarks if kind == "formula"]
    if chain:
        short_titles = _short_titles(survey.paragraphs, chain)
        return dict([*_front(survey, chain[0].index), *_back(survey, chain[-1].index), *short_titles])
    if formulas:
        return dict(_annexes(survey, formulas[0]))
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
            if names and _ENDS_SENTENCE.search(before.text):
                yield index, Turn("unnumbered", "Short title")


def _back(survey: Survey, last: int) -> Iterator[tuple[int, Turn]]:
    paragraphs = survey.paragraphs
    later = dict(_annexes(survey, last))
    if (cover := _back_cover(paragraphs, last)) < len(paragraphs):
        later.setdefault(cover, Turn("back", "Back cover"))
    end = min(later, default=len(paragraphs))
    named = [i for i in range(last + 1, end) if not paragraphs[i].quoted and _final_provision(paragraphs[i])]
    for index in named:
        yield index, Turn("unnumbered", _final_provision(paragraphs[index]), is_heading(paragraphs[index]))
    start = max([last, *named])
    stop = _end_of_text(paragraphs, start, end)
    if (another := _next_text(survey, start, stop)) < stop:
        yield another, UNKNOWN
        stop = end
    rest = paragraphs[stop:end]
    if 0 < len(rest) < 3 and later.get(end) == SCHEDULE and not any(map(_signs, rest)):
        later[stop] = later.pop(end)._replace(headings=len(rest) + 1)  # such as "SCHEDULES", over the first
    elif rest:
        yield stop, _closing(rest)
    yield from later.items()


def _annexes(survey: Survey, last: int) -> Iterator[tuple[int, Turn]]:
    explaining = False
    for at, kind in survey.landmarks:
        heading = survey.paragraphs[at]
        if at > last and kind == "explanation":
            yield at, _explanation(heading)
            explaining = explaining or not COSTS.match(heading.text)  # then its annexes are no law either
        elif at > last and kind == "schedule" and not explaining:
            yield at, SCHEDULE


def _final_provision(paragraph: Paragraph) -> str:
    found = FINAL_PROVISION.match(unspaced(paragraph.text))
    return found[0].capitalize() if found and paragraph.text[0].isupper() else ""


def _end_of_text(paragraphs: list[Paragraph], last: int, end: int) -> int:
    """Where the last section's words stop, and names, dates or a note on the bill begin."""
    # One that says when the law starts has no headings of its own, so the first one ends it.
    opening = [each.text for each in paragraphs[last : min(last + 3, end)]]
    is_brief = bool(COMMENCES.search(" ".join(opening)[:250])) and not any(map(leads_into_law, opening))
    has_text = not is_heading(paragraphs[last])
    finished = end  # just past the last sentence so far
    for index in range(last + 1, end):
        paragraph, before = paragraphs[index], paragraphs[index - 1]
        titled_again = kind_of(paragraph) == "title" and paragraph.spans[0].page != before.spans[-1].page
        closes = _signs(paragraph) or _explains(paragraph) or titled_again
        if has_text and closes and not before.text.endswith((":", "—")):
            return min(index, finished)
        if not has_text or _is_text(paragraph):
            if is_brief and finished < end and not COMMENCES.search(paragraph.text[:300]):
                return finished
            finished = end
        elif finished == end and _is_finished(before, paragraph):
            finished = index
        has_text = has_text or not is_heading(paragraph)
    return finished


def _is_finished(before: Paragraph, after: Paragraph) -> bool:
    """A last sentence may lack its full stop, if capitals follow it."""
    unstopped = before.text[-1:].islower() and _is_text(before) and after.text.isupper()
    return unstopped or bool(_ENDS_SENTENCE.search(before.text))


def _next_text(survey: Survey, last: int, end: int) -> int:
    """Where a gazette goes on to another law: at the headings over its enacting words or its contents."""
    paragraphs = survey.paragraphs
    formulas = {at for at, kind in survey.landmarks if kind == "formula"}
    headed = None
    for index in range(last, end):
        paragraph = paragraphs[index]
        if leads_into_law(paragraph.text):
            break
        if index > last + 1 and paragraph.text.isupper() and is_heading(paragraph):
            headed = headed or index
        if headed and index - headed > 6:
            headed = None
        if headed and (index in formulas or CONTENTS.fullmatch(paragraph.text)):
            return headed
    return end


def _closing(rest: list[Paragraph]) -> Turn:
    if any(map(_explains, rest[:6])):
        return NOTES
    prose = sum(len(each.text) for each in rest if _is_text(each) and not _signs(each))
    if prose < _LONGEST_ATTESTATION and any(map(_signs, rest)):
        return SIGNATURES
    if sum(len(each.text) for each in rest) < _LONGEST_ATTESTATION:
        return Turn("signatures", "Closing lines")
    if any(len(each.text) < 80 and _NAMES_A_NOTE.search(each.text) for each in rest[:20]):
        return NOTES
    return SIGNATURES if prose < 3000 and any(map(_signs, rest[:3])) else UNKNOWN


def _signs(paragraph: Paragraph) -> bool:
    found = SIGNING.match(paragraph.text)
    return bool(found) and not paragraph.quoted and not _COMMANDS.search(paragraph.text[:120])


def _explains(paragraph: Paragraph) -> bool:
    """A law calls itself "this act". It is a note on it that says "this bill"."""
    return bool(_OF_THE_BILL.match(paragraph.text)) and not paragraph.quoted


def _is_text(paragraph: Paragraph) -> bool:
    """As against a name, an office, a date or a printer's mark."""
    text = paragraph.text
    if paragraph.quoted or paragraph.is_row or paragraph.struck or ENUMERATOR.match(text):
        return True
    if text.endswith((":", ";", "—")) or re.match(r"\d{1,3}[.)°] \w", text) or CONTAINER.match(text):
        return True
    # Some prints set new law in capitals, so case alone must not make it a name.
    ends = _ENDS_SENTENCE.search(text)
    if paragraph.share(INSERTED) or (len(text) > 80 and _COMMANDS.search(text.lower())):
        return True
    if ends and text.isupper() and (len(text) > 100 or re.match(r"[A-Z]\. (?:\w+,? ){4}", text)):
        return True
    small_words = sum(word.islower() for word in text.split())
    is_prose = small_words > min(max(len(text.split()) / 2, 1), 4) or _is_caseless(text)
    return is_prose and (bool(ends) or len(text) > 120 or small_words > 7)


def _is_caseless(text: str) -> bool:
    return text.lower() == text.upper() and any(map(str.isalpha, text))


def _back_cover(paragraphs: list[Paragraph], last: int) -> int:
    """A last page that opens in display type is the print's back cover. Past the end if there is none."""
    page = paragraphs[-1].spans[-1].page
    start = len(paragraphs)
    while start > last + 1 and paragraphs[start - 1].spans[0].page == page:
        start -= 1
    opening = takewhile(lambda later: not later.text.endswith((".", ";")), paragraphs[start : start + 6])
    turns_page = paragraphs[start - 1].spans[-1].page != page
    return start if turns_page and any(later.size > 1.4 for later in opening) else len(paragraphs)
