"""Chooses the form of instruction that an edit needs. Each chamber supplies the words."""

from abc import ABC, abstractmethod

from apps.amendments.anchors import Anchor, Site
from apps.amendments.edits import Edit
from apps.bills.reading.document import Span

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")


class Chamber(ABC):
    def word_edit(self, site: Site, edit: Edit) -> str:
        old, new = site.passage.text[edit.start : edit.end], edit.new.strip()
        if not old.strip():
            if edit.start:
                return self.insert_after(site, site.words_until(edit.start, 1), new)
            return self.insert_before(site, site.words_from(0, 1), new)
        if old == site.passage.text and site.opens_line and site.closes_line:
            return self.strike_lines(site, site.last, new)
        start = edit.start + len(old) - len(old.lstrip())
        return self.strike_words(site, start, start + len(old.strip()), new)

    def word_strike(self, first: Site, last: Site) -> str:
        """For a passage together with the list it leads into."""
        if first.opens_line and last.closes_line:
            return self.strike_lines(first, last.last, "")
        return self.strike_through(first, last)

    def word_addition(self, site: Site, text: str) -> str:
        if site.closes_line or (not site.lined and site.closes_unit):
            return self.add(site, text)
        return self.insert_after(site, site.words_until(len(site.passage.text), 3), text)

    @abstractmethod
    def strike_words(self, site: Site, start: int, end: int, new: str) -> str: ...

    @abstractmethod
    def strike_lines(self, site: Site, last: Span, new: str) -> str: ...

    @abstractmethod
    def strike_through(self, first: Site, last: Site) -> str: ...

    @abstractmethod
    def insert_after(self, site: Site, anchor: Anchor, new: str) -> str: ...

    @abstractmethod
    def insert_before(self, site: Site, anchor: Anchor, new: str) -> str: ...

    @abstractmethod
    def add(self, site: Site, text: str) -> str: ...


def page_of(span: Span) -> str:
    """Clerks go by the number printed on the page."""
    return span.printed_page or str(span.page)


def ordinal(number: int) -> str:
    if number <= len(ORDINALS):
        return ORDINALS[number - 1]
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
