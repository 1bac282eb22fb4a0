"""Quotes a section's words as a clerk sees them in the print.

An alteration is to the live text. The print also shows the words that the bill strikes, and does not show
the bars between a table's cells. So no quotation runs across either, and struck words count as occurrences.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from apps.amendments.anchors import Anchor, Place, SectionLocator
from apps.amendments.edits import Edit, apply_edits, edits_between
from apps.amendments.words import has_letters, words_of
from apps.reader.document import CELL_BREAK, Passage, Span

BAR = CELL_BREAK.strip()
MOST_WIDENING = 4  # words that a quotation may take on, to be told from others like it


class _Printed(NamedTuple):
    """A word or mark on the page."""

    plain: str
    token: int | None  # its index among the section's tokens; None if the print strikes it
    stretch: tuple[int, bool]  # the same for words with no strike's edge or cell's edge between them
    in_scope: bool | None  # None if the reading cannot tell


class _Count(NamedTuple):
    """Which occurrence some words are, and whether every clerk would count alike."""

    nth: int  # 0 if they stand there only once
    is_known: bool  # False if it rests on struck words that may be on another line
    is_clear: bool  # False if a clerk might count otherwise, or if it is not known


class Quoter:
    """Makes the anchors and places of instructions. A range of tokens is given as in `SectionLocator`."""

    def __init__(self, locator: SectionLocator) -> None:
        self.locator, self._tokens = locator, locator.tokens

    def stretches(self, tokens: range) -> list[range]:
        """The parts of a passage's range that can each be quoted in one piece."""
        found: list[range] = []
        for at in tokens:
            if self._is_bar(at):
                continue
            if found and found[-1].stop == at and not self._struck_before(at):
                found[-1] = range(found[-1].start, at + 1)
            else:
                found.append(range(at, at + 1))
        return found

    def stretch_at(self, index: int) -> range:
        own = self.locator.range_of(self._tokens[index].passage.id)
        return next(each for each in self.stretches(own) if index in each)

    def adjoins_struck_words(self, first: int, stop: int) -> bool:
        return bool(self._struck_before(first) or self._struck_before(stop))

    def anchor(self, first: int, stop: int) -> Anchor:
        """If the count on its line is not known, it is counted in its provision and cited by that."""
        place, count = self.locator.place(first), self._count(first, stop)
        if place.line and not count.is_known:
            in_provision = self._count(first, stop, by_line=False)
            if in_provision.is_known:
                place, count = replace(place, span=replace(place.span, line=None)), in_provision
        words = _as_printed(place.passage, self._tokens[first].start, self._tokens[stop - 1].end)
        return Anchor(words, place, count.nth)

    def occurrence(self, first: int, stop: int, among: set[int] | None = None) -> int:
        """Which of the same words these are, on their line or among those tokens. 0 if they stand alone."""
        return self._count(first, stop, by_line=among is None, among=among).nth

    def widened(self, first: int, stop: int, room: range) -> tuple[int, int]:
        """Words that could be miscounted, with as few neighbours from `room` as settle it."""
        stretch = self.stretch_at(first)
        for more in range(MOST_WIDENING + 1):
            for before in range(more + 1):
                wider = first - before, stop + more - before
                fits = all(at in room and at in stretch for at in range(*wider))
                if fits and self._count(*wider).is_clear:
                    return wider
        return first, stop

    def words_from(self, first: int, count: int) -> Anchor:
        """An anchor on about `count` words that start at a token."""
        while self._is_bar(first):
            first += 1
        ahead = range(first, self.stretch_at(first).stop)
        stop = (self._with_letters(ahead)[:count] or ahead)[-1] + 1
        return self.anchor(*self.widened(first, stop, ahead))

    def words_until(self, stop: int, count: int) -> Anchor:
        """An anchor on about `count` words that end before a token."""
        while self._is_bar(stop - 1):
            stop -= 1
        behind = range(self.stretch_at(stop - 1).start, stop)
        words = self._with_letters(behind)
        # From one line, so that the line cited is the one on which they end.
        near = [at for at in words[-count:] if self._tokens[at].span == self._tokens[stop - 1].span]
        first = (near or words[-1:] or behind)[0]
        return self.anchor(*self.widened(first, stop, behind))

    def start_place(self, first: int) -> Place:
        """A table's row starts on the highest line of any cell."""
        place = self.locator.place(first)
        if place.passage.is_row and first == self.locator.range_of(place.passage.id).start:
            return replace(place, span=min(place.passage.spans, key=_down_the_print))
        return place

    def end_place(self, stop: int) -> Place:
        """A table's row ends on the lowest line of any cell."""
        place = self.locator.end_place(stop)
        if place.passage.is_row and stop == self.locator.range_of(place.passage.id).stop:
            return replace(place, span=max(reversed(place.passage.spans), key=_down_the_print))
        return place

    def _count(self, first: int, stop: int, *, by_line: bool = True, among: set[int] | None = None) -> _Count:
        head, *rest = (token.plain for token in self._tokens[first:stop])
        # A clerk might also count it where it is part of a longer word, as in "(a)" or "90-day".
        inside = re.compile(rf"(?<!\w){re.escape(head)}(?!\w)" if head[0].isalnum() else re.escape(head))
        printed = list(self._printed(first, len(rest), by_line, among))
        rivals: list[int | None] = []
        is_known = is_clear = True
        for at, word in enumerate(printed):
            following = printed[at + 1 : at + 1 + len(rest)]
            if word.in_scope is False or [each.plain for each in following] != rest:
                continue
            if word.plain == head:
                rivals.append(word.token)
                if word.in_scope is None:
                    is_known = is_clear = False
                if any(each.stretch != word.stretch for each in following):
                    is_clear = False
            elif inside.search(word.plain):
                is_clear = False
        return _Count(rivals.index(first) + 1 if len(rivals) > 1 else 0, is_known, is_clear)

    def _printed(self, index: int, beyond: int, by_line: bool, among: set[int] | None) -> Iterator[_Printed]:
        """The words of a token's line, or else its provision, and `beyond` more for a phrase to run on into.

        The reading keeps no line for struck words. Those between two lines could be on either.
        """
        span = self._tokens[index].span
        on_a_line = by_line and span.line is not None
        if on_a_line:
            scope = {at for at, token in enumerate(self._tokens) if _same_line(token.span, span)}
        else:
            scope = among or set(self.locator.unit(index))
        stretch = 0
        for at in range(min(scope), min(max(scope) + 1 + beyond, len(self._tokens)) + 1):
            if struck := self._struck_before(at):
                stretch += 1
                in_scope = self._struck_in_scope(at, scope, span if on_a_line else None)
                for word in words_of(struck):
                    yield _Printed(word.plain, None, (stretch, True), in_scope)
            if at == len(self._tokens) or self._is_bar(at):
                stretch += 1
            else:
                yield _Printed(self._tokens[at].plain, at, (stretch, False), at in scope)

    def _struck_in_scope(self, at: int, scope: set[int], line: Span | None) -> bool | None:
        """Whether the struck words before a token are in scope. None if they stand at its edge."""
        after_it = at in scope
        before_it = at - 1 in scope
        if line and at:  # a hyphenated word ends on the line after its own
            before_it = _same_line(self.locator.end_place(at).span, line)
        return after_it if after_it == before_it else None

    def _struck_before(self, index: int) -> str:
        """The struck words between a token and the one before, which may be in another passage."""
        before = self._tokens[index - 1] if index else None
        token = self._tokens[index] if index < len(self._tokens) else None
        if before and token and before.passage is token.passage:
            struck = [each for each in token.passage.struck if before.end <= each.at <= token.start]
        else:
            struck = [each for each in before.passage.struck if each.at >= before.end] if before else []
            struck += [each for each in token.passage.struck if each.at <= token.start] if token else []
        return " ".join(each.text for each in struck)

    def _is_bar(self, index: int) -> bool:
        return self._tokens[index].passage.is_row and self._tokens[index].plain == BAR

    def _with_letters(self, indices: range) -> list[int]:
        return [at for at in indices if has_letters(self._tokens[at].plain)]


