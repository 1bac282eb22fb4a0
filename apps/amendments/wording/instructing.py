"""Chooses the form of instruction that an alteration needs. Each chamber supplies the words."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import Anchor, Place, SectionLocator
from apps.amendments.edits import Edit, apply_edits
from apps.amendments.wording.quoting import Quoter, edits_by_cell
from apps.amendments.wording.style import LONGEST_QUOTED, WordingStyle
from apps.reader.document import Passage

END = 3  # words that give each end of a long strike


class InstructionStyle(WordingStyle):
    """A style that words an amendment as instructions to strike and insert.

    It chooses the form of instruction. A subclass supplies the words for each form.
    """

    def word(self, locator: SectionLocator, alteration: Alteration) -> list[str]:
        """Every place is in the print as it stands, whatever an earlier instruction does to it."""
        quoter, own = Quoter(locator), locator.range_of(alteration.passage)
        if alteration.kind == "add_section":
            return [self.add_section(quoter.end_place(own.stop), alteration.text)]
        if alteration.kind == "add":
            return [self._addition(quoter, own, alteration)]
        if alteration.strikes_all_of(locator.section):
            return [self.strike_section(locator.heading())]
        if alteration.kind == "strike":
            return [self._strike(quoter, own.start, locator.range_of(alteration.through).stop, "")]
        passage = locator.tokens[own.start].passage
        edits = edits_by_cell(passage, alteration.edits) if passage.is_row else alteration.edits
        if edits is None:
            return [self._strike(quoter, own.start, own.stop, apply_edits(passage.text, alteration.edits))]
        return list(self._rewording(quoter, passage, edits))

    def _rewording(self, quoter: Quoter, passage: Passage, edits: Sequence[Edit]) -> Iterator[str]:
        locator, own = quoter.locator, quoter.locator.range_of(passage.id)
        firsts = [locator.index(passage.id, edit.start) for edit in edits]
        done = own.start
        for edit, first, next_first in zip(edits, firsts, [*firsts[1:], own.stop], strict=True):
            stop = locator.index(passage.id, edit.end)
            if first == stop:
                yield self._insertion(quoter, own, first, edit.new.strip())
                done = stop
            # Words that the print strikes are left as they are, so each side of them has its own instruction.
            for words in quoter.stretches(range(first, stop)):
                new = edit.new if words.stop == stop else ""
                start, done = quoter.widened(words.start, words.stop, range(done, next_first))
                # Neighbours that were taken along, to tell the words from others like them, are put back.
                if start < words.start:
                    new = passage.text[locator.tokens[start].start : edit.start] + new
                if done > words.stop:
                    new += passage.text[edit.end : locator.tokens[done - 1].end]
                yield self._strike(quoter, start, done, new.strip())

    def _insertion(self, quoter: Quoter, own: range, at: int, new: str) -> str:
        if any(at - 1 in words for words in quoter.stretches(own)):
            return self.insert_after(quoter.words_until(at, 1), new)
        return self.insert_before(quoter.words_from(at, 1), new)

    def _addition(self, quoter: Quoter, own: range, alteration: Alteration) -> str:
        locator = quoter.locator
        if not locator.closes(own.stop):
            return self.insert_after(quoter.words_until(own.stop, END), alteration.text)
        end = quoter.end_place(own.stop)
        beside = locator.range_of(alteration.sibling(locator.section).id).start
        if not end.line and locator.unit(beside)[-1] == own.stop - 1:
            end = locator.place(beside)
        following = quoter.start_place(own.stop) if own.stop < len(locator.tokens) else None
        return self.add(end, following, alteration.text)

    def _strike(self, quoter: Quoter, first: int, stop: int, new: str) -> str:
        locator = quoter.locator
        start, end = quoter.start_place(first), quoter.end_place(stop)
        whole = (first, stop) == (
            locator.range_of(start.passage.id).start,
            locator.range_of(end.passage.id).stop,
        )
        if whole and start.line and end.line and locator.opens(first) and locator.closes(stop):
            return self.strike_lines(start, end, new)
        cited = start.passage.label or not locator.section.number
        if whole and not start.line and cited and list(locator.unit(first)) == list(range(first, stop)):
            return self.strike_unit(start, new)
        tokens = range(first, stop)
        if start.passage is end.passage and quoter.stretches(tokens) == [tokens]:
            anchor = quoter.anchor(first, stop)
            # Given by its two ends, it could take in the next cell's words, or the struck ones beside it.
            must_quote = start.passage.is_row or quoter.adjoins_struck_words(first, stop)
            if must_quote or len(anchor.words.split()) <= LONGEST_QUOTED:
                return self.strike_words(anchor, new)
        return self.strike_long(quoter, first, stop, new)

    @abstractmethod
    def strike_words(self, words: Anchor, new: str) -> str:
        """Strikes a few quoted words. Here and below, `new` takes their place unless it is empty."""

    @abstractmethod
    def strike_long(self, quoter: Quoter, first: int, stop: int, new: str) -> str:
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
