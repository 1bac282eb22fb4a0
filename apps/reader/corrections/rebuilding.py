"""Finds what a correction names and, once it is made, puts keys, ids, labels and links right."""

from collections.abc import Sequence
from dataclasses import replace

from apps.reader.corrections import CorrectionError
from apps.reader.document import Passage, Section, Span
from apps.reader.layout import Paragraph
from apps.reader.links.linking import link_sections
from apps.reader.structure.labels import label_paragraphs
from apps.reader.structure.openings import SectionOpening, opening_at
from apps.reader.structure.parts import OutlinePart, sections_of


def find_section(sections: Sequence[Section], key: str) -> int:
    for index, section in enumerate(sections):
        if section.key == key:
            return index
    raise CorrectionError(f"This reading has no part “{key[:50]}”.")


def find_passage(sections: Sequence[Section], passage_id: str) -> tuple[int, int]:
    """The index of its section, and its own in that."""
    for index, section in enumerate(sections):
        for position, passage in enumerate(section.passages):
            if passage.id == passage_id:
                return index, position
    raise CorrectionError(f"This reading has no passage “{passage_id[:50]}”.")


def opening_of(text: str) -> SectionOpening | None:
    """The section's number that these words start with, if they do."""
    return opening_at(Paragraph(text, bytes(len(text)), [Span(0)], []), 0)


def with_passages(section: Section, passages: Sequence[Passage]) -> Section:
    """Their places, such as (a)(1), are worked out again from their enumerators."""
    paragraphs = [
        Paragraph(each.text, b"", list(each.spans), [], quoted=each.quoted, is_row=each.is_row)
        for each in passages
    ]
    places = zip(passages, label_paragraphs(paragraphs), strict=True)
    return replace(
        section, passages=tuple(replace(p, label=label, depth=depth) for p, (label, depth) in places)
    )


def rebuilt(sections: Sequence[Section]) -> tuple[Section, ...]:
    """With the keys, ids and links that the reader would have given them."""
    if not any(section.is_law and section.text for section in sections):
        raise CorrectionError("That would leave no law to deliberate on.")
    outline = sections_of([OutlinePart(s.kind, s.label, s.start, number=s.number) for s in sections])
    keyed = [_with_key(section, part.key) for section, part in zip(sections, outline, strict=True)]
    linked = {section.key: section for section in link_sections([each for each in keyed if each.is_law])}
    return tuple(linked.get(section.key, section) for section in keyed)


def _with_key(section: Section, key: str) -> Section:
    def numbered(passages: Sequence[Passage], prefix: str) -> tuple[Passage, ...]:
        return tuple(
            replace(each, id=f"{prefix}{n}", links=(), defines=()) for n, each in enumerate(passages, 1)
        )

    return replace(
        section,
        key=key,
        head=numbered(section.head, f"{key}.h"),
        passages=numbered(section.passages, f"{key}."),
    )
