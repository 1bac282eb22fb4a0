"""Amendments for a US state or city."""

from apps.amendments.anchors import Anchor, Place
from apps.amendments.wording.instructing import END, InstructionStyle
from apps.amendments.wording.quoting import Quoter
from apps.amendments.wording.style import ordinal, provision, quoted

RENUMBER = "Renumber the sections in sequence and correct the internal references"


class UsState(InstructionStyle):
    """A plain form for a state or city whose own is not known."""

    name = "us_state"
    title = "US state or city legislature (a neutral form)"
    paper = "letter"

    def strike_words(self, words: Anchor, new: str) -> str:
        return f"{_at(words.place)}, delete {_named(words)}{_and_insert(new)}"

    def strike_long(self, quoter: Quoter, first: int, stop: int, new: str) -> str:
        start, end = quoter.words_from(first, END), quoter.words_until(stop, END)
        where = (
            f"on page {end.place.page}, line {_line(end.place)}"
            if end.place.line
            else f"in {provision(end.place)}"
        )
        reach = f"everything from {_named(start)} through {_named(end)} {where}"
        return f"{_at(start.place)}, delete {reach}{_and_insert(new)}"

    def strike_lines(self, first: Place, last: Place, new: str) -> str:
        if first.page != last.page:
            lines = f"line {_line(first)} to page {last.page}, line {_line(last)}"
        else:
            lines = (
                f"line {_line(first)}"
                if first.line == last.line
                else f"lines {_line(first)} to {_line(last)}"
            )
        return f"Page {first.page}, delete {lines}{_and_insert(new)}"

    def strike_unit(self, place: Place, new: str) -> str:
        return f"Delete {provision(place)}{_and_insert(new)}"

    def strike_section(self, heading: Place) -> str:
        opening = f"{_at(heading)}, delete" if heading.line else "Delete"
        return f"{opening} {provision(heading, whole=True)}\n{RENUMBER}"

    def insert_after(self, anchor: Anchor, new: str) -> str:
        return f"{_at(anchor.place)}, after {_named(anchor)} insert {quoted(new)}"

    def insert_before(self, anchor: Anchor, new: str) -> str:
        return f"{_at(anchor.place)}, before {_named(anchor)} insert {quoted(new)}"

    def add(self, end: Place, following: Place | None, new: str) -> str:
        return f"{_after(end, whole=False)}, insert: {quoted(new)}"

    def add_section(self, after: Place, new: str) -> str:
        return f"{_after(after, whole=True)}, insert: {quoted(new)}\n{RENUMBER}"


class Minnesota(UsState):
    """Minnesota's form, which is the plain one."""

    name = "minnesota"
    title = "Minnesota Legislature"


def _line(place: Place) -> str:
    """The print may mark line 7 of page 2 as 2.7."""
    return (place.line or "").removeprefix(f"{place.page}.")


def _at(place: Place) -> str:
    return f"Page {place.page}, line {_line(place)}" if place.line else provision(place, capital=True)


def _after(place: Place, *, whole: bool) -> str:
    return (
        f"Page {place.page}, after line {_line(place)}"
        if place.line
        else f"After {provision(place, whole=whole)}"
    )


def _named(anchor: Anchor) -> str:
    return (f"the {ordinal(anchor.nth)} " if anchor.nth else "") + quoted(anchor.words)


def _and_insert(new: str) -> str:
    return f" and insert {quoted(new)}" if new else ""
