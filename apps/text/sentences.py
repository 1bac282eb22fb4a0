"""Tells a full stop that ends a sentence from one that ends an abbreviation."""

import re
from collections.abc import Iterator
from enum import Enum, auto

# Spelled exactly so, these always lead into a name or a number.
LEADING = ("Art", "c", "Con", "Fed", "Mr", "Mrs", "Ms", "No", "Nos", "Pub", "Reg", "Res", "s", "Sec", "seq",
           "St", "Stat", "v")  # fmt: skip
# These may also stand last in a sentence, as may the others in another case: “the answer is no.”
AMBIGUOUS = ("Ch", "Co", "Dr", "Gen", "Inc", "Rev", "Secs", "vs")
# These end a list or a name, so they often end a heading too: “Penalties, Etc.”
CLOSING = ("Corp", "etc", "Jr", "Ltd")

_SENTENCE_END = re.compile(r'\.[”"]? (?=[A-Z])')
_LAST_WORD = re.compile(rf"\b(?:[a-z]|{'|'.join(LEADING + AMBIGUOUS + CLOSING)})$", re.IGNORECASE)
_CLOSES = re.compile(rf"\b(?:[a-z]|{'|'.join(CLOSING)})$", re.IGNORECASE)


class FullStop(Enum):
    """What a full stop ends."""

    SENTENCE = auto()
    ABBREVIATION = auto()
    INITIAL = auto()  # a lone capital, as in “U.S.C.” but also in “Part B.”
    UNSURE = auto()


def full_stop_after(text: str) -> FullStop:
    """What a full stop would end if it came right after `text`."""
    found = _LAST_WORD.search(text[-6:])
    if not found:
        return FullStop.SENTENCE
    word = found[0]
    if word in LEADING:
        return FullStop.ABBREVIATION
    if len(word) == 1 and word.isupper():
        return FullStop.INITIAL
    return FullStop.UNSURE


def sentences_of(text: str) -> Iterator[str]:
    """It errs on the side of too few. A number such as “1.” stays with what follows."""
    start = 0
    for end in _SENTENCE_END.finditer(text):
        if full_stop_after(text[: end.start()]) is FullStop.SENTENCE and end.start() - start > 10:
            yield text[start : end.end()].strip()
            start = end.end()
    if text:
        yield text[start:]


def may_end_a_heading(text: str) -> bool:
    """Whether a full stop right after `text` can end a heading. One after a letter can: “Schedule 2-a.”"""
    return bool(_CLOSES.search(text[-6:])) or full_stop_after(text) is FullStop.SENTENCE