def edits_by_cell(row: Passage, edits: Sequence[Edit]) -> list[Edit] | None:
    """The same change to a table's row, with each edit inside one cell.

    None if it adds a cell, removes one or fills an empty one, as no quoted words could then place it.
    """
    before, after = row.text.split(BAR), apply_edits(row.text, edits).split(BAR)
    if len(before) != len(after):
        return None
    found = []
    start = 0
    for old, new in zip(before, after, strict=True):
        if new.strip() and not old.strip():
            return None
        found += [Edit(start + each.start, start + each.end, each.new) for each in edits_between(old, new)]
        start += len(old) + len(BAR)
    return found


def without_bars(row: str) -> str:
    """Words of a table's row, for a sentence that says what an amendment does to them."""
    return " ".join(row.replace(BAR, " ").split())


def _as_printed(passage: Passage, start: int, end: int) -> str:
    """A print may strike some letters of a word, and they are quoted with it."""
    letters = [Edit(each.at, each.at, each.text) for each in passage.struck if start < each.at < end]
    return apply_edits(passage.text[:end], letters)[start:]


def _same_line(one: Span, other: Span) -> bool:
    return (one.page, one.line) == (other.page, other.line)


def _down_the_print(span: Span) -> tuple[int, float]:
    return span.page or 0, span.box[3] if span.box else 0
