"""Says what a section with no heading is about, in a few of its own words."""

import re
from collections import Counter
from collections.abc import Sequence

from apps.reader.document import Passage, Section
from apps.reader.phrases import leads_into_law

MOST_WORDS = 18
LOOKED_AT = 70  # words at the start of a section, in which stock phrases are found
RUN = 4  # words in a row, by which they are
STOCK = 4  # sections that open with a run of words, for it to tell none of them apart
SHORTEST_CUT = 5  # words
KEPT_AFTER_A_CUT = 1

_ENUMERATORS = re.compile(r"^(?:[“‘\"]*(?:\(\w{1,4}(?:-\d)?\)|\d{1,3}\.(?= )) ?)+")
# The heading of law that the bill sets out: “12.05 Fees.—”, “Sec. 5.1. FEES. (a)” or “CHAPTER 4. FEES”.
_CATCHLINES = (
    re.compile(r"[“‘\"]*(?:§|Sec\.|SEC\.)? ?\d[\w.-]* (?P<words>[A-Z][^—]{2,160}?)\.(?:—|-|$)"),
    re.compile(r"[“‘\"]*(?:[A-Za-z]+\.?|§) ?[\dA-Z][\w.-]*[.—] ?(?P<words>[A-Z][^a-z.]{2,160})(?:\.|$)"),
)
# Leaving out one of these would turn the sense around.
_NEGATIONS = {"no", "not", "none", "nor", "never", "except", "unless", "without", "only"}


def gists_of(sections: Sequence[Section]) -> dict[str, str]:
    """By key. “…” stands for words that are left out."""
    openings = {each.key: words for each in sections if (words := _opening(each).split()[:LOOKED_AT])}
    counts = Counter(run for words in openings.values() for run in set(_runs(words)))
    return {key: _clipped(_without_stock(words, counts)) for key, words in openings.items()}


def _opening(section: Section) -> str:
    """“Section 5 is amended to read:” says where and not what, so the words after it are taken."""
    passages = [each for each in section.passages if each.text]
    if not passages[1:] or not leads_into_law(passages[0].text):
        return _words_of(passages)
    for pattern in _CATCHLINES:
        if found := pattern.match(passages[1].text):
            return found["words"]
    if passages[0].text.endswith("—"):  # a list of changes follows, which says less than what they change
        return _words_of(passages)
    new = next((n for n, each in enumerate(passages) if n and each.inserted), 1)
    return _words_of(passages[new:])


def _words_of(passages: Sequence[Passage]) -> str:
    """The first, and the next too if the first only leads into it."""
    count = 2 if passages and passages[0].text.endswith((":", "—")) else 1
    return " ".join(_ENUMERATORS.sub("", each.text) for each in passages[:count])


def _runs(words: Sequence[str]) -> list[tuple[str, ...]]:
    plain = [word.strip(",;:—").casefold() for word in words]
    return [tuple(plain[at : at + RUN]) for at in range(len(plain) - RUN + 1)]


def _without_stock(words: list[str], counts: Counter[tuple[str, ...]]) -> list[str]:
    """A spending bill opens most sections alike. The first words stay, since they give the sense."""
    end = 0
    for at, run in enumerate(_runs(words)):
        if at <= end and counts[run] >= STOCK:
            end = at + RUN
    negations = (at for at in range(RUN, end) if words[at].casefold() in _NEGATIONS)
    end = min(end - KEPT_AFTER_A_CUT, next(negations, end) - 1)
    while RUN < end < len(words) and words[end][0].isupper():  # a name is not cut in two
        end -= 1
    if end - RUN < SHORTEST_CUT or len(words) <= MOST_WORDS:
        return words
    return [*words[:RUN], "…", *words[end:]]


def _clipped(words: Sequence[str]) -> str:
    shown = " ".join(words[:MOST_WORDS])
    return f"{shown.rstrip(',;:.')} …" if len(words) > MOST_WORDS else shown
