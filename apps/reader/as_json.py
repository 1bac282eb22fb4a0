"""A reading as the JSON that `plenum read` prints."""

from collections.abc import Sequence

from apps.reader.document import Reading, Section, Span
from apps.reader.search import find_in, fold


def summarise(reading: Reading, phrases: Sequence[str]) -> dict[str, object]:
    return {
        "title": reading.title,
        "pages": reading.pages,
        "pages_unread": list(reading.unread),
        "language": reading.language,
        "languages": list(reading.languages),
        "warnings": list(reading.warnings),
        "doubts": [doubt.text for doubt in reading.doubts],
        "sections": [_describe(section) for section in reading.sections],
        "found": [place for phrase in phrases if (place := _find(reading.sections, phrase))],
    }


def _describe(section: Section) -> dict[str, object]:
    printed = (*section.head, *section.passages)
    return {
        "number": section.number,
        "kind": section.kind,
        "label": section.label,
        "heading": section.heading,
        "within": list(section.within),
        "page": section.start.page,
        "text": section.text,
        "struck": [struck.text for passage in printed for struck in passage.struck],
        "inserted": [passage.text[start:end] for passage in printed for start, end in passage.inserted],
        "notes": [note.text for note in section.notes],
        "defines": [term for passage in section.passages for term in passage.defines],
    }


def _find(sections: Sequence[Section], phrase: str) -> dict[str, object] | None:
    """A table of contents only repeats headings, and a note is not the text, so they come last."""
    for section in sorted(sections, key=lambda section: section.kind == "contents"):
        for match in find_in(section, phrase):
            return _place(phrase, section, match.passage.span_at(match.start))
    for section in sections:
        for note in section.notes:
            if fold(phrase) and fold(phrase) in fold(note.text):
                return _place(phrase, section, note.place)
    return None


def _place(phrase: str, section: Section, span: Span) -> dict[str, object]:
    return {
        "phrase": phrase,
        "section": section.number,
        "page": span.page,
        "printed_page": span.printed_page,
        "line": span.line,
    }
