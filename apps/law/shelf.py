"""The current law on hand, as the comparison sees it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from apps.law.citations import Citation, law_key
from apps.law.text import LawSection, Origin


class Listing(NamedTuple):
    """A section without its text."""

    citation: Citation
    divisions: tuple[str, ...]
    origin: Origin


class Shelf(Protocol):
    """Where a comparison finds the law."""

    def section(self, citation: Citation) -> LawSection | None: ...

    def contents(self, law: str) -> Sequence[Listing]:
        """Each section of this law that is on hand."""


class HeldSections:
    """A shelf of a few sections, in memory."""

    def __init__(self, sections: Iterable[LawSection] = ()) -> None:
        self._sections = {each.citation.key: each for each in sections}

    def section(self, citation: Citation) -> LawSection | None:
        return self._sections.get(citation.key)

    def contents(self, law: str) -> Sequence[Listing]:
        wanted = law_key(law)
        held = (each for each in self._sections.values() if law_key(each.citation.law) == wanted)
        return [Listing(each.citation, each.divisions, each.origin) for each in held]
