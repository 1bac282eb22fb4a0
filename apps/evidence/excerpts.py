"""Cuts a document into the passages that a search returns. No word is left out."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from apps.evidence.interface import LONGEST_PASSAGE
from apps.reader.document import UNTITLED, Section

SENTENCE_END = re.compile(r"(?<=[.!?;])\s+")
LONGEST_HEADING = 60


class ExcerptText(NamedTuple):
    """An excerpt's words and place, before it is stored."""

    text: str
    page: int | None
    heading: str


def excerpts_of(sections: Iterable[Section]) -> Iterator[ExcerptText]:
    """Each stays within a section and a page, so that its place is exact."""
    for section in sections:
        named = section.number or (section.heading and section.label != UNTITLED)
        heading = textwrap.shorten(section.title, LONGEST_HEADING, placeholder="…") if named else ""
        pages: dict[int | None, list[str]] = {}
        for passage in (*section.head, *section.passages):
            start = 0
            for sentence in SENTENCE_END.split(passage.text):
                page = passage.span_at(start).page if passage.spans else section.start.page
                pages.setdefault(page, []).append(sentence)
                start += len(sentence) + 1
        for note in section.notes:
            pages.setdefault(note.place.page, []).append(f"(Note: {note.text})")
        for page, sentences in pages.items():
            yield from (ExcerptText(text, page, heading) for text in _packed(sentences))


def passages_in(text: str) -> list[str]:
    return list(_packed(SENTENCE_END.split(" ".join(text.split()))))


def _packed(sentences: Iterable[str]) -> Iterator[str]:
    text = ""
    for sentence in sentences:
        long = len(sentence) > LONGEST_PASSAGE
        pieces = textwrap.wrap(sentence, LONGEST_PASSAGE, break_on_hyphens=False) if long else [sentence]
        for piece in pieces:
            if text and len(text) + len(piece) >= LONGEST_PASSAGE:
                yield text
                text = ""
            text = f"{text} {piece}".strip()
    if text:
        yield text
