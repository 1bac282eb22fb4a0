"""Text as a row of words and marks, compared without regard to the style of quotes and dashes."""

import functools
import re
from typing import NamedTuple

# "(a)", "U.S.C.", "$1,000.50", "90-day" and "owner's" are each one word, so no edit cuts through them.
TOKEN = re.compile(
    r"\(\w{1,6}\)|(?:[A-Za-z]\.){2,}|[$£€]?\w+(?:(?:['’\-‑–]|(?<=\d)[.,:](?=\d))\w+)*%?|‘‘|’’|''|``|--|\S"
)
PLAIN_MARKS = str.maketrans("‘’`“”„«»‐‑–—−", '\'\'\'"""""-----')


class Word(NamedTuple):
    """A word or mark, with its offsets and its spelling in plain quotes and dashes."""

    start: int
    end: int
    plain: str


@functools.lru_cache(maxsize=8192)
def plain(text: str) -> str:
    return text.translate(PLAIN_MARKS).replace("''", '"').replace("--", "-")


@functools.lru_cache(maxsize=512)  # every proposal is compared with the same passages
def words_of(text: str) -> tuple[Word, ...]:
    return tuple([Word(found.start(), found.end(), plain(found[0])) for found in TOKEN.finditer(text)])


@functools.lru_cache(maxsize=512)
def spaced(text: str) -> str:
    """Its words with a space on each side, so that `in` finds only whole ones."""
    return f" {' '.join(map(plain, TOKEN.findall(text)))} "


def has_letters(text: str) -> bool:
    return any(character.isalnum() for character in text)
