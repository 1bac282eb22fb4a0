"""Works out the numbers that Word would print, which are not in the text."""

import re
from collections import defaultdict

from apps.reader.formats.docx.package import Element, W, integer, value
from apps.reader.formats.docx.styles import Styles
from apps.reader.formats.markup import numeral

_FORMS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}


class Numbering:
    """A Word file's automatic lists, and the count that each has reached."""

    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {each.get(f"{W}numId"): each for each in root.findall(f"{W}num")}
        self._schemes = {each.get(f"{W}abstractNumId"): each for each in root.findall(f"{W}abstractNum")}
        # Lists on one scheme count on from each other, unless one says where it starts.
        self._counts: defaultdict[Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[Element, int]] = set()

    def next(self, paragraph: Element) -> str:
        """Counts the paragraph, and returns its number as printed."""
        list_ = self._lists.get(self._styles.of_paragraph(paragraph, "numPr", "numId"))
        if list_ is None or (scheme := self._scheme(list_)) is None:
            return ""
        style = value(paragraph, "pPr", "pStyle")
        tied = (
            each.get(f"{W}ilvl")
            for each in scheme.findall(f"{W}lvl")
            if style and value(each, "pStyle") == style
        )
        stated = value(paragraph, "pPr", "numPr", "ilvl") or next(tied, None)
        depth = min(integer(stated or self._styles.of_paragraph(paragraph, "numPr", "ilvl"), 0), 8)
        counts = self._counts[scheme]
        for outer in range(depth + 1):
            restart = value(_at(list_, "lvlOverride", outer), "startOverride")
            first = integer(restart or value(_level(list_, scheme, outer), "start"), 1)
            if outer not in counts or (restart and outer == depth and (list_, outer) not in self._begun):
                counts[outer] = first
            elif outer == depth:
                counts[outer] += 1
        self._begun.add((list_, depth))
        for inner in [each for each in counts if each > depth]:
            if depth < integer(value(_level(list_, scheme, inner), "lvlRestart"), inner):
                del counts[inner]
        level = _level(list_, scheme, depth)
        if value(level, "numFmt") == "bullet":
            return "•"

        def figure(found: re.Match[str]) -> str:
            outer = int(found[1]) - 1
            form = "" if value(level, "isLgl") is not None else value(_level(list_, scheme, outer), "numFmt")
            return _format(counts.get(outer, 1), form or "")

        return re.sub(r"%([1-9])", figure, value(level, "lvlText") or "")

    def _scheme(self, list_: Element) -> Element | None:
        scheme = self._schemes.get(value(list_, "abstractNumId"))
        if linked := value(scheme, "numStyleLink"):
            return next(
                (each for each in self._schemes.values() if value(each, "styleLink") == linked), scheme
            )
        return scheme


def _at(parent: Element, tag: str, depth: int) -> Element | None:
    return parent.find(f"{W}{tag}[@{W}ilvl='{depth}']")


def _level(list_: Element, scheme: Element, depth: int) -> Element | None:
    override = _at(list_, "lvlOverride", depth)
    own = None if override is None else override.find(f"{W}lvl")
    return _at(scheme, "lvl", depth) if own is None else own


def _format(count: int, form: str) -> str:
    if form == "none":
        return ""
    return f"{count:02}" if form == "decimalZero" else numeral(count, _FORMS.get(form, "1"))
