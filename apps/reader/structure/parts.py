"""The parts of an outline, and the step that makes sections of them. Every way of reading ends here."""

import re
from collections import Counter
from dataclasses import dataclass, field

from apps.reader.document import Note, Section, SectionKind, Span
from apps.reader.layout import Paragraph
from apps.reader.links.linking import link_sections
from apps.reader.structure.passages import cut_passages, head_passages

_KEYS = {"recital": "recitals", "schedule": "sch", "unnumbered": "text"}


@dataclass(slots=True)
class OutlinePart:
    """A section before its text is cut into passages."""

    kind: SectionKind
    label: str
    start: Span
    within: tuple[str, ...] = ()
    number: str | None = None
    heading: str | None = None
    paragraphs: list[Paragraph] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    head: list[Paragraph] = field(default_factory=list)


def sections_of(parts: list[OutlinePart]) -> tuple[Section, ...]:
    """Gives each part its key, cuts it into passages, and links its terms and references."""
    seen: Counter[str] = Counter()
    sections = []
    for part in parts:
        # An underscore, so that section 4.2 and a second section 4 cannot share a key.
        number = re.sub(r"[^0-9a-z]", "_", (part.number or "").lower())[:60]
        key = f"s{number}" if number else _KEYS.get(part.kind, part.kind)
        seen[key] += 1
        if seen[key] > 1:
            key += f"-{seen[key]}"
        sections.append(
            Section(
                key=key,
                kind=part.kind,
                number=part.number,
                label=part.label,
                heading=part.heading,
                start=part.start,
                passages=cut_passages(key, part.paragraphs),
                within=part.within,
                notes=tuple(part.notes),
                head=head_passages(key, part.head),
            )
        )
    return link_sections(sections)
