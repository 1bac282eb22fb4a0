"""Finds words in the print: their page and line, and which they are where the same words recur."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from apps.amendments.words import words_of
from apps.bills.provisions import cite
from apps.reader.document import Passage, Section, Span
from apps.reader.patterns import CONTAINER


class SectionDistinguisher(NamedTuple):
    """What tells a section from others with its label. At most one of these is set."""

    divisions: str = ""
    page: str = ""
    nth: int = 0


@dataclass(frozen=True, slots=True)
class Place:
    """Where a word stands in a print: its section, passage, page and line."""

    section: Section
    distinguisher: SectionDistinguisher
    passage: Passage
    span: Span

    @property
    def line(self) -> str | None:
        return self.span.line

    @property
    def page(self) -> str:
        return page_of(self.span)

    @property
    def citation(self) -> str:
        return cite(self.section, self.passage)


@dataclass(frozen=True, slots=True)
class Anchor:
    """Words that an instruction quotes, with what a clerk needs to find them."""

    words: str
    place: Place  # where they start
    nth: int  # among the same words on that line, or in that provision; 0 if they stand there only once


class Token(NamedTuple):
    """One word or mark of a section, with its offsets in its passage."""

    passage: Passage
    start: int
    end: int
    plain: str
    span: Span


class SectionLocator:
    """Finds words in one section, which it holds as a list of tokens.

    A range of tokens is given as a slice is, by its first index and its stop.
    """

    def __init__(self, section: Section, distinguisher: SectionDistinguisher, lines_run_on: bool) -> None:
        self.section, self._distinguisher = section, distinguisher
        self.lines_run_on = lines_run_on  # through the whole print, and do not start again on each page
        self.tokens: list[Token] = []
        self._ranges: dict[str, range] = {}
        for passage in (*section.head, *section.passages):
            words = words_of(passage.text)
            self._ranges[passage.id] = range(len(self.tokens), len(self.tokens) + len(words))
            self.tokens += [Token(passage, *word, passage.span_at(word.start)) for word in words]

    def range_of(self, passage: str) -> range:
        return self._ranges[passage]

    def index(self, passage: str, offset: int) -> int:
        """Of the first token that starts at the offset or after it."""
        own = self._ranges[passage]
        return bisect_left(self.tokens, offset, own.start, own.stop, key=lambda token: token.start)

    def place(self, index: int) -> Place:
        token = self.tokens[index]
        return Place(self.section, self._distinguisher, token.passage, token.span)

    def end_place(self, stop: int) -> Place:
        """Where a range ends, which is on the next line if its last word is hyphenated."""
        token = self.tokens[stop - 1]
        return Place(self.section, self._distinguisher, token.passage, token.passage.span_at(token.end - 1))

    def heading(self) -> Place:
        return Place(self.section, self._distinguisher, self.tokens[0].passage, self.section.start)

    def opens(self, first: int) -> bool:
        """Whether nothing comes before it on its line or, where lines have no numbers, in its provision."""
        if self.tokens[first].span.line is None:
            return self.unit(first)[0] == first
        return not first or _line(self.end_place(first).span) != _line(self.tokens[first].span)

    def closes(self, stop: int) -> bool:
        """Whether nothing comes after it on its line or, where lines have no numbers, in its provision."""
        end = self.end_place(stop).span
        if end.line is None:
            return self.unit(stop - 1)[-1] == stop - 1
        return stop == len(self.tokens) or _line(self.tokens[stop].span) != _line(end)

    def unit(self, index: int) -> Sequence[int]:
        """The tokens of the provision that its place's citation names."""
        own = self.tokens[index].passage
        if own in self.section.head or not (own.label or self.section.number):
            return self._ranges[own.id]
        inside = (passage for passage in self.section.passages if _within(passage.label, own.label))
        return [at for passage in inside for at in self._ranges[passage.id]]


class PrintText:
    """The sections of a whole print, with a locator for each."""

    def __init__(self, sections: Sequence[Section]) -> None:
        self.sections = {section.key: section for section in sections}
        self.order = {passage.id: n for n, passage in enumerate(p for s in sections for p in s.passages)}
        self._locators: dict[str, SectionLocator] = {}

    def locator(self, key: str) -> SectionLocator:
        if key not in self._locators:
            section = self.sections[key]
            self._locators[key] = SectionLocator(section, self._distinguisher(section), self._lines_run_on)
        return self._locators[key]

    @cached_property
    def _lines_run_on(self) -> bool:
        pages: dict[str, int | None] = {}
        spans = (
            span for section in self.sections.values() for each in section.passages for span in each.spans
        )
        return all(pages.setdefault(span.line, span.page) == span.page for span in spans if span.line)

    def _distinguisher(self, section: Section) -> SectionDistinguisher:
        others = [each for each in self.sections.values() if each.label == section.label]
        nth = next(n for n, each in enumerate(others, 1) if each is section)
        del others[nth - 1]
        if not others:
            return SectionDistinguisher()
        for depth in range(1, len(section.within) + 1):
            if all(_divisions(each, depth) != _divisions(section, depth) for each in others):
                return SectionDistinguisher(divisions=_divisions(section, depth))
        if section.start.page and all(page_of(each.start) != page_of(section.start) for each in others):
            return SectionDistinguisher(page=page_of(section.start))
        return SectionDistinguisher(nth=nth)


def page_of(span: Span) -> str:
    """Clerks go by the number printed on the page."""
    return span.printed_page or str(span.page)


def _divisions(section: Section, depth: int) -> str:
    """Each by its noun and number, where it has them."""
    named = ((CONTAINER.match(name), name) for name in section.within[:depth])
    return ", ".join(found[0].strip(" .:—–-") if found else name for found, name in named)


def _within(label: str, outer: str) -> bool:
    rest = label.removeprefix(outer)
    return label.startswith(outer) and not (outer[-1:].isalnum() and rest[:1].isalnum())


def _line(span: Span) -> tuple[int | None, str | None]:
    return span.page, span.line
