"""Amendments as the US House of Representatives words them."""

from apps.amendments.anchors import Anchor, Place
from apps.amendments.wording.instructing import END, InstructionStyle
from apps.amendments.wording.quoting import Quoter
from apps.amendments.wording.style import ordinal, provision, quoted


class UsHouse(InstructionStyle):
    """The US House's style: “Page 4, line 16, strike ... and insert ...”."""

    name = "us_house"
    title = "US House of Representatives"
    paper = "letter"
    on_page = "Page"
    in_its_place = "insert"

    def strike_words(self, words: Anchor, new: str) -> str:
        return f"{self._at(words.place)}, strike {_named(words)}{self._and_insert(new)}."

    def strike_long(self, quoter: Quoter, first: int, stop: int, new: str) -> str:
        start, end = quoter.words_from(first, END), quoter.words_until(stop, END)
        if end.place.line:
            where = f" on {_line(end.place, start.place)}"
        else:
            same = not start.place.line and end.place.citation == start.place.citation
            where = "" if same else f" in {provision(end.place)}"
        reach = f"{_named(start)} and all that follows through {_named(end)}{where}"
        return f"{self._at(start.place)}, strike {reach}{self._and_insert(new)}."

    def strike_lines(self, first: Place, last: Place, new: str) -> str:
        if first.page != last.page:
            lines = f"line {first.line} and all that follows through {_line(last, first)}"
        else:
            lines = (
                f"line {first.line}" if first.line == last.line else f"lines {first.line} through {last.line}"
            )
        return f"{self.on_page} {first.page}, strike {lines}{self._following(new)}"

    def strike_unit(self, place: Place, new: str) -> str:
        return f"Strike {provision(place)}{self._following(new)}"

    def strike_section(self, heading: Place) -> str:
        opening = f"{self._at(heading)}, strike" if heading.line else "Strike"
        return f"{opening} {provision(heading, whole=True)} (and redesignate accordingly)."

    def insert_after(self, anchor: Anchor, new: str) -> str:
        return f"{self._at(anchor.place)}, insert {quoted(new)} after {_named(anchor)}."

    def insert_before(self, anchor: Anchor, new: str) -> str:
        return f"{self._at(anchor.place)}, insert {quoted(new)} before {_named(anchor)}."

    def add(self, end: Place, following: Place | None, new: str) -> str:
        if end.line:
            return f"{self.on_page} {end.page}, after line {end.line}, insert the following: {new}"
        if end.passage.label:
            return f"After {provision(end)}, insert the following: {new}"
        return f"At the end of {provision(end)}, add the following: {new}"

    def add_section(self, after: Place, new: str) -> str:
        if after.line:
            where = f"{self.on_page} {after.page}, after line {after.line}"
        else:
            where = f"After {provision(after, whole=True)}"
        return f"{where}, insert the following new section (and redesignate accordingly): {new}"

    def _at(self, place: Place) -> str:
        return f"{self.on_page} {place.page}, line {place.line}" if place.line else f"In {provision(place)}"

    def _and_insert(self, new: str) -> str:
        return f" and {self.in_its_place} {quoted(new)}" if new else ""

    def _following(self, new: str) -> str:
        return f" and {self.in_its_place} the following: {new}" if new else "."


def _line(place: Place, seen_from: Place) -> str:
    near = seen_from.line and place.page == seen_from.page
    return f"line {place.line}" if near else f"page {place.page}, line {place.line}"


def _named(anchor: Anchor) -> str:
    return quoted(anchor.words) + (f" the {ordinal(anchor.nth)} place it appears" if anchor.nth else "")
