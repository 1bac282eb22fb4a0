"""Finds words in the print: their page and line, and which they are where the same words recur."""

from dataclasses import dataclass

from apps.amendments.words import has_letters, occurrences, words_of
from apps.bills.provisions import cite
from apps.bills.reading.document import Passage, Section, Span


@dataclass(frozen=True, slots=True)
class Anchor:
    words: str
    span: Span  # where they start
    nth: int  # among the same words on that line, or in that provision; 0 if they stand there only once


@dataclass(frozen=True, slots=True)
class Site:
    """One passage in its section."""

    section: Section
    passage: Passage

    @property
    def citation(self) -> str:
        return cite(self.section, self.passage)

    @property
    def lined(self) -> bool:
        return all(span.line for span in self.passage.spans)

    @property
    def first(self) -> Span:
        return self.passage.spans[0]

    @property
    def last(self) -> Span:
        return self.passage.spans[-1]

    @property
    def opens_line(self) -> bool:
        """False where a heading or another passage comes before it on its first line."""
        at = self.section.passages.index(self.passage)
        before = self.section.passages[at - 1].spans[-1] if at else self.section.start
        return self.lined and not _same_line(before, self.first)

    @property
    def closes_line(self) -> bool:
        after = self.section.passages[self.section.passages.index(self.passage) + 1 :]
        return self.lined and not (after and _same_line(after[0].spans[0], self.last))

    @property
    def closes_unit(self) -> bool:
        """Whether the provision that `citation` names ends with it."""
        return self._unit()[-1] == self.passage

    def anchor(self, start: int, end: int) -> Anchor:
        words, span = self.passage.text[start:end], self.passage.span_at(start)
        rivals = [
            (passage.id, offset)
            for passage in (self._on_line(span) if self.lined else self._unit())
            for offset in occurrences(words, passage.text)
            if not self.lined or _same_line(passage.span_at(offset), span)
        ]
        return Anchor(words, span, rivals.index((self.passage.id, start)) + 1 if len(rivals) > 1 else 0)

    def words_from(self, start: int, count: int) -> Anchor:
        ahead = [word for word in words_of(self.passage.text) if word.start >= start]
        real = [word for word in ahead if has_letters(word.plain)][:count] or ahead
        return self.anchor(ahead[0].start, real[-1].end)

    def words_until(self, end: int, count: int) -> Anchor:
        behind = [word for word in words_of(self.passage.text) if word.end <= end]
        real = [word for word in behind if has_letters(word.plain)][-count:] or behind
        return self.anchor(real[0].start, behind[-1].end)

    def _on_line(self, span: Span) -> list[Passage]:
        return [p for p in self.section.passages if any(_same_line(each, span) for each in p.spans)]

    def _unit(self) -> list[Passage]:
        label = self.passage.label
        if not label and not self.section.number:
            return [self.passage]
        return [p for p in self.section.passages if p.text and _within(p.label, label)]


def _within(label: str, outer: str) -> bool:
    rest = label.removeprefix(outer)
    return label.startswith(outer) and not (outer[-1:].isalnum() and rest[:1].isalnum())


def _same_line(one: Span, other: Span) -> bool:
    return (one.page, one.line) == (other.page, other.line)
