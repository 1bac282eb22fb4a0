"""Walks an OpenDocument text's paragraphs, lists and tables, and makes a line of each paragraph."""

import re

from apps.reader.formats.flowing import LineBuilder
from apps.reader.formats.markup import Element, attributes, local_name, select, whole_number, words_of
from apps.reader.formats.odt.numbering import ListCounter
from apps.reader.formats.odt.styles import OdtStyles
from apps.reader.layout import BOLD, INSERTED, ITALIC, RAISED, STRUCK, UNDERLINED

Properties = dict[str, str]

_NOT_TEXT = {
    "tracked-changes", "annotation", "change-info", "forms", "number", "title", "desc", "binary-data",
    "table-of-content-source", "script", "object",
}  # fmt: skip
_STYLE_BITS = {
    "font-weight": BOLD, "font-style": ITALIC, "text-underline-style": UNDERLINED,
    "text-line-through-style": STRUCK,
}  # fmt: skip
_OFF = ("none", "normal", "400")
_MOST_REPEATED = 50  # cells


class OdtBody:
    """The lines of a document's body, and what was left out of them."""

    def __init__(self, text: Element, styles: OdtStyles) -> None:
        self.hidden = ""
        self._styles = styles
        self._builder = LineBuilder()
        self._changes = {attributes(each).get("id"): each for each in text.iter("{*}changed-region")}
        self.tracked = bool(self._changes)
        self._open_changes: dict[str | None, int] = {}  # with the style that each gives
        self._headings = ListCounter(styles.outline)
        self._lists: dict[str, ListCounter] = {}  # by id, and the latest of each style by that style's name
        self._number = ""  # owed before the next live words
        self._boxes: list[Element] = []  # that follow the paragraph which anchors them
        self._blocks(text)
        self.lines = self._builder.lines

    def _blocks(self, parent: Element) -> None:
        for element in parent:
            self._block(element)

    def _block(self, element: Element) -> None:
        name = local_name(element)
        if name in ("p", "h"):
            self._paragraph(element, self._heading_number(element))
        elif name == "list":
            self._list(element, self._counter(element), 1)
        elif name == "table-row":
            self._row(element)
        elif name.startswith("change"):
            self._change(element, {})
            self._builder.end_paragraph()
        elif name == "section" and attributes(element).get("display") == "none":
            self.hidden += " " + words_of(element)
        elif name not in _NOT_TEXT:
            self._blocks(element)

    def _heading_number(self, element: Element) -> str:
        own = attributes(element)
        style = self._styles.properties("paragraph", own.get("style-name", ""))
        # An empty list style turns a heading's number off.
        if (
            local_name(element) != "h"
            or own.get("is-list-header") == "true"
            or style.get("list-style-name") == ""
        ):
            return ""
        return self._headings.next(whole_number(own.get("outline-level"), 1), own.get("start-value"))

    def _counter(self, list_: Element) -> ListCounter:
        own = attributes(list_)
        first = attributes(next(list_.iter("{*}p", "{*}h"), None)).get("style-name", "")
        name = own.get("style-name") or self._styles.properties("paragraph", first).get("list-style-name", "")
        counter = self._lists.get(f"#{own.get('continue-list')}")
        if counter is None and own.get("continue-numbering") == "true":
            counter = self._lists.get(name)
        if counter is None:
            counter = ListCounter(self._styles.lists[name]) if name in self._styles.lists else self._headings
        self._lists[name] = self._lists[f"#{own.get('id', '')}"] = counter
        return counter

    def _list(self, list_: Element, counter: ListCounter, depth: int) -> None:
        for item in list_:
            is_numbered = local_name(item) == "list-item"
            for element in item:
                name = local_name(element)
                if name in ("p", "h"):
                    start = attributes(item).get("start-value")
                    self._paragraph(element, counter.next(depth, start) if is_numbered else "")
                    is_numbered = False
                elif name == "list":
                    self._list(element, counter, depth + 1)
                else:
                    self._block(element)

    def _row(self, row: Element) -> None:
        starts = []
        for cell in row:
            repeats = whole_number(attributes(cell).get("number-columns-repeated"), 1)
            for _ in range(min(repeats, _MOST_REPEATED)):
                starts.append(len(self._builder.lines))
                self._blocks(cell)
        self._builder.join_cells(starts)

    def _paragraph(self, paragraph: Element, number: str) -> None:
        properties = self._styles.properties("paragraph", attributes(paragraph).get("style-name", ""))
        if next(paragraph.iterancestors("{*}table-cell"), None) is not None:
            properties = properties | {"background-color": "cell"}  # white is seen against a cell's fill
        words = words_of(paragraph)
        if local_name(paragraph) == "h" and len(words) < 200 and not words.endswith((".", ";", ":")):
            properties = properties | {"font-weight": "bold"}
        self._builder.centred = properties.get("text-align") == "center"
        self._number = number.strip() and f"{number} "
        self._inline(paragraph, properties)
        if self._number:  # the number is all that it prints
            self._builder.add(self._number, BOLD if properties.get("font-weight") == "bold" else 0)
        self._number = ""
        self._builder.end_paragraph()
        boxes, self._boxes = self._boxes, []
        for box in boxes:
            self._blocks(box)

    def _inline(self, parent: Element, properties: Properties) -> None:
        self._add(parent.text, properties)
        for element in parent:
            name = local_name(element)
            if name in ("s", "tab"):
                self._add(" ", properties)
            elif name == "line-break":
                self._builder.end_line()
            elif name == "note":
                self._builder.add_note(" ".join(map(words_of, element.iterfind("{*}note-body/*"))))
            elif name.startswith("change"):
                self._change(element, properties)
            elif name in ("frame", "custom-shape"):
                self._boxes.append(element)
            elif name == "hidden-text":
                self.hidden += " " + words_of(element)
            elif name not in _NOT_TEXT:
                own = self._styles.properties("text", attributes(element).get("style-name", ""))
                self._inline(element, properties | own)
            self._add(element.tail, properties)

    def _change(self, mark: Element, properties: Properties) -> None:
        """New words lie between two marks. Deleted ones may too, but are usually kept at the file's head."""
        name = attributes(mark).get("change-id")
        if local_name(mark) == "change-end":
            self._open_changes.pop(name, None)
        if (region := self._changes.pop(name, None)) is None:
            return
        deletion = region.find("{*}deletion")
        if local_name(mark) == "change-start":
            inserted = INSERTED if region.find("{*}insertion") is not None else 0
            self._open_changes[name] = inserted if deletion is None else STRUCK
        elif deletion is not None:
            self._open_changes[name] = STRUCK
            paragraphs = select(
                deletion,
                "*[local-name()!='change-info']/descendant-or-self::*[local-name()='p' or local-name()='h']",
            )
            for index, paragraph in enumerate(paragraphs):
                self._add(" " if index else "", properties)
                self._inline(paragraph, properties)
            del self._open_changes[name]

    def _add(self, text: str | None, properties: Properties) -> None:
        if not text:
            return
        if _is_hidden(properties):
            self.hidden += text
            self._number = ""
            return
        style = sum(bit for name, bit in _STYLE_BITS.items() if properties.get(name, "none") not in _OFF)
        for change in self._open_changes.values():
            style |= change
        if self._number and text.strip() and not style & STRUCK:
            self._builder.add(self._number, style & BOLD)
            self._number = ""
        if re.match("super|[1-9]", properties.get("text-position", "")):
            style |= RAISED
        self._builder.add(text.upper() if properties.get("text-transform") == "uppercase" else text, style)


def _is_hidden(properties: Properties) -> bool:
    unfilled = properties.get("background-color", "transparent") in ("transparent", "#ffffff")
    is_white = properties.get("color") == "#ffffff" and unfilled
    is_tiny = re.fullmatch(r"[012](?:\.\d+)?pt", properties.get("font-size", ""))
    return properties.get("display") == "none" or is_white or bool(is_tiny)
