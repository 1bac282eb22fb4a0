"""A shelf for a command that stores nothing. The text waits in a temporary file, to spare memory."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import IO, NamedTuple

from apps.law.citations import Citation, law_key
from apps.law.shelf import Listing
from apps.law.text import LawSection


class _Entry(NamedTuple):
    """A section with no text, and where the text is."""

    section: LawSection
    start: int
    size: int


class SpooledSections:
    """Where two files have a section, the later law is kept, or else the later file's."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        self._entries: dict[str, _Entry] = {}

    def add_file(self, sections: Iterable[LawSection]) -> None:
        seen = set()
        for section in sections:
            key, earlier = section.citation.key, self._entries.get(section.citation.key)
            if earlier and (earlier.section.as_of or date.min) > (section.as_of or date.max):
                continue
            start = self._spool.seek(0, 2)
            size = self._spool.write(section.text.encode())
            self._entries[key] = _Entry(replace(section, text="", has_a_twin=key in seen), start, size)
            seen.add(key)

    def section(self, citation: Citation) -> LawSection | None:
        entry = self._entries.get(citation.key)
        if entry is None:
            return None
        self._spool.seek(entry.start)
        return replace(entry.section, text=self._spool.read(entry.size).decode())

    def contents(self, law: str) -> Sequence[Listing]:
        prefix = f"{law_key(law)}|"
        held = (entry.section for key, entry in self._entries.items() if key.startswith(prefix))
        return [Listing(each.citation, each.divisions, each.origin) for each in held]
