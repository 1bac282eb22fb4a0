"""Divides an XML document into sections and other parts, as its own elements do."""

import re
from typing import NamedTuple

from apps.reader.document import UNTITLED, SectionKind, Span
from apps.reader.formats.markup import Element
from apps.reader.formats.xml.dialect import Dialect, Role, has_own_words
from apps.reader.formats.xml.text import ParagraphWriter
from apps.reader.layout import STRUCK, Paragraph
from apps.reader.patterns import NOUN_OF
from apps.reader.structure.paragraphs import mark_quotations
from apps.reader.structure.parts import OutlinePart

_LABELS: dict[SectionKind, str] = {
    "front": "Opening words", "recital": "Recitals", "schedule": "Schedule", "unnumbered": UNTITLED,
    "cover": "Cover", "contents": "Contents", "explanation": "Explanation", "signatures": "Signatures",
    "back": "Back cover",
}  # fmt: skip
_SHORT_TITLE = re.compile(r"This (?:Act|division|title) may be cited as", re.IGNORECASE)
_SHORT_TITLE_LABEL = "Short title"
_PUNCTUATION = " .:—–-“”[]"
_LOWEST = 9  # the rank of a heading such as "(including transfer of funds)"


class _Head(NamedTuple):
    """An element's number and heading, and the rest of what it holds."""

    number: str
    heading: str
    printed: list[Paragraph]
    rest: list[Element]


