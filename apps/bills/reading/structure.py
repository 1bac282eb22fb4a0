"""From lines of text to a reading. Every kind of file ends here."""

import re
from collections import Counter

from apps.bills.reading.document import Reading, Section
from apps.bills.reading.hyphens import Vocabulary
from apps.bills.reading.layout import Line
from apps.bills.reading.openings import find_contents, find_openings
from apps.bills.reading.outline import Outliner, Part
from apps.bills.reading.paragraphs import join_paragraphs, mark_quotations
from apps.bills.reading.passages import cut_passages
from apps.bills.reading.sequence import choose_sections
from apps.bills.reading.titles import find_title, name_sections

_KEYS = {
    "front": "front",
    "recital": "recitals",
    "schedule": "sch",
    "unnumbered": "text",
    "contents": "contents",
}


def find_structure(
    lines: list[Line], vocabulary: Vocabulary, pages: int | None, warnings: list[str]
) -> Reading:
    paragraphs = join_paragraphs(lines, vocabulary)
    mark_quotations(paragraphs)
    openings = find_openings(paragraphs)
    contents = find_contents(paragraphs, openings)
    listed = {index for table in contents for index in table}
    chain = choose_sections(paragraphs, [opening for opening in openings if opening.index not in listed])
    parts = Outliner(paragraphs, chain, contents, name_sections(paragraphs, chain)).outline()
    return Reading(find_title(paragraphs, chain), pages, _sections(parts), tuple(warnings))


def _sections(parts: list[Part]) -> tuple[Section, ...]:
    seen: Counter[str] = Counter()
    sections = []
    for part in parts:
        # An underscore, so that section 4.2 and a second section 4 cannot share a key.
        key = "s" + re.sub(r"[^0-9a-z]", "_", part.number.lower()) if part.number else _KEYS[part.kind]
        seen[key] += 1
        key += f"-{seen[key]}" if seen[key] > 1 else ""
        passages = cut_passages(key, part.paragraphs)
        sections.append(
            Section(
                key=key,
                kind=part.kind,
                number=part.number,
                label=part.label,
                heading=part.heading,
                start=part.start,
                passages=passages,
                within=part.within,
                notes=tuple(part.notes),
            )
        )
    return tuple(sections)
