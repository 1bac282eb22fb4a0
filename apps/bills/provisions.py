"""Cuts a reading into provisions: a section if it fits a prompt, else runs of its passages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from apps.reader.document import UNTITLED, Passage, Section

# In words. Opening matter longer than a cover and an enacting formula may well enact something.
LONGEST_COVER = 200


@dataclass(frozen=True, slots=True)
class Provision:
    """What a panel considers at one time: a section, or a part of a long one."""

    key: str
    label: str
    section: Section
    passages: tuple[Passage, ...]

    @property
    def title(self) -> str:
        return self.label + self.section.title.removeprefix(self.section.label)

    @property
    def whole(self) -> str:
        return "\n".join([self.title, *(passage.text for passage in self.passages)])


def operative(sections: Iterable[Section]) -> list[Section]:
    """The sections that enact something. A short text may have nothing but opening words."""
    with_text = [section for section in sections if any(passage.text for passage in section.passages)]
    law = [section for section in with_text if section.is_law]
    return [section for section in law if not _formal(section)] or law or with_text


def _formal(section: Section) -> bool:
    if section.kind == "front":
        listed = any("(" in passage.label for passage in section.passages)
        return len(section.text.split()) <= LONGEST_COVER and not listed
    return False


def provisions_of(sections: Iterable[Section], budget: int) -> list[Provision]:
    """`budget` is in characters. A passage is never cut, so one longer than that stands alone."""
    provisions = []
    for section in operative(sections):
        parts = list(_pack([passage for passage in section.passages if passage.text], budget))
        for number, passages in enumerate(parts, 1):
            whole = len(parts) == 1
            key = section.key if whole else f"{section.key}~{number}"
            label = section.label if whole else f"{section.label} (part {number} of {len(parts)})"
            provisions.append(Provision(key, label, section, tuple(passages)))
    return provisions


def cite(section: Section, passage: Passage) -> str:
    """Such as "Section 2(a)(1)". Outside the sections, a paragraph without a number is counted."""
    if section.number and re.match(r"\(|$", passage.label):
        return section.label + passage.label
    number = passage.label or passage.id.rpartition(".")[2]
    return f"Paragraph {number}" if section.label == UNTITLED else f"{section.label}, paragraph {number}"


def whole_text(sections: Iterable[Section]) -> str:
    rows = [row for section in sections for row in _rows(section) if row]
    return "\n".join(" ".join(passage.text for passage in row) for row in rows)


def _rows(section: Section) -> list[tuple[Passage, ...]]:
    """A number that opens its paragraph is put back on the same row."""
    return [(*section.head, *section.passages[:1]), *((passage,) for passage in section.passages[1:])]


def _size(passages: Sequence[Passage]) -> int:
    """Each is shown with a short tag, and a note of each change that the print marks in it."""
    marks = [len(struck.text) for passage in passages for struck in passage.struck]
    marks += [end - start for passage in passages for start, end in passage.inserted]
    return sum(len(passage.text) + 8 for passage in passages) + sum(marks) + 60 * len(marks)


def _pack(passages: Sequence[Passage], budget: int) -> Iterator[list[Passage]]:
    part: list[Passage] = []
    for branch in _branches(passages, budget):
        if part and _size(part) + _size(branch) > budget:
            yield part
            part = []
        part += branch
    yield part


def _branches(passages: Sequence[Passage], budget: int) -> Iterator[Sequence[Passage]]:
    """The largest whole branches that fit, so a list stays with the words leading into it."""
    start = 0
    while start < len(passages):
        end = start + 1
        while end < len(passages) and passages[end].depth > passages[start].depth:
            end += 1
        if _size(passages[start:end]) > budget:
            end = start + 1
        yield passages[start:end]
        start = end
