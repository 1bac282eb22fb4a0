"""Amendments as the UK Parliament words them."""

from apps.amendments.anchors import Anchor, Place
from apps.amendments.wording.instructing import InstructionStyle
from apps.amendments.wording.quoting import Quoter
from apps.amendments.wording.style import ordinal, provision, quoted


class UnitedKingdom(InstructionStyle):
    """Westminster's style. An amendment paper puts no full stop after an instruction."""

    name = "uk"
    title = "UK Parliament"
    statement_heading = "Explanatory statement"

    def strike_words(self, words: Anchor, new: str) -> str:
        return f"{_at(words.place)}, leave out {_named(words)}{_and_insert(new)}"

    def strike_long(self, quoter: Quoter, first: int, stop: int, new: str) -> str:
        """The words that it runs from and to both stay."""
        before = None if quoter.locator.opens(first) else quoter.words_until(first, 1)
        start = before.place if before else quoter.start_place(first)
        if quoter.locator.closes(stop):
            end = f"end of {_where(quoter.end_place(stop), start)}"
        else:
            after = quoter.words_from(stop, 1)
            end = f"{_named(after)} in {_where(after.place, start)}"
        opening = _named(before) if before else "beginning"
        return f"{_at(start)}, leave out from {opening} to {end}{_and_insert(new)}"

    def strike_lines(self, first: Place, last: Place, new: str) -> str:
        if first.page != last.page:
            lines = f"from beginning to end of {_where(last, first)}"
        else:
            lines = f"line {first.line}" if first.line == last.line else f"lines {first.line} to {last.line}"
        return f"{_at(first)}, leave out {lines}{_and_insert(new, '—')}"

    def strike_unit(self, place: Place, new: str) -> str:
        return f"Leave out {provision(place, capital=True)}{_and_insert(new, '—')}"

    def strike_section(self, heading: Place) -> str:
        opening = f"Page {heading.page}, line {heading.line}, leave" if heading.line else "Leave"
        return f"{opening} out {provision(heading, whole=True, capital=True)}"

    def insert_after(self, anchor: Anchor, new: str) -> str:
        return f"{_at(anchor.place)}, after {_named(anchor)} insert {quoted(new)}"

    def insert_before(self, anchor: Anchor, new: str) -> str:
        return f"{_at(anchor.place)}, before {_named(anchor)} insert {quoted(new)}"

    def add(self, end: Place, following: Place | None, new: str) -> str:
        return f"{_at(end)}, at end insert— {quoted(new)}"

    def add_section(self, after: Place, new: str) -> str:
        section = provision(after, whole=True, capital=True)
        noun = "Schedule" if after.section.kind == "schedule" else "Clause"
        return f"After {section}, insert the following new {noun}— {quoted(new)}"


def _at(place: Place) -> str:
    if place.line:
        return f"{place.section.label}, page {place.page}, line {place.line}"
    return provision(place, capital=True)


def _where(place: Place, seen_from: Place) -> str:
    if not place.line:
        return provision(place, capital=True)
    near = seen_from.line and place.page == seen_from.page
    return f"line {place.line}" if near else f"line {place.line} on page {place.page}"


def _named(anchor: Anchor) -> str:
    return (f"{ordinal(anchor.nth)} " if anchor.nth else "") + quoted(anchor.words)


def _and_insert(new: str, dash: str = "") -> str:
    return f" and insert{dash} {quoted(new)}" if new else ""
