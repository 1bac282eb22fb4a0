"""Finds a phrase, or the defined terms, in a stored print."""

from itertools import islice
from typing import NamedTuple

from django.db.models import QuerySet

from apps.bills.models import Print, StoredSection
from apps.bills.provisions import cite
from apps.reader.document import Passage, Section
from apps.reader.search import find_in, fold

HITS_IN_A_SECTION = 5
CONTEXT = 110  # characters on each side of a hit


class DefinedTerm(NamedTuple):
    """A term that a bill defines, and where it does so."""

    term: str
    section: Section
    passage: Passage
    citation: str


def sections_with(print_: Print, phrase: str) -> QuerySet[StoredSection]:
    rows = print_.sections.defer("text")
    return rows.filter(text__contains=fold(phrase)) if fold(phrase) else rows.none()


def hits_in(section: Section, phrase: str) -> dict[str, object]:
    hits = find_in(section, phrase)
    shown = [
        {
            "hit": hit,
            "citation": section.label if hit.passage in section.head else cite(section, hit.passage),
            "span": hit.passage.span_at(hit.start),
            "before": _words_before(hit.passage.text, hit.start),
            "words": hit.passage.text[hit.start : hit.end],
            "after": _words_after(hit.passage.text, hit.end),
        }
        for hit in islice(hits, HITS_IN_A_SECTION)
    ]
    return {"section": section, "hits": shown, "more": sum(1 for _ in hits)}


def _words_before(text: str, start: int) -> str:
    return f"…{text[start - CONTEXT : start]}" if start > CONTEXT else text[:start]


def _words_after(text: str, end: int) -> str:
    return f"{text[end : end + CONTEXT]}…" if end + CONTEXT < len(text) else text[end:]


def terms_in(print_: Print) -> list[DefinedTerm]:
    defined = (
        DefinedTerm(term, section, passage, cite(section, passage))
        for section in print_.read_sections()
        if section.is_law
        for passage in section.passages
        for term in passage.defines
    )
    return sorted(defined, key=lambda each: each.term.lower())