class XmlOutliner:
    """One pass over a document, which sorts its words into parts."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.writer = ParagraphWriter(dialect, Span(0))
        self.parts: list[OutlinePart] = []
        self.divisions: list[str] = []
        self.accounts: list[tuple[int, str]] = []  # the appropriation headings in force, with their ranks
        self.unplaced: list[Paragraph] = []  # headings that no part stands under yet
        self.holders: set[Element] = set()  # elements with a section or another part somewhere in them
        self._find_holders(dialect.root)

    def outline(self) -> list[OutlinePart]:
        self._walk(self.dialect.root, list(self.dialect.root), "unnumbered", 0)
        self._keep_unplaced()
        if self.parts:
            self.parts[-1].notes += self.writer.notes
        return [part for part in self.parts if part.head or part.paragraphs or part.notes]

    def _find_holders(self, element: Element) -> bool:
        role = self.dialect.role(element)
        if role in (Role.QUOTATION, Role.NOTE, Role.UNPRINTED, Role.ROW):
            return False
        if [child for child in element if self._find_holders(child)]:
            self.holders.add(element)
        return (
            element in self.holders
            or role in (Role.SECTION, Role.ACCOUNT)
            or bool(self.dialect.kind(element))
        )

    def _walk(self, parent: Element, children: list[Element], kind: SectionKind, style: int) -> None:
        """Words that are in no part of their own go to a part of this `kind`."""
        among_words = has_own_words(parent)
        self.writer.add(parent.text, style)
        for child in children:
            if self._is_structure(child, kind, style):
                self._place_text(kind)
                self._take(child, kind, style | self.dialect.style(child))
            else:
                self.writer.write(child, style, among_words=among_words)
            self.writer.add(child.tail, style)
        self._place_text(kind)

    def _is_structure(self, element: Element, kind: SectionKind, style: int) -> bool:
        if (style | self.dialect.style(element)) & STRUCK:
            return False  # a struck section is no longer one of the bill's
        if element in self.holders or self.dialect.kind(element):
            return True
        role = self.dialect.role(element)
        return role in (Role.SECTION, Role.ACCOUNT) or (role is Role.DIVISION and kind == "unnumbered")

    def _take(self, element: Element, kind: SectionKind, style: int) -> None:
        role = self.dialect.role(element)
        if own_kind := self.dialect.kind(element):
            self._matter(element, own_kind, style)
        elif role is Role.SECTION:
            self._section(element, style)
        elif role is Role.ACCOUNT:
            self._account(element, style)
        elif role in (Role.DIVISION, Role.UNIT):
            self._division(element, style)
        else:
            self._walk(element, list(element), kind, style)

    def _matter(self, element: Element, kind: SectionKind, style: int) -> None:
        if kind in ("signatures", "back", "explanation") and self.writer.place.line:
            self.writer.place = Span(0)  # the numbered lines end with the law
        if kind == "schedule":
            head = self._head(element, style)
            label = " ".join(map(_in_title_case, head.number.strip(_PUNCTUATION).split()))
            self._fill(self._open(kind, label or _LABELS[kind], head), element, head.rest, style)
        elif kind in ("front", "cover"):
            self._walk(element, list(element), kind, style)
        else:
            self.writer.write(element, style)
            self._place_text(kind)

    def _section(self, element: Element, style: int) -> None:
        if not self.unplaced and self.parts and self.parts[-1].kind != "section":
            self.accounts = []  # those headings were over the text before
        head = self._head(element, style)
        noun, number = _split_number(head.number)
        if number:
            part = self._open("section", f"{noun or self.dialect.noun()} {number}", head)
            part.number = number
            part.within = (*self.divisions, *(name for _, name in self.accounts))
        elif head.printed or self.unplaced or not self.accounts:
            part = self._open("unnumbered", head.heading or self._label_of_text(), head)
        else:
            part = self.parts[-1]
        self._fill(part, element, head.rest, style)
        # An appropriation ends with its short title, which is no part of the section before it.
        closing = part.paragraphs[-1] if part.paragraphs and not part.heading else None
        if closing and _SHORT_TITLE.match(closing.text) and not closing.quoted:
            if len(part.paragraphs) > 1:
                self._extend(self._open("unnumbered", _SHORT_TITLE_LABEL), [part.paragraphs.pop()])
            elif not part.number:
                part.label = _SHORT_TITLE_LABEL

    def _division(self, element: Element, style: int) -> None:
        head = self._head(element, style)
        name = " ".join(paragraph.text for paragraph in head.printed)
        self.unplaced += head.printed
        outer, self.accounts = self.divisions, []
        self.divisions = [*outer, name] if name else outer
        self._walk(element, head.rest, "unnumbered", style)
        self._keep_unplaced()
        self.divisions, self.accounts = outer, []

    def _account(self, element: Element, style: int) -> None:
        head = self._head(element, style)
        if name := " ".join(paragraph.text for paragraph in head.printed):
            rank = _LOWEST if name.startswith("(") else self.dialect.rank(element)
            self.accounts = [*(each for each in self.accounts if each[0] < rank), (rank, name)]
        self.unplaced += head.printed
        self._walk(element, head.rest, "unnumbered", style)

    def _head(self, element: Element, style: int) -> _Head:
        children = list(element)
        printed: list[Paragraph] = []
        number = ""
        while children and not (element.text or "").strip():
            role = self.dialect.role(children[0])
            is_aside = role in (Role.NOTE, Role.UNPRINTED) or not isinstance(children[0].tag, str)
            if role not in (Role.NUMBER, Role.HEADING) and not is_aside:
                break
            child = children.pop(0)
            self.writer.write(child, style)
            written = self.writer.take()
            if role is Role.NUMBER and not number:
                number = " ".join(paragraph.text for paragraph in written)
            printed += written
            self.writer.add(child.tail, style)
            if (child.tail or "").strip():
                break
        heading = " ".join(paragraph.text for paragraph in printed if paragraph.text != number)
        return _Head(number, heading.strip().rstrip(" .:—–-"), _on_one_line(printed), children)

    def _open(self, kind: SectionKind, label: str, head: _Head | None = None) -> OutlinePart:
        printed = head.printed if head else []
        start = printed[0].spans[0] if printed else self.writer.place
        part = OutlinePart(kind, label, start, tuple(self.divisions), head=[*self.unplaced, *printed])
        part.heading = (head.heading or None) if head else None
        self.unplaced = []
        self.parts.append(part)
        return part

    def _fill(self, part: OutlinePart, element: Element, children: list[Element], style: int) -> None:
        among_words = has_own_words(element)
        self.writer.add(element.text, style)
        for child in children:
            self.writer.write(child, style, among_words=among_words)
            self.writer.add(child.tail, style)
        paragraphs = self.writer.take()
        if not any(paragraph.quoted for paragraph in paragraphs):
            mark_quotations(paragraphs)  # some publishers only type the marks
        self._extend(part, paragraphs)

    def _extend(self, part: OutlinePart, paragraphs: list[Paragraph]) -> None:
        if paragraphs and not part.paragraphs and not part.head:
            part.start = paragraphs[0].spans[0]
        part.paragraphs += paragraphs
        part.notes += self.writer.notes
        self.writer.notes = []

    def _place_text(self, kind: SectionKind) -> None:
        """Gives what was written outside any section to the last part if it goes on, or to a new one."""
        if not (paragraphs := self.writer.take()):
            return
        last = self.parts[-1] if self.parts and not self.unplaced else None
        if kind == "unnumbered" and not self.unplaced and _SHORT_TITLE.match(paragraphs[0].text):
            part = self._open(kind, _SHORT_TITLE_LABEL)
        elif last and not any(paragraph.text for paragraph in paragraphs):
            part = last  # all of it is struck
        elif last and last.kind == kind and last.within[: len(self.divisions)] == tuple(self.divisions):
            part = last
        elif kind == "unnumbered":
            part = self._open(kind, self._label_of_text())
            part.start = paragraphs[0].spans[0]
            if self.accounts:
                part.heading = part.label
                part.within += tuple(name for rank, name in self.accounts if rank == 0)
        else:
            part = self._open(kind, _LABELS[kind])
        self._extend(part, paragraphs)

    def _label_of_text(self) -> str:
        """An account goes by its agency and its own name."""
        account = " — ".join(name for rank, name in self.accounts if rank > 0)
        return account or [UNTITLED, *self.divisions, *(name for _, name in self.accounts)][-1]

    def _keep_unplaced(self) -> None:
        """A division with nothing in it is in no section's `within`, so it is kept as text."""
        if headings := self.unplaced:
            self.unplaced = []
            self._extend(self._open("unnumbered", headings[0].text or UNTITLED), headings)


def _split_number(printed: str) -> tuple[str, str]:
    """The noun and the number, such as "Section" and "2" for "SEC. 2."."""
    words = re.sub(r"^(§+|[^\W\d]{3,}\.)(?=\d)", r"\1 ", printed.strip(_PUNCTUATION)).split()
    for word in words:
        if noun := NOUN_OF.get(word.lower().rstrip(".").replace("§§", "§")):
            words.remove(word)
            return noun, " ".join(words).strip(_PUNCTUATION)
    return "", " ".join(words)


def _in_title_case(word: str) -> str:
    return word if re.fullmatch(r"[IVXL\d]+[A-Za-z]{0,2}", word) else word.capitalize()


def _on_one_line(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """A number and its heading, as one paragraph."""
    for later in paragraphs[1:]:
        first = paragraphs[0]
        space = " " if first.text and later.text and not first.text.endswith("—") else ""
        at = len(first.text) + len(space)
        first.text += space + later.text
        first.styles += bytes(len(space)) + later.styles
        first.struck += [(at + offset, words) for offset, words in later.struck]
        first.spans = first.spans + [
            Span(at + span.start, span.page, span.printed_page, span.line)
            for span in later.spans
            if later.text and (span.page, span.line) != (first.spans[-1].page, first.spans[-1].line)
        ]
    return paragraphs[:1]
