"""One side's notebook, which prompts call its store: every result whole, with a summary to list it by."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from apps.evidence.credibility import credibility
from apps.evidence.interface import FoundPassage, Holdings
from apps.llm.fitting import in_parts
from apps.llm.interface import Source
from apps.procedures.debate.record import CitablePassage


class NotebookLine(NamedTuple):
    """One line of an entry, with the passage that it shows, if any."""

    text: str
    passage: CitablePassage | None = None


@dataclass
class NotebookEntry:
    """One thing that an agent has kept: a tool's result, a thesis or the crossfire."""

    id: str
    title: str
    lines: Sequence[NotebookLine]
    summary: str = ""
    fetched: int = field(default=0, init=False)  # times, since each shows its next part

    @property
    def listed(self) -> str:
        return f"[{self.id}] {self.title}. {self.summary}".strip()


class OpenedEntry(NamedTuple):
    """The lines that an agent has before it in its next prompt."""

    title: str
    lines: Sequence[NotebookLine]

    @property
    def passages(self) -> list[CitablePassage]:
        return [line.passage for line in self.lines if line.passage]

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(dict.fromkeys(Source(p.label, p.section, p.address) for p in self.passages))


class Notebook:
    """All that one agent has gathered, which is more than a prompt can hold."""

    def __init__(self, side: str, holdings: Holdings, room: int) -> None:
        self.entries: dict[str, NotebookEntry] = {}
        self.lines: dict[str, NotebookLine] = {}  # of every passage, by its tag
        self.shown: set[str] = set()  # the tags of those that its agent has had before it
        self._side = side
        self._holdings = holdings
        self._room = room
        self._tags: dict[tuple[str, str], str] = {}
        self._results = 0

    @property
    def passages(self) -> list[CitablePassage]:
        return [line.passage for line in self.lines.values() if line.passage]

    def cited(self, tag: str) -> CitablePassage:
        passage = self.lines[tag].passage
        assert passage
        return passage

    def put(self, entry: NotebookEntry) -> NotebookEntry:
        self.entries[entry.id] = entry
        return entry

    def add_result(
        self, title: str, found: Sequence[FoundPassage], sections: Sequence[str] = ()
    ) -> NotebookEntry:
        """`sections` has each passage's key in the print, if they are of the bill."""
        self._results += 1
        lines = [self._line(each, sections[n] if sections else "") for n, each in enumerate(found)]
        return self.put(NotebookEntry(f"R{self._results}", title, lines))

    def fetch(self, entry: NotebookEntry) -> OpenedEntry:
        parts = list(in_parts((line.text for line in entry.lines), self._room))
        number = entry.fetched % len(parts)
        entry.fetched += 1
        more = f", part {number + 1} of {len(parts)} (fetch it again for the next)" if len(parts) > 1 else ""
        return self.open(f"[{entry.id}] {entry.title}{more}", entry.lines[parts[number]])

    def open(self, title: str, lines: Sequence[NotebookLine]) -> OpenedEntry:
        self.shown.update(
            line.passage.tag for line in lines if line.passage and line is self.lines[line.passage.tag]
        )
        return OpenedEntry(title, lines)

    def _line(self, found: FoundPassage, section: str) -> NotebookLine:
        """A passage that is found twice keeps its tag."""
        tag = self._tags.setdefault((found.address or section, found.text), f"E{len(self._tags) + 1}")
        if tag not in self.lines:
            score = None if section else credibility(found, self._holdings.rules, self._holdings.today)
            about = [found.publisher, f"credibility {score.score} of 100"] if score else []
            if found.restricted:
                about.append("for your eyes only")
            note = "; ".join(filter(None, about))
            label = f"{found.label} ({note})" if note else found.label
            passage = CitablePassage(
                **dict(found), side=self._side, tag=tag, section=section, credibility=score
            )
            self.lines[tag] = NotebookLine(f"[{tag}] {label}: {found.text}", passage)
        return self.lines[tag]
