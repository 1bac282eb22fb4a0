"""Finds where the last section ends, since no next section shows it."""

import re
from itertools import takewhile

from apps.reader.layout import INSERTED, Paragraph
from apps.reader.patterns import CONTAINER, ENUMERATOR
from apps.reader.phrases import COMMENCES, CONTENTS, SIGNING, leads_into_law
from apps.reader.structure.candidates import Survey
from apps.reader.structure.headings import is_heading
from apps.reader.structure.landmarks import kind_of

_COMMANDS = re.compile(r"\b(?:shall|must|may(?! \d|,| of)|means)\b")
_OF_THE_BILL = re.compile(
    r"(?:[A-Za-z ]{4,25}: )?(?:The purposes? of this bill|This bill (?:would "
    r"|[a-z]+s )(?!effect))|Statement of Purpose:"
)
ENDS_SENTENCE = re.compile(r"[.。][”’\"»“')\] ⁰¹²³⁴-⁹]*$")


def end_of_text(paragraphs: list[Paragraph], last: int, end: int) -> int:
    """Where the last section's words stop, and names, dates or a note on the bill begin."""
    # One that says when the law starts has no headings of its own, so the first one ends it.
    opening = [each.text for each in paragraphs[last : min(last + 3, end)]]
    is_brief = bool(COMMENCES.search(" ".join(opening)[:250])) and not any(map(leads_into_law, opening))
    has_text = not is_heading(paragraphs[last])
    finished = end  # just past the last sentence so far
    for index in range(last + 1, end):
        paragraph, before = paragraphs[index], paragraphs[index - 1]
        titled_again = kind_of(paragraph) == "title" and paragraph.spans[0].page != before.spans[-1].page
        closes = signs(paragraph) or explains(paragraph) or titled_again
        if has_text and closes and not before.text.endswith((":", "—")):
            return min(index, finished)
        if not has_text or is_text(paragraph):
            if is_brief and finished < end and not COMMENCES.search(paragraph.text[:300]):
                return finished
            finished = end
        elif finished == end and _is_finished(before, paragraph):
            finished = index
        has_text = has_text or not is_heading(paragraph)
    return finished


def _is_finished(before: Paragraph, after: Paragraph) -> bool:
    """A last sentence may lack its full stop, if capitals follow it."""
    unstopped = before.text[-1:].islower() and is_text(before) and after.text.isupper()
    return unstopped or bool(ENDS_SENTENCE.search(before.text))


def next_text(survey: Survey, last: int, end: int) -> int:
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


def signs(paragraph: Paragraph) -> bool:
    found = SIGNING.match(paragraph.text)
    return bool(found) and not paragraph.quoted and not _COMMANDS.search(paragraph.text[:120])


def explains(paragraph: Paragraph) -> bool:
    """A law calls itself "this act". It is a note on it that says "this bill"."""
    text = paragraph.text
    return not paragraph.quoted and bool(
        _OF_THE_BILL.match(text) or text.startswith("EXPLANATION") or text in ("NOTE", "NOTES")
    )


def is_text(paragraph: Paragraph) -> bool:
    """As against a name, an office, a date or a printer's mark."""
    text = paragraph.text
    if paragraph.quoted or paragraph.is_row or paragraph.struck or ENUMERATOR.match(text):
        return True
    if text.endswith((":", ";", "—")) or re.match(r"\d{1,3}[.)°] \w", text) or CONTAINER.match(text):
        return True
    # Some prints set new law in capitals, so case alone must not make it a name.
    ends = ENDS_SENTENCE.search(text)
    if paragraph.share(INSERTED) or (len(text) > 80 and _COMMANDS.search(text.lower())):
        return True
    if ends and text.isupper() and (len(text) > 100 or re.match(r"[A-Z]\. (?:\w+,? ){4}", text)):
        return True
    if ends and re.search(r" [a-zà-ÿ]{7}", text):
        return True  # names and offices have only short words in lower case
    small_words = sum(word.islower() and len(word.rstrip(".")) > 1 for word in text.split())
    is_prose = small_words > min(max(len(text.split()) / 2, 1), 4) or _is_caseless(text)
    return is_prose and (bool(ends) or len(text) > 120 or small_words > 7)


def _is_caseless(text: str) -> bool:
    return text.lower() == text.upper() and any(map(str.isalpha, text))


def back_cover(paragraphs: list[Paragraph], last: int) -> int:
    """A last page that opens in display type is the print's back cover. Past the end if there is none."""
    page = paragraphs[-1].spans[-1].page
    start = len(paragraphs)
    while start > last + 1 and paragraphs[start - 1].spans[0].page == page:
        start -= 1
    opening = takewhile(lambda later: not later.text.endswith((".", ";")), paragraphs[start : start + 6])
    turns_page = paragraphs[start - 1].spans[-1].page != page
    return start if turns_page and any(later.size > 1.4 for later in opening) else len(paragraphs)
