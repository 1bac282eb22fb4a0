"""Walks a web page's elements, and makes a line of each block and of each line within it."""

import re
from dataclasses import dataclass, field

from lxml import etree

from apps.reader.formats.flowing import LineBuilder
from apps.reader.formats.html.css import Look, Stylesheet, is_hidden, look_of
from apps.reader.formats.html.furniture import BLOCKS, footnotes, site_furniture
from apps.reader.formats.markup import Element, fill_merged_cells, numeral, whole_number, words_of
from apps.reader.layout import INSERTED
from apps.reader.patterns import ENUMERATOR

_NOT_TEXT = {
    "title", "script", "style", "noscript", "template", "nav", "button", "select", "textarea", "iframe",
    "svg", "dialog", "annotation",
}  # fmt: skip
_SERIES = {
    "lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i",
    "upper-roman": "I", "decimal": "1", "none": "",
}  # fmt: skip
_SPACES = re.compile(r"[ \t\r\n\f]+")
_DOTTED = re.compile(r"\d+\.(?:\d+\.?)*")
_OWN_NUMBER = re.compile(r"\(?\w{1,4}[.)]\s|§|(?i:art|sec)\w*\.? ?\d")


@dataclass
class _Open:
    """An element whose end has not been reached."""

    look: Look
    is_block: bool = False
    skipped: bool = False
    series: str = ""  # of a numbered list
    count: int = 0
    cells: list[int] = field(default_factory=list)  # of a row: the first line of each


class HtmlBody:
    """The lines of a web page, and what was left out of them."""

    def __init__(self, root: Element) -> None:
        self.hides_prose = False
        self.tracked = False
        self.pictures = False
        self.preformatted = 0  # characters
        self._builder = LineBuilder()
        self._sheet = Stylesheet(root)
        self._number = ""  # of a list's item, owed before its first words
        self._after_number = False
        fill_merged_cells(root)
        self._site = site_furniture(root)
        self._notes = footnotes(root)
        self._site.update(self._notes.values())
        self._walk(root)
        self._builder.end_paragraph()
        self.lines = self._builder.lines

    def _walk(self, root: Element) -> None:
        """With no recursion, as unclosed tags can nest a page very deep."""
        stack = [_Open(Look())]
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            if event == "start":
                stack.append(self._start(element, stack[-1]))
                if stack[-1].skipped:
                    walker.skip_subtree()
                else:
                    self._add(element.text, stack[-1].look)
            else:
                self._end(element, stack.pop())
                self._add(element.tail, stack[-1].look)

    def _start(self, element: Element, outer: _Open) -> _Open:
        if element in self._notes:
            self._builder.add_note(words_of(self._notes[element]))
        if element.tag in _NOT_TEXT or element in self._site or element in self._notes:
            return _Open(outer.look, skipped=True)
        declared = self._sheet.declared_for(element)
        # Some pages are hidden whole until their scripts have run.
        if is_hidden(element, declared) and element.tag not in ("html", "body"):
            self._note_hidden(words_of(element))
            return _Open(outer.look, skipped=True)
        display = declared.get("display", "block" if element.tag in BLOCKS else "inline")
        this = _Open(look_of(element, declared, outer.look), is_block=not display.startswith("inline"))
        self.tracked = self.tracked or bool(this.look.style & INSERTED)
        if this.is_block:
            self._builder.end_paragraph()
        if element.tag == "br":
            self._builder.end_line()
        elif element.tag == "img":
            self.pictures = self.pictures or whole_number(element.get("height"), 100) >= 100
        elif element.tag in ("td", "th"):
            outer.cells.append(len(self._builder.lines))
        elif element.tag == "ol":
            kind = declared.get("list-style-type") or declared.get("list-style", "")
            this.series = _SERIES.get(kind, element.get("type", "1"))
            this.count = whole_number(element.get("start"), 1) - 1
        elif element.tag == "li" and outer.series:
            outer.count = whole_number(element.get("value"), outer.count + 1)
            unmarked = "none" in (declared.get("list-style-type"), declared.get("list-style"))
            if not unmarked and not _OWN_NUMBER.match(words_of(element)):
                self._number += f"{numeral(outer.count, outer.series)}. "
        elif element.tag == "meta" and element.get("name") == "PGLN":  # as Texas marks a page and line
            self._number = element.get("contents", "").rpartition("-")[2] + " "
            self._add("\u00a0", outer.look)
        return this

    def _end(self, element: Element, this: _Open) -> None:
        if this.is_block:
            self._builder.end_paragraph()
        if this.cells:
            self._builder.join_cells(this.cells)
        if element.tag == "li":
            self._number = ""
        # A stylesheet sets a number apart from its text, with no space in the page itself.
        if element.tag in ("span", "var") and 0 < len(so_far := self._builder.current) < 12:
            is_named = bool(re.search("num|line", element.get("class", ""), re.IGNORECASE))
            is_number = is_named or ENUMERATOR.fullmatch(so_far) or _DOTTED.fullmatch(so_far)
            self._after_number = bool(is_number) and words_of(element) == so_far
            if self._after_number and (is_named or element.tag == "var"):
                self._builder.add(" ", this.look.style)  # even before a figure

    def _add(self, text: str | None, look: Look) -> None:
        if not text:
            return
        if look.unseen:
            self._note_hidden(text)
            return
        if self._after_number and (text[0].isalpha() or text[0] in '(“‘"$'):
            text = " " + text
        self._after_number = False
        if text.strip(" \t\r\n"):
            self._builder.centred = look.centred
            text, self._number = self._number + text, ""
        if not look.preformatted:
            self._builder.add(_SPACES.sub(" ", text), look.style)
            return
        self.preformatted += len(text)
        for index, row in enumerate(text.split("\n")):
            if index:
                self._builder.end_line()
            self._builder.add(row, look.style)

    def _note_hidden(self, text: str) -> None:
        self.hides_prose = self.hides_prose or len({word for word in text.split() if word.islower()}) > 5
