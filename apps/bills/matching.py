"""Tells a new print of a bill from the file of another bill."""

import re
from collections.abc import Iterable

from apps.reader.document import Section

# Among real bills, two prints of one share 0.97, and two different ones at most 0.18.
LEAST_MATCH = 0.35


def match_of(old: Iterable[Section], new: Iterable[Section]) -> float:
    """The share of their runs of three words that two texts have in common, from 0 to 1."""
    before, after = _word_triples(old), _word_triples(new)
    return 2 * len(before & after) / (len(before) + len(after))


def _word_triples(sections: Iterable[Section]) -> set[int]:
    """Padded, so that the shortest text has some."""
    text = " ".join(section.text for section in sections).casefold()
    words = ["", "", *re.findall(r"\w+", text), "", ""]
    return set(map(hash, zip(words, words[1:], words[2:], strict=False)))
