"""Finds a phrase in a section, ignoring case and the style of quotes, dashes and spaces."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from apps.reader.characters import clean
from apps.reader.document import Passage, Section

_ALIKE = str.maketrans(dict.fromkeys("“”„‘’‚«»'`", '"') | dict.fromkeys("–—−", "-") | {"İ": "I"})


class PhraseMatch(NamedTuple):
    """A place where a phrase was found."""

    passage: Passage
    start: int
    end: int  # may lie beyond the passage, if the phrase runs on into the next


def fold(phrase: str) -> str:
    return _fold(" ".join(clean(phrase).split()))


def searchable(section: Section) -> str:
    return _fold(" ".join(passage.text for passage in _printed(section)))


def find_in(section: Section, phrase: str) -> Iterator[PhraseMatch]:
    wanted = fold(phrase)
    text = searchable(section)
    passages = _printed(section)
    starts = [0, *accumulate(len(passage.text) + 1 for passage in passages)]
    at = text.find(wanted) if wanted else -1
    while at >= 0:
        index = bisect_right(starts, at) - 1
        yield PhraseMatch(passages[index], at - starts[index], at - starts[index] + len(wanted))
        at = text.find(wanted, at + len(wanted))


def _printed(section: Section) -> list[Passage]:
    return [passage for passage in (*section.head, *section.passages) if passage.text]


def _fold(text: str) -> str:
    """Every character stays at its offset."""
    return text.translate(_ALIKE).lower()
