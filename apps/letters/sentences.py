"""Cuts a letter into sentences, which are what a model points at and what form letters share."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from apps.tables.cells import cleaned
from apps.text.sentences import FullStop, full_stop_after

LONGEST_SENTENCE = 500  # characters; a longer one is taken in pieces
WRAPPED_LINE = 55  # characters; a line this long with no full stop was probably broken only to fit
BREAK = re.compile(r"(?P<stop>[.!?…])[\"”’')\]]{0,3}(?P<space>\s+)|\n+")
ENUMERATOR = re.compile(r"\(?\w{1,2}\)?")
WORD = re.compile(r"\w+")
POSITION_LABEL = "Position: "  # starts the paragraph that Plenum makes of a position ticked on a form


class Sentence(NamedTuple):
    """A sentence, and where it is in its letter's text."""

    start: int
    end: int
    text: str

    @property
    def key(self) -> str:
        """The same for two sentences that differ only in case, spacing or punctuation."""
        return bare(self.text) or self.text


def bare(text: str) -> str:
    return " ".join(WORD.findall(text.casefold()))


def tidied(text: str) -> str:
    """As a letter is stored: with single spaces, and at most one empty line in a row."""
    lines = (" ".join(line.split()) for line in cleaned(text).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))


def after_ticked_position(text: str) -> int:
    """Where the writer's own words begin."""
    if not text.startswith(POSITION_LABEL):
        return 0
    return len(text.partition("\n\n")[0])


def sentences_in(text: str) -> list[Sentence]:
    """Together they hold every word of the text."""
    found: list[Sentence] = []
    start = 0
    for mark in BREAK.finditer(text):
        if _ends_a_sentence(mark, start):
            found += _pieces(text, start, mark.start("space") if mark["stop"] else mark.start())
            start = mark.end()
    return [*found, *_pieces(text, start, len(text))]


def _ends_a_sentence(mark: re.Match[str], start: int) -> bool:
    text, at = mark.string, mark.start()
    if "\n\n" in mark[0]:
        return True
    if not mark["stop"]:
        line = at - text.rfind("\n", 0, at) - 1
        return line < WRAPPED_LINE and not text[mark.end() : mark.end() + 1].islower()
    if mark["stop"] != ".":
        return True
    if ENUMERATOR.fullmatch(text, start, at):
        return False
    stop = full_stop_after(text[max(at - 6, 0) : at])
    return stop is FullStop.SENTENCE or ("\n" in mark[0] and stop is not FullStop.ABBREVIATION)


def _pieces(text: str, start: int, end: int) -> Iterator[Sentence]:
    while start < end:
        stop = end
        if end - start > LONGEST_SENTENCE:
            space = text.rfind(" ", start + 1, start + LONGEST_SENTENCE)
            stop = space if space > 0 else start + LONGEST_SENTENCE
        if words := " ".join(text[start:stop].split()):
            yield Sentence(start, stop, words)
        start = stop + 1 if text[stop : stop + 1] == " " else stop


def place_of(quotation: str, text: str) -> tuple[int, int] | None:
    """Where the text has these words, unbroken. Case, spacing and punctuation may differ."""
    words = WORD.findall(quotation)
    if not words:
        return None
    pattern = r"(?<!\w)[$£€]?" + r"\W+".join(map(re.escape, words)) + r"(?!\w|[.,]\d)%?[.!?]?"
    found = re.search(pattern, text, re.IGNORECASE)
    return found.span() if found else None
