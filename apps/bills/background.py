"""What a persona needs beside a provision to understand it: the definitions and provisions it rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from apps.bills.provisions import Provision, cite
from apps.reader.document import Link, Passage, Section


class BackgroundExtract(NamedTuple):
    """The words of one definition or provision that another rests on."""

    citation: str
    text: str
    section: str  # its key


@dataclass(frozen=True)
class Background:
    """What one provision rests on: the extracts that fit, and the citations of the rest."""

    extracts: tuple[BackgroundExtract, ...] = ()
    omitted: tuple[str, ...] = ()  # citations of what did not fit


class BackgroundIndex:
    """A bill's sections by key, from which any provision's background is gathered."""

    def __init__(self, sections: Sequence[Section]) -> None:
        self._sections = {section.key: section for section in sections if section.is_law}

    def background(self, provision: Provision, budget: int) -> Background:
        """An extract is given whole or only named. `budget` is in characters."""
        shown = {passage.id for passage in provision.passages}
        extracts, omitted = [], []
        for section, passages in self._needs(provision):
            new = [passage for passage in passages if passage.id not in shown and passage.text]
            if new:
                whole = len(new) == len(section.passages)
                citation = section.label if whole else cite(section, new[0])
                between = "\n" if any(passage.is_row for passage in new) else " "
                text = between.join(passage.text for passage in new)
                if len(citation) + len(text) <= budget:
                    budget -= len(citation) + len(text)
                    shown.update(passage.id for passage in new)
                    extracts.append(BackgroundExtract(citation, text, section.key))
                else:
                    omitted.append(citation)
        return Background(tuple(extracts), tuple(dict.fromkeys(omitted)))

    def _needs(self, provision: Provision) -> Iterator[tuple[Section, Sequence[Passage]]]:
        """Most needed first: the words leading into it, its terms, its references, and its terms' links."""
        yield provision.section, _lead_ins(provision)
        links = [link for passage in provision.passages for link in passage.links]
        terms = self._targets([link for link in links if link.kind == "term"])
        yield from terms
        yield from self._targets([link for link in links if link.kind == "reference"])
        # A definition may only point on, as in “has the meaning given by section 6(1)”.
        inner = [link for _, passages in terms for passage in passages for link in passage.links]
        yield from self._targets([link for link in inner if link.passages])

    def _targets(self, links: list[Link]) -> list[tuple[Section, Sequence[Passage]]]:
        """The passages that the links point at. A link that names none points at its whole section."""
        targets: list[tuple[Section, Sequence[Passage]]] = []
        for key, ids in dict.fromkeys((link.section, link.passages) for link in links):
            if section := self._sections.get(key):
                targets.append((section, [each for each in section.passages if not ids or each.id in ids]))
        return targets


def _lead_ins(provision: Provision) -> list[Passage]:
    """A part of a long section may start in the middle of a list."""
    passages = provision.section.passages
    depth = provision.passages[0].depth
    found: list[Passage] = []
    for passage in reversed(passages[: passages.index(provision.passages[0])]):
        if passage.depth < depth:
            found.insert(0, passage)
            depth = passage.depth
    return found
