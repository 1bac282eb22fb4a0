"""Other words of a print that say the same as those which an alteration changes, with no link to them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apps.amendments.alteration import Alteration, live_passages
from apps.amendments.anchors import PrintText
from apps.reader.document import Passage, Section
from apps.text.sentences import sentences_of

WORD = re.compile(r"\w+")
RUN = 3  # words in a row, by which sentences are compared
SHORTEST_TWIN = 16  # words, since short sentences are often alike by chance
SHARED_BY_TWINS = 0.5  # of the shorter one's runs
MOST_TWINS = 3  # a sentence with more is a stock phrase, as in a spending bill
STEM = 5  # letters, so that “presumption” meets “presumptively”. Shorter words are left out.
FEWEST_STEMS = 4
SHARED_WITH_THE_TITLE = 0.7  # of the stems in one of its clauses
OPENING_VERB = re.compile(r"^\s*\w+ing\b")  # such as “providing”, which is the title's word and not the law's
CODE_NUMBER = re.compile(r"\b\d+\.\d+\b")


class Echo(NamedTuple):
    """A passage that repeats or announces another."""

    section: Section
    passage: Passage


class Echoes:
    """Finds a changed sentence's twins, and the clauses of the long title that describe it."""

    def __init__(self, text: PrintText) -> None:
        self._text = text
        self._law: list[tuple[Echo, str]] = []  # each with its bare words
        self._title: list[tuple[Echo, set[str]]] = []  # one for each clause, with its stems
        self._best_matches: dict[int, int] = {}
        for section in text.sections.values():
            for passage in live_passages(section):
                echo = Echo(section, passage)
                if section.kind == "front":
                    self._title += [
                        (echo, _stems(OPENING_VERB.sub("", each))) for each in passage.text.split(";")
                    ]
                elif section.is_law:
                    self._law.append((echo, " ".join(_words(passage.text))))

    def twins_of(self, alteration: Alteration) -> Iterator[Echo]:
        """Passages of other sections with nearly the same sentence, and the very words that change."""
        section = self._text.sections[alteration.section]
        for sentence, changed in _changed_sentences(section, alteration):
            runs = _runs(sentence)
            twins = [
                echo
                for echo, words in self._law
                if changed in words
                and echo.section.key != section.key
                and any(_are_twins(runs, _runs(each)) for each in sentences_of(echo.passage.text))
            ]
            if len(twins) <= MOST_TWINS:
                yield from twins

    def announcements_of(self, alteration: Alteration) -> Iterator[Echo]:
        """Those with a clause that describes words which the alteration takes away."""
        section = self._text.sections[alteration.section]
        if section.kind == "front" or not section.is_law or alteration.text:
            return
        stays = _stems(" ".join(each.text for each in alteration.redline(section) if each.kind != "struck"))
        for passage in alteration.passages(section):
            was = _stems(passage.text)
            for place, (echo, clause) in enumerate(self._title):
                shared = clause & was
                enough = max(FEWEST_STEMS, SHARED_WITH_THE_TITLE * len(clause))
                if shared - stays and len(shared) >= enough and len(shared) == self._best_match(place):
                    yield echo

    def announcements_of_section(self, section: Section) -> Iterator[Echo]:
        """Those that cite the part of the code which the section amends."""
        numbers = set(CODE_NUMBER.findall(live_passages(section)[0].text))
        return (echo for echo, _ in self._title if numbers & set(CODE_NUMBER.findall(echo.passage.text)))

    def _best_match(self, place: int) -> int:
        """The most stems that any passage shares with that clause. It describes none with fewer."""
        if place not in self._best_matches:
            _, clause = self._title[place]
            self._best_matches[place] = max(len(clause & _stems(words)) for _, words in self._law)
        return self._best_matches[place]


def _changed_sentences(section: Section, alteration: Alteration) -> Iterator[tuple[str, str]]:
    """Each with a few of its bare words, from the place where it changes.

    A new passage may qualify any sentence of the one that it follows.
    """
    if alteration.kind == "add_section":
        return
    for passage in alteration.passages(section):
        for sentence in sentences_of(passage.text):
            words = _words(sentence)
            if len(words) < SHORTEST_TWIN:
                continue
            if not alteration.edits:
                yield sentence, _run_at(words, len(words) // 2)
            start = passage.text.index(sentence)
            for edit in alteration.edits:
                if start <= edit.start < start + len(sentence):
                    yield sentence, _run_at(words, len(_words(sentence[: edit.start - start])))


def _run_at(words: Sequence[str], place: int) -> str:
    first = min(place, len(words) - RUN)
    return " ".join(words[first : first + RUN])


def _are_twins(one: set[str], other: set[str]) -> bool:
    shorter = min(len(one), len(other))
    return shorter > SHORTEST_TWIN - RUN and len(one & other) >= SHARED_BY_TWINS * shorter


def _runs(sentence: str) -> set[str]:
    words = _words(sentence)
    return {_run_at(words, place) for place in range(len(words) - RUN + 1)}


def _stems(text: str) -> set[str]:
    return {word[:STEM] for word in _words(text) if len(word) >= STEM}


def _words(text: str) -> list[str]:
    return WORD.findall(text.casefold())
