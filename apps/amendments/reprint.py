"""Pairs the sections and words of two prints of a bill. Numbers change between prints, so words decide."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from apps.amendments.alteration import live_passages
from apps.amendments.anchors import PrintText
from apps.amendments.draft import bare_words
from apps.amendments.edits import RedlinePiece, differences, edits_between, redline
from apps.amendments.marking import MarkedParagraph
from apps.amendments.words import spaced
from apps.reader.document import Passage, Section

ALIKE = 0.5  # of their runs of three words, for two sections or passages to be the same one
ALIKE_IF_NAMED_ALIKE = 0.2
COMMON_RUN = 20  # sections; a run of words in more of them tells none apart


class SectionPair(NamedTuple):
    """A section in each print, or in only one."""

    old: Section | None
    new: Section | None

    @property
    def state(self) -> str:
        if not (self.old and self.new):
            return "added" if self.new else "removed"
        if spaced(self.old.text) != spaced(self.new.text) or self.old.heading != self.new.heading:
            return "changed"
        return "same" if self.old.label == self.new.label else "renumbered"

    def rows(self) -> Iterator[MarkedParagraph]:
        for old, new in paired_passages(self.old, self.new):
            if old and new:
                yield MarkedParagraph(redline(old.text, edits_between(old.text, new.text)), new.depth)
            elif only := old or new:
                yield MarkedParagraph([RedlinePiece("struck" if old else "inserted", only.text)], only.depth)


class Reprint:
    """An old and a new print of one bill, with their sections paired."""

    def __init__(self, old: PrintText, new: PrintText) -> None:
        self.old, self.new = old, new

    @cached_property
    def partners(self) -> dict[str, str]:
        """Each old section's key, to its new one's. Where it could be either of two, it is neither."""
        old, new = (
            {key: _trigrams(each.text) for key, each in t.sections.items()} for t in (self.old, self.new)
        )
        holding = defaultdict(list)
        for key, runs in new.items():
            for run in runs:
                holding[run].append(key)
        named = defaultdict(list)
        for section in self.new.sections.values():
            named[section.label].append(section.key)
        ranked = []
        for key, runs in old.items():
            before = self.old.sections[key]
            near = Counter(each for run in runs if len(holding[run]) <= COMMON_RUN for each in holding[run])
            for other in {*named[before.label], *(each for each, _ in near.most_common(COMMON_RUN))}:
                if rank := _rank(before, self.new.sections[other], _overlap(runs, new[other])):
                    ranked.append((rank, key, other))
        return _best_pairs(ranked)

    def pairs(self) -> list[SectionPair]:
        """In the new print's order, with each removed section where it stood."""
        position = {key: n for n, key in enumerate(self.new.sections)}
        placed, last = [], -1
        for key, section in self.old.sections.items():
            partner = self.partners.get(key)
            last = position[partner] if partner else last
            placed.append(
                ((last, not partner), SectionPair(section, self.new.sections[partner] if partner else None))
            )
        kept = set(self.partners.values())
        placed += [
            ((position[k], False), SectionPair(None, s))
            for k, s in self.new.sections.items()
            if k not in kept
        ]
        return [pair for _, pair in sorted(placed, key=lambda each: each[0])]


def paired_passages(
    old: Section | None, new: Section | None
) -> Iterator[tuple[Passage | None, Passage | None]]:
    before = live_passages(old) if old else []
    after = live_passages(new) if new else []
    done = at = 0
    for i, j, k, m in differences([bare_words(p.text) for p in before], [bare_words(p.text) for p in after]):
        yield from zip(before[done:i], after[at:k], strict=True)
        yield from _loosely_paired(before[i:j], after[k:m])
        done, at = j, m
    yield from zip(before[done:], after[at:], strict=True)


def likeness(one: str, other: str) -> float:
    return _overlap(_trigrams(one), _trigrams(other))


def _loosely_paired(
    before: Sequence[Passage], after: Sequence[Passage]
) -> Iterator[tuple[Passage | None, Passage | None]]:
    runs, at = [_trigrams(each.text) for each in after], 0
    for old in before:
        own = _trigrams(old.text)
        best = max(range(at, len(after)), key=lambda n: _overlap(own, runs[n]), default=None)
        if best is None or _overlap(own, runs[best]) < ALIKE_IF_NAMED_ALIKE:
            yield old, None
        else:
            yield from ((None, new) for new in after[at:best])
            yield old, after[best]
            at = best + 1
    yield from ((None, new) for new in after[at:])


Rank = tuple[bool, float, bool, bool]


def _rank(old: Section, new: Section, share: float) -> Rank | None:
    """Boilerplate recurs under many headings, so where a section stands counts before a word or two."""
    same_place = (old.heading, old.within) == (new.heading, new.within)
    named_alike = same_place and (old.label == new.label or bool(old.heading))
    if share < (ALIKE_IF_NAMED_ALIKE if named_alike else ALIKE):
        return None
    return same_place, round(share, 6), old.within == new.within, old.label == new.label


def _best_pairs(ranked: list[tuple[Rank, str, str]]) -> dict[str, str]:
    ties: defaultdict[Rank, list[tuple[str, str]]] = defaultdict(list)
    for rank, old, new in ranked:
        ties[rank].append((old, new))
    partners: dict[str, str] = {}
    taken_old, taken_new = set[str](), set[str]()
    for rank in sorted(ties, reverse=True):
        free = [(old, new) for old, new in ties[rank] if old not in taken_old and new not in taken_new]
        olds, news = Counter(old for old, _ in free), Counter(new for _, new in free)
        partners |= {old: new for old, new in free if olds[old] == news[new] == 1}
        taken_old.update(olds)
        taken_new.update(news)
    return partners


def _trigrams(text: str) -> set[int]:
    """Each three words in a row, hashed."""
    words = ["", "", *bare_words(text).casefold().split(), "", ""]
    return set(map(hash, zip(words, words[1:], words[2:], strict=False)))


def _overlap(one: set[int], other: set[int]) -> float:
    """From 0 for two sets with nothing in common to 1 for equal ones."""
    return 2 * len(one & other) / (len(one) + len(other))
