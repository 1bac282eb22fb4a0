"""Carries an alteration between two readings of one file, by the position of its words in the whole."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from apps.amendments.alteration import Alteration, adding, adding_section, live_passages, striking
from apps.amendments.anchors import PrintText
from apps.amendments.edits import Edit, differences
from apps.amendments.words import words_of
from apps.reader.document import Passage, Section

MOST_COMPARED = 5_000  # words in a stretch whose passages all differ. Past that, none of them is paired.


class Spot(NamedTuple):
    """One word of a reading."""

    section: Section
    passage: Passage
    start: int
    end: int
    plain: str

    @property
    def in_text(self) -> bool:
        """Or else it is in a number or a heading."""
        return self.passage not in self.section.head


class Rereading:
    """Two readings of the same words, which may divide them in other places."""

    def __init__(self, old: PrintText, new: PrintText) -> None:
        self._old = old
        self._same: dict[str, tuple[Section, Passage]] = {}  # by an old passage's id
        self._words: dict[tuple[str, int], Spot] = {}  # for the other passages, by id and a word's start
        before, after = _passages(old), _passages(new)
        done = at = 0
        changes = differences([p.text for _, p in before], [p.text for _, p in after])
        for i, j, k, m in [*changes, (len(before), len(before), len(after), len(after))]:
            self._same |= {p.id: same for (_, p), same in zip(before[done:i], after[at:k], strict=True)}
            self._pair_words(_spots(before[i:j]), _spots(after[k:m]))
            done, at = j, m

    def carried(self, alteration: Alteration) -> Alteration | None:
        """None if the words that it names are no longer together, or no longer end where they did."""
        old = self._old.sections[alteration.section]
        passages = alteration.passages(old)
        if alteration.kind == "reword":
            return self._reworded(old, passages[0], alteration.edits)
        last = self._counterparts(old, passages[-1])[-1]
        if last is None or not last.in_text or last.end < len(last.passage.text):
            return None
        if alteration.kind == "add_section":
            return self._section_added(old, last, alteration.text)
        if alteration.kind == "add":
            beside = self._counterparts(old, alteration.sibling(old))[-1]
            if beside is None or not beside.in_text or beside.section is not last.section:
                return None
            return adding(last.section, last.passage, alteration.text, beside.passage)
        first = self._counterparts(old, passages[0])[0]
        if first is None or not first.in_text or first.start or first.section is not last.section:
            return None
        strike = striking(last.section, first.passage, last.passage)
        is_as_wide = strike.strikes_all_of(last.section) == alteration.strikes_all_of(old)
        return strike if is_as_wide and len(strike.passages(last.section)) == len(passages) else None

    def _section_added(self, old: Section, last: Spot, text: str) -> Alteration | None:
        if last.section.is_law:
            is_at_the_end = last.passage is live_passages(last.section)[-1]
            return adding_section(last.section, text) if is_at_the_end else None
        # What its section ended with has been set apart, so it follows what is left.
        spots = (spot for each in reversed(live_passages(old)) for spot in self._counterparts(old, each))
        left = next((spot for spot in spots if spot and spot.in_text and spot.section.is_law), last)
        return adding_section(left.section, text)

    def _reworded(self, section: Section, passage: Passage, edits: Sequence[Edit]) -> Alteration | None:
        pairs = list(zip(_spots([(section, passage)]), self._counterparts(section, passage), strict=True))
        moved, homes = [], {}
        for edit in edits:
            # An insertion goes with the word before it or, at the very start, the word after.
            touched = [pair for pair in pairs if edit.start < pair[0].end and pair[0].start < edit.end]
            touched = touched or [pair for pair in pairs if pair[0].end <= edit.start][-1:] or pairs[:1]
            (was, now), old_words = touched[0], passage.text[edit.start : edit.end]
            if now is None or not now.in_text:
                return None
            start = edit.start + now.start - was.start
            if any(each is None or each.passage is not now.passage for _, each in touched):
                return None
            if not 0 <= start <= len(now.passage.text) or not now.passage.text.startswith(old_words, start):
                return None
            moved.append(Edit(start, start + len(old_words), edit.new))
            homes[now.passage.id] = now.section.key
        if len(homes) != 1:
            return None
        ((passage_id, key),) = homes.items()
        return Alteration(kind="reword", section=key, passage=passage_id, edits=tuple(moved))

    def _counterparts(self, section: Section, passage: Passage) -> Sequence[Spot | None]:
        """For each of its words, the same word in the new reading."""
        if passage.id in self._same:
            return _spots([self._same[passage.id]])
        return [self._words.get((passage.id, each.start)) for each in _spots([(section, passage)])]

    def _pair_words(self, before: Sequence[Spot], after: Sequence[Spot]) -> None:
        if max(len(before), len(after)) > MOST_COMPARED:
            return
        done = at = 0
        changes = differences([each.plain for each in before], [each.plain for each in after])
        for i, j, k, m in [*changes, (len(before), len(before), len(after), len(after))]:
            kept = zip(before[done:i], after[at:k], strict=True)
            # A word that was mended is still that word.
            mended = zip(before[i:j], after[k:m], strict=True) if j - i == m - k else ()
            self._words |= {(old.passage.id, old.start): new for old, new in chain(kept, mended)}
            done, at = j, m


def _passages(text: PrintText) -> list[tuple[Section, Passage]]:
    return [(s, each) for s in text.sections.values() for each in (*s.head, *s.passages) if each.text]


def _spots(passages: Sequence[tuple[Section, Passage]]) -> list[Spot]:
    return [Spot(section, passage, *word) for section, passage in passages for word in words_of(passage.text)]
