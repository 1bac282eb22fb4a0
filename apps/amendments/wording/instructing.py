"""Chooses the form of instruction that an alteration needs. Each chamber supplies the words."""

from abc import abstractmethod

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import Anchor, Place, SectionLocator
from apps.amendments.edits import Edit
from apps.amendments.wording.style import LONGEST_QUOTED, WordingStyle

END = 3  # words that give each end of a long strike


class InstructionStyle(WordingStyle):
    """A style that words an amendment as instructions to strike and insert.

    It chooses the form of instruction. A subclass supplies the words for each form.
    """

    def word(self, locator: SectionLocator, alteration: Alteration) -> list[str]:
        """Every place is in the print as it stands, whatever an earlier instruction does to it."""
        own = locator.range_of(alteration.passage)
        if alteration.kind == "add_section":
            return [self.add_section(locator.end_place(own.stop), alteration.text)]
        if alteration.kind == "add":
            return [self._addition(locator, own, alteration)]
        if alteration.strikes_all_of(locator.section):
            return [self.strike_section(locator.heading())]
        if alteration.kind == "strike":
            return [self._strike(locator, own.start, locator.range_of(alteration.through).stop, "")]
        found = []
        for edit in alteration.edits:
            first, stop = (locator.index(alteration.passage, at) for at in (edit.start, edit.end))
            if first < stop:
                found.append(self._strike(locator, *_beyond_doubt(locator, own, first, stop, edit)))
            elif first > own.start:
                found.append(self.insert_after(locator.words_until(first, 1), edit.new.strip()))
            else:
                found.append(self.insert_before(locator.words_from(first, 1), edit.new.strip()))
        return found

    def _addition(self, locator: SectionLocator, own: range, alteration: Alteration) -> str:
        if not locator.closes(own.stop):
            return self.insert_after(locator.words_until(own.stop, END), alteration.text)
        end = locator.end_place(own.stop)
        beside = locator.range_of(alteration.sibling(locator.section).id).start
        if not end.line and locator.unit(beside)[-1] == own.stop - 1:
            end = locator.place(beside)
        following = locator.place(own.stop) if own.stop < len(locator.tokens) else None
        return self.add(end, following, alteration.text)

    def _strike(self, locator: SectionLocator, first: int, stop: int, new: str) -> str:
        start, end = locator.place(first), locator.end_place(stop)
        whole = (first, stop) == (
            locator.range_of(start.passage.id).start,
            locator.range_of(end.passage.id).stop,
        )
        if whole and start.line and end.line and locator.opens(first) and locator.closes(stop):
            return self.strike_lines(start, end, new)
        cited = start.passage.label or not locator.section.number
        if whole and not start.line and cited and list(locator.unit(first)) == list(range(first, stop)):
            return self.strike_unit(start, new)
        if start.passage is end.passage:
            anchor = locator.anchor(first, stop)
            if len(anchor.words.split()) <= LONGEST_QUOTED:
                return self.strike_words(anchor, new)
        return self.strike_long(locator, first, stop, new)

    @abstractmethod
    def strike_words(self, words: Anchor, new: str) -> str:
        """Strikes a few quoted words. Here and below, `new` takes their place unless it is empty."""

    @abstractmethod
    def strike_long(self, locator: SectionLocator, first: int, stop: int, new: str) -> str:
        """Strikes a stretch that is too long to quote, by naming its two ends."""

    @abstractmethod
    def strike_lines(self, first: Place, last: Place, new: str) -> str:
        """Strikes whole printed lines."""

    @abstractmethod
    def strike_unit(self, place: Place, new: str) -> str:
        """Strikes a whole numbered provision, in a print without line numbers."""

    @abstractmethod
    def strike_section(self, heading: Place) -> str:
        """Strikes a section with its number and heading."""

    @abstractmethod
    def insert_after(self, anchor: Anchor, new: str) -> str:
        """Inserts words after the quoted ones."""

    @abstractmethod
    def insert_before(self, anchor: Anchor, new: str) -> str:
        """Inserts words before the quoted ones."""

    @abstractmethod
    def add(self, end: Place, following: Place | None, new: str) -> str:
        """Adds a provision after the line or provision at `end`."""

    @abstractmethod
    def add_section(self, after: Place, new: str) -> str:
        """Adds a section after another."""


def _beyond_doubt(
    locator: SectionLocator, own: range, first: int, stop: int, edit: Edit
) -> tuple[int, int, str]:
    """A word that could be miscounted is struck with its neighbour, which is then put back."""
    printed = locator.tokens[first].passage.text
    if locator.doubtful(first, stop) and stop in own:
        return first, stop + 1, (edit.new + printed[edit.end : locator.tokens[stop].end]).strip()
    if locator.doubtful(first, stop) and first - 1 in own:
        return first - 1, stop, (printed[locator.tokens[first - 1].start : edit.start] + edit.new).strip()
    return first, stop, edit.new.strip()
