"""Finds in a print the lines, provisions and words that an instruction cites: one answer, or a refusal."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from apps.amendments.alteration import live_passages
from apps.amendments.anchors import PrintText, SectionLocator, page_of
from apps.amendments.filed.instruction import (
    EACH,
    LAST,
    MisfitError,
    ProvisionName,
    UnplacedError,
    Where,
    Words,
)
from apps.amendments.money import MULTIPLES
from apps.amendments.wording.quoting import Quoter
from apps.amendments.wording.style import ordinal
from apps.amendments.words import words_of
from apps.reader.document import UNTITLED, Passage, Section, Span, steps_of

SUM = re.compile(r"[$£€]\d")
NUMBERED = ("section", "sec.", "clause", "article")


class Run(NamedTuple):
    """Consecutive tokens of one section, given as a slice is."""

    locator: SectionLocator
    first: int
    stop: int

    @property
    def section(self) -> Section:
        return self.locator.section

    @property
    def words(self) -> str:
        """As printed."""
        tokens = self.locator.tokens[self.first : self.stop]
        by_passage = (list(own) for _, own in groupby(tokens, key=lambda token: token.passage.id))
        return " ".join(own[0].passage.text[own[0].start : own[-1].end] for own in by_passage)


class Scope(NamedTuple):
    """The tokens of a line or a provision, in order."""

    locator: SectionLocator
    tokens: Sequence[int]


def comparable(word: str) -> str:
    """Inside a quotation, double marks become single."""
    return word.replace("'", '"')


class Finder:
    """Looks things up in one print."""

    def __init__(self, text: PrintText) -> None:
        self.text = text
        self.law = [each for each in text.sections.values() if each.is_law and live_passages(each)]
        self.labels = sorted({each.label for each in self.law if not each.number})

    @cached_property
    def _by_line(self) -> dict[tuple[str, str], dict[str, set[int | None]]]:
        """For a printed page and line, and for a line alone: each section on it, with its PDF pages."""
        found: dict[tuple[str, str], dict[str, set[int | None]]] = defaultdict(lambda: defaultdict(set))
        for section in self.law:
            for span in (span for each in (*section.head, *section.passages) for span in each.spans):
                if span.line:
                    for page in (page_of(span), ""):
                        found[page, _line_of(span)][section.key].add(span.page)
        return dict(found)

    @cached_property
    def _whole_text(self) -> str:
        return "\n".join(section.text for section in self.law)

    def stands_once(self, words: str) -> bool:
        return self._whole_text.count(words) == 1

    def scope(self, where: Where, holding: Words | None = None) -> Scope:
        """Words that it must be `holding` settle which of two provisions with one name is meant."""
        if where.line:
            return self._line(where)
        if where.page or not where.provision:
            raise UnplacedError(f"It names neither a line nor a provision, but only {where}.")
        section = self.section(where.provision, where.divisions)
        locator = self.text.locator(section.key)
        if holding:
            scopes = [_scope_of(locator, each) for each in _readings(section, where.provision)]
            if len(found := [each for each in scopes if matches(each, holding)]) == 1:
                return found[0]
        return _scope_of(locator, passages_named(section, where.provision))

    def _line(self, where: Where) -> Scope:
        if not self._by_line:
            raise MisfitError(f"It cites {where}, but this print has no line numbers.")
        line = where.line.removeprefix(f"{where.page}.")
        on_it = self._by_line.get((where.page, line))
        if not on_it:
            raise MisfitError(f"This print has no {where}.")
        sections = [self.text.sections[key] for key in on_it]
        if where.provision and where.provision.section:
            named = [each for each in sections if _is_named(each, where.provision)]
            if not named:
                raise MisfitError(f"In this print, {where} is in {sections[0].label}, not {where.provision}.")
            sections = named
        if len(sections) > 1 or len(on_it[sections[0].key]) > 1:
            raise UnplacedError(f"This print has {where} in more than one place.")
        locator = self.text.locator(sections[0].key)
        cited = Where(where.page, line)
        tokens = [
            at
            for at, token in enumerate(locator.tokens)
            if is_on(token.span, cited) or is_on(token.passage.span_at(token.end - 1), cited)
        ]
        if not tokens:
            raise UnplacedError(f"The print strikes all the words on {where}.")
        return Scope(locator, tokens)

    def within(self, divisions: Sequence[str]) -> list[Section]:
        found = self.law
        for name in divisions:
            heading = re.compile(rf"{re.escape(name)}\b", re.IGNORECASE)
            found = [each for each in found if any(heading.match(part) for part in each.within)]
            if not found:
                raise MisfitError(f"This print has no {name}.")
        return found

    def section(self, name: ProvisionName, divisions: Sequence[str] = ()) -> Section:
        found = [each for each in self.within(divisions) if _is_named(each, name)]
        if any(name.which):
            found = [each for each in found if self._distinguisher(each) == name.which]
        if not found and not name.section:
            raise UnplacedError(f"It does not say which section's {name} it means.")
        if not found:
            raise MisfitError(f"This print has no {name.section}.")
        if len(found) > 1:
            raise UnplacedError(f"This print has more than one {name.section}.")
        return found[0]

    def _distinguisher(self, section: Section) -> object:
        return self.text.locator(section.key).heading().distinguisher

    def words(self, words: Words, where: Where) -> list[Run]:
        """One run, unless they are meant in each place where they appear."""
        locator, tokens = scope = self.scope(where, words)
        runs = matches(scope, words)
        if where.line:  # words are cited by the line that they start on, if any start there
            runs = [each for each in runs if is_on(locator.tokens[each.first].span, where)] or runs
        else:
            runs = [each for each in runs if each.first in tokens]
        if words.at_end:
            runs = [each for each in runs if each.stop > tokens[-1]]
        if words.is_whole:
            runs = [each for each in runs if is_whole(each)]
        if not runs:
            raise MisfitError(f"There is no {words}{' at the end' if words.at_end else ''} {_at(where)}.")
        if words.nth == EACH:
            return runs
        if words.nth == LAST:
            return runs[-1:]
        counted = self._counted(runs, words, scope, where)
        if words.nth in counted:
            return [counted[words.nth]]
        if words.nth:
            raise MisfitError(f"There is no {ordinal(words.nth)} {words} {_at(where)}.")
        raise UnplacedError(f"There is more than one {words} {_at(where)}, and it does not say which.")

    def _counted(self, runs: list[Run], words: Words, scope: Scope, where: Where) -> dict[int, Run]:
        """By ordinal, with 0 for one that stands alone. A clerk counts the print's struck words too."""
        has_struck_words = any(each.struck for each in scope.locator.section.passages)
        if has_struck_words and words.text and not (words.at_end or words.is_whole):
            quoter, among = Quoter(scope.locator), None if where.line else set(scope.tokens)
            counted = {quoter.occurrence(each.first, each.stop, among): each for each in runs}
            if len(counted) == len(runs):
                return counted | ({1: counted[0]} if 0 in counted else {})
        return dict(enumerate(runs, 1)) | ({0: runs[0]} if len(runs) == 1 else {})


