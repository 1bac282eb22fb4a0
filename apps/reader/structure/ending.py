"""Finds where the last section ends, since no next section shows it."""

import re
from itertools import takewhile

from apps.reader.layout import INSERTED, Paragraph
from apps.reader.patterns import CONTAINER, ENUMERATOR
from apps.reader.phrases import AMENDS, COMMENCES, CONTENTS, SIGNING, leads_into_law
from apps.reader.structure.candidates import Survey
from apps.reader.structure.headings import is_heading
from apps.reader.structure.landmarks import kind_of

_COMMANDS = re.compile(r"\b(?:shall|must|may(?! \d|,| of)|means)\b")
_OF_THE_BILL = re.compile(
    r"(?:[A-Za-z ]{4,25}: )?The purposes? of this bill|Statement of Purpose:|EXPLANATION|COMMITTEE REPORT"
)
_THIS_BILL = re.compile(r"This bill (?:would |[a-z]+s )(?!effect)")
_MONEY = re.compile(r"[$£€] ?\d|\d ?[€%]")
_ANNOUNCES = re.compile(
    r"\b(?:follow(?:s|ing)|below|suivant|folgend|siguiente|seguinte|seguent|volgend)", re.I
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
        # Under a heading of its own, it is a note that says "this bill". A law says "this act".
        noted = explains(paragraph) or (finished < end and _THIS_BILL.match(paragraph.text))
        if has_text and (signs(paragraph) or noted or titled_again) and not before.text.endswith((":", "—")):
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
    if _ANNOUNCES.search(before.text[-200:]) and not before.quoted and not COMMENCES.search(before.text):
        return False  # so the short lines under it are its list
    unstopped = before.text[-1:].islower() and is_text(before) and after.text.isupper()
    return unstopped or bool(ENDS_SENTENCE.search(before.text))


def next_text(survey: Survey, last: int, end: int) -> int:
    """Where a gazette goes on to another law: at the headings over its enacting words or its contents."""
    paragraphs = survey.paragraphs
    headed = None
    for index in range(last, end):
        paragraph = paragraphs[index]
        if leads_into_law(paragraph.text):
            break
        if index > last + 1 and paragraph.text.isupper() and is_heading(paragraph):
            headed = headed or index
        if headed and index - headed > 6:
            headed = None
        if headed and (index in survey.formulas or CONTENTS.fullmatch(paragraph.text)):
            return headed
    return end


def signs(paragraph: Paragraph) -> bool:
    found = SIGNING.match(paragraph.text)
    return bool(found) and not paragraph.quoted and not _COMMANDS.search(paragraph.text[:120])


def explains(paragraph: Paragraph) -> bool:
    text = paragraph.text
    return not paragraph.quoted and bool(_OF_THE_BILL.match(text) or text in ("NOTE", "NOTES"))


def speaks_of_the_bill(paragraph: Paragraph) -> bool:
    return explains(paragraph) or bool(_THIS_BILL.match(paragraph.text))


def reads_like_law(text: str) -> bool:
    return any(pattern.search(text) for pattern in (_COMMANDS, _MONEY, AMENDS))


def is_text(paragraph: Paragraph) -> bool:
    """As against a name, an office, a date or a printer's mark. What could be either is text."""
    text = paragraph.text
    if paragraph.quoted or paragraph.is_row or paragraph.struck or ENUMERATOR.match(text):
        return True
    if text.endswith((":", ";", "—")) or re.match(r"\d{1,3}[.)°] \w", text) or CONTAINER.match(text):
        return True
    if paragraph.share(INSERTED) or reads_like_law(text.lower()):
        return True
    words = text.split()
    small_words = sum(word.islower() and len(word.rstrip(".")) > 1 for word in words)
    if ENDS_SENTENCE.search(text) and not signs(paragraph):
        # Some prints set new law in capitals, and some scripts have no case.
        return (small_words > 0 and len(words) > 2) or len(words) > 7 or _is_caseless(text)
    return small_words > 7 or (len(text) > 120 and (small_words > 4 or _is_caseless(text)))


def _is_caseless(text: str) -> bool:
    return text.lower() == text.upper() and any(map(str.isalpha, text))


def display_page(paragraphs: list[Paragraph], last: int) -> int:
    """Where the last page starts, if it opens in display type. Past the end if it does not."""
    page = paragraphs[-1].spans[-1].page
    start = len(paragraphs)
    while start > last + 1 and paragraphs[start - 1].spans[0].page == page:
        start -= 1
    opening = takewhile(lambda later: not later.text.endswith((".", ";")), paragraphs[start : start + 6])
    turns_page = paragraphs[start - 1].spans[-1].page != page
    return start if turns_page and any(later.size > 1.4 for later in opening) else len(paragraphs)


def is_back_cover(paragraphs: list[Paragraph], start: int) -> bool:
    """It says again what the opening words do, or has no sentence at all, and it orders nothing new."""
    opening = " ".join(each.text for each in paragraphs[: min(start, 150)]).casefold()
    texts = [each.text.casefold() for each in paragraphs[start:] if is_text(each)]
    if any(re.search(r"\b(?:shall|must)\b", text) and text not in opening for text in texts):
        return False
    return not texts or any(len(text) > 30 and text[:60] in opening for text in texts)
