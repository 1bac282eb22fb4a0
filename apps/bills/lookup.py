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
            "before": "…" * (hit.start > CONTEXT) + hit.passage.text[max(hit.start - CONTEXT, 0) : hit.start],
            "words": hit.passage.text[hit.start : hit.end],
            "after": hit.passage.text[hit.end : hit.end + CONTEXT]
            + "…" * (hit.end + CONTEXT < len(hit.passage.text)),
        }
        for hit in islice(hits, HITS_IN_A_SECTION)
    ]
    return {"section": section, "hits": shown, "more": sum(1 for _ in hits)}


def terms_in(print_: Print) -> list[DefinedTerm]:
    defined = (
        DefinedTerm(term, section, passage, cite(section, passage))
        for section in print_.read_sections()
        for passage in section.passages
        for term in passage.defines
    )
    return sorted(defined, key=lambda each: each.term.lower())
