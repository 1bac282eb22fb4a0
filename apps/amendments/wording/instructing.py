"""Chooses the form of instruction that an alteration needs. Each chamber supplies the words."""

from abc import abstractmethod

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import Anchor, Place, SectionLocator
from apps.amendments.edits import Edit
from apps.amendments.wording.style import LONGEST_QUOTED, WordingStyle

END = 3  # words that give each end of a long strike


class InstructionStyle(WordingStyle):
    def word(self, text: SectionLocator, alteration: Alteration) -> list[str]:
        """Every place is in the print as it stands, whatever an earlier instruction does to it."""
        own = text.range_of(alteration.passage)
        if alteration.kind == "add_section":
            return [self.add_section(text.end_place(own.stop), alteration.text)]
        if alteration.kind == "add":
            if text.closes(own.stop):
                end, beside = (
                    text.end_place(own.stop),
                    text.range_of(alteration.sibling(text.section).id).start,
                )
                if not end.line and text.unit(beside)[-1] == own.stop - 1:
                    end = text.place(beside)
                following = text.place(own.stop) if own.stop < len(text.tokens) else None
                return [self.add(end, following, alteration.text)]
            return [self.insert_after(text.words_until(own.stop, END), alteration.text)]
        if alteration.strikes_all_of(text.section):
            return [self.strike_section(text.heading())]
        if alteration.kind == "strike":
            return [self._strike(text, own.start, text.range_of(alteration.through).stop, "")]
        found = []
        for edit in alteration.edits:
            first, stop = (text.index(alteration.passage, at) for at in (edit.start, edit.end))
            if first < stop:
                found.append(self._strike(text, *_beyond_doubt(text, own, first, stop, edit)))
            elif first > own.start:
                found.append(self.insert_after(text.words_until(first, 1), edit.new.strip()))
            else:
                found.append(self.insert_before(text.words_from(first, 1), edit.new.strip()))
        return found

    def _strike(self, text: SectionLocator, first: int, stop: int, new: str) -> str:
        start, end = text.place(first), text.end_place(stop)
        whole = (first, stop) == (text.range_of(start.passage.id).start, text.range_of(end.passage.id).stop)
        if whole and start.line and end.line and text.opens(first) and text.closes(stop):
            return self.strike_lines(start, end, new)
        cited = start.passage.label or not text.section.number
        if whole and not start.line and cited and list(text.unit(first)) == list(range(first, stop)):
            return self.strike_unit(start, new)
        if (
            start.passage is end.passage
            and len((words := text.anchor(first, stop)).words.split()) <= LONGEST_QUOTED
        ):
            return self.strike_words(words, new)
        return self.strike_long(text, first, stop, new)

    @abstractmethod
    def strike_words(self, words: Anchor, new: str) -> str: ...

    @abstractmethod
    def strike_long(self, text: SectionLocator, first: int, stop: int, new: str) -> str: ...

    @abstractmethod
    def strike_lines(self, first: Place, last: Place, new: str) -> str: ...

    @abstractmethod
    def strike_unit(self, place: Place, new: str) -> str: ...

    @abstractmethod
    def strike_section(self, heading: Place) -> str: ...

    @abstractmethod
    def insert_after(self, anchor: Anchor, new: str) -> str: ...

    @abstractmethod
    def insert_before(self, anchor: Anchor, new: str) -> str: ...

    @abstractmethod
    def add(self, end: Place, following: Place | None, new: str) -> str: ...

    @abstractmethod
    def add_section(self, after: Place, new: str) -> str: ...


def _beyond_doubt(
    text: SectionLocator, own: range, first: int, stop: int, edit: Edit
) -> tuple[int, int, str]:
    """A word that could be miscounted is struck with its neighbour, which is then put back."""
    printed = text.tokens[first].passage.text
    if text.doubtful(first, stop) and stop in own:
        return first, stop + 1, (edit.new + printed[edit.end : text.tokens[stop].end]).strip()
    if text.doubtful(first, stop) and first - 1 in own:
        return first - 1, stop, (printed[text.tokens[first - 1].start : edit.start] + edit.new).strip()
    return first, stop, edit.new.strip()