def matches(scope: Scope, words: Words) -> list[Run]:
    """Each run of those words that touches the scope. Capitals count, unless nothing then matches."""
    locator, inside = scope.locator, set(scope.tokens)
    if not words.text:
        return [_sum_at(locator, at) for at in scope.tokens if SUM.match(locator.tokens[at].plain)]
    wanted = [comparable(word.plain) for word in words_of(words.text)]
    low = max(scope.tokens[0] - len(wanted) + 1, 0)
    printed = [comparable(each.plain) for each in locator.tokens[low : scope.tokens[-1] + len(wanted)]]
    for fold in (str, str.casefold):
        wanted, printed = [fold(each) for each in wanted], [fold(each) for each in printed]
        runs = [
            Run(locator, low + at, low + at + len(wanted))
            for at, word in enumerate(printed)
            if word == wanted[0] and printed[at : at + len(wanted)] == wanted
        ]
        if runs := [each for each in runs if not inside.isdisjoint(range(each.first, each.stop))]:
            return runs
    return []


def passages_named(section: Section, name: ProvisionName) -> list[Passage]:
    """A provision's passages, with those of its list."""
    first, *others = _readings(section, name)
    if others:
        raise UnplacedError(f"In this print, {name} could be a numbered paragraph or a counted one.")
    return first


def _readings(section: Section, name: ProvisionName) -> list[list[Passage]]:
    """Each thing that a name can mean. Paragraphs that have no number are counted."""
    passages = live_passages(section)
    numbered = [each for each in passages if tuple(steps_of(each.label)[: len(name.steps)]) == name.steps]
    if name.nth_passage:
        own = [each for each in numbered if len(steps_of(each.label)) == len(name.steps)]
        numbered = own[name.nth_passage - 1 : name.nth_passage]
    counted = []
    if len(name.steps) == 1 and not name.nth_passage:
        unnumbered = [each for each in passages if not each.label]
        if name.is_european:
            counted = [each for n, each in enumerate(unnumbered, 1) if str(n) == name.steps[0]]
        elif not section.number:
            counted = [each for each in unnumbered if each.id == f"{section.key}.{name.steps[0]}"]
    if not numbered and not counted:
        raise MisfitError(f"This print has no {name}.")
    return [each for each in (numbered, counted) if each]


def is_whole(run: Run) -> bool:
    """Whether it starts where a passage does, and ends where one does."""
    locator = run.locator
    first, last = locator.tokens[run.first].passage, locator.tokens[run.stop - 1].passage
    return (run.first, run.stop) == (locator.range_of(first.id).start, locator.range_of(last.id).stop)


def is_on(span: Span, where: Where) -> bool:
    is_on_page = not where.page or page_of(span) == where.page
    return is_on_page and _line_of(span) == where.line.removeprefix(f"{where.page}.")


def _line_of(span: Span) -> str:
    """A print may mark line 7 of page 2 as 2.7."""
    return (span.line or "").removeprefix(f"{page_of(span)}.")


def _scope_of(locator: SectionLocator, passages: Sequence[Passage]) -> Scope:
    return Scope(locator, [at for each in passages for at in locator.range_of(each.id)])


def _sum_at(locator: SectionLocator, at: int) -> Run:
    is_in_words = any(each.plain in MULTIPLES for each in locator.tokens[at + 1 : at + 2])
    return Run(locator, at, at + 2 if is_in_words else at + 1)


def _is_named(section: Section, name: ProvisionName) -> bool:
    if name.headings:
        own = {each.strip().casefold() for each in (*section.label.split(" — "), *section.within)}
        return not section.number and all(each.strip().casefold() in own for each in name.headings)
    noun, _, number = name.section.casefold().partition(" ")
    if section.number and noun in NUMBERED:
        return section.number.casefold() == number
    return section.label.casefold() == (name.section or UNTITLED).casefold()


def _at(where: Where) -> str:
    return f"on {where}" if where.line else f"in {where}"
