"""Sets out the words of XML elements as the paragraphs of the print."""

import re

from apps.reader.characters import SOFT_HYPHEN, SUPERSCRIPTS, clean
from apps.reader.document import CELL_BREAK, Note, Section, Span
from apps.reader.formats.markup import Element
from apps.reader.formats.unpaged import check_length
from apps.reader.formats.xml.dialect import Dialect, Role, has_own_words
from apps.reader.layout import RAISED, STRUCK, Paragraph, moved

_INDENT = 20  # points
_SPACES = re.compile(" {2,}")
_LEVELS = (Role.UNIT, Role.SECTION, Role.DIVISION, Role.ACCOUNT)
_BLOCKS = (*_LEVELS, Role.GROUP, Role.PARAGRAPH, Role.ROW)
_HOLD_WORDS = (Role.INLINE, Role.PARAGRAPH, Role.NUMBER, Role.HEADING, Role.CELL, Role.NOTE)
_TRAILING = re.compile(r"[.,;:)”’»]|(?:and|or)$")


class ParagraphWriter:
    """Takes elements in the order of the print, and keeps count of the page and the line."""

    def __init__(self, dialect: Dialect, place: Span) -> None:
        self.dialect = dialect
        self.place = place
        self.notes: list[Note] = []
        self._paragraphs: list[Paragraph] = []
        self._length = 0
        self._ended = True  # the next words start a paragraph
        self._lead: Role | None = None  # the paragraph so far is only a number, or a heading that runs in
        self._space = False  # is owed before the next words
        self._space_before_strike = False
        self._opening = ""  # marks that are owed before the next words
        self._quotations = 0  # that are open
        self._after_quotation = False
        self._rows = 0  # that are open
        self._indent = 0  # grows with each numbered level, and its number hangs out to the left

    def take(self) -> list[Paragraph]:
        """The paragraphs written since the last call."""
        taken, self._paragraphs = self._paragraphs, []
        self._ended, self._lead, self._after_quotation = True, None, False
        return taken

    def write(self, element: Element, style: int, *, among_words: bool = False) -> None:
        if place := self.dialect.place_after(element, self.place):
            self.place = place
            return
        role = self.dialect.role(element) or (Role.INLINE if among_words else Role.PARAGRAPH)
        if role is Role.UNPRINTED or not isinstance(element.tag, str):
            return
        style |= self.dialect.style(element)
        if role is Role.NOTE:
            self._note(element)
        elif role is Role.ROW:
            self._row(element, style)
        else:
            self._start(role)
            self._content(element, role, style)
            self._finish(element, role)

    def _start(self, role: Role) -> None:
        if role in _BLOCKS:
            runs_in = self._lead is Role.NUMBER or (self._lead is Role.HEADING and role not in _LEVELS)
            if not runs_in:
                self._end_paragraph()
        elif role is Role.QUOTATION:
            self._quotations += 1
        elif role is Role.SPACE or role is Role.CELL:
            self._space = True

    def _finish(self, element: Element, role: Role) -> None:
        if role is Role.QUOTATION:
            self._quotations -= 1
            self._after_quotation = True
        elif role is Role.NUMBER or (role is Role.HEADING and self._runs_in(element)):
            self._lead = None if self._ended else role
            self._space = True
        elif role is Role.HEADING or role in _LEVELS or (role in _BLOCKS and not self._lead):
            self._end_paragraph()

    def _runs_in(self, heading: Element) -> bool:
        parent = heading.getparent()
        return self.dialect.headings_run_in and parent is not None and self.dialect.role(parent) is Role.UNIT

    def _end_paragraph(self) -> None:
        """A row is one paragraph, whatever its cells hold."""
        self._space, self._lead = True, None
        self._ended = self._ended or not self._rows

    def _content(self, element: Element, role: Role, style: int) -> None:
        before, after = self.dialect.around(element)
        self._opening += before
        length = self._length
        among_words = role in _HOLD_WORDS or has_own_words(element)
        indent = self._indent
        self.add(element.text, style)
        for child in element:
            is_numbered = role is Role.UNIT and self.dialect.role(child) is Role.NUMBER
            if is_numbered:
                self._indent += _INDENT
            self.write(child, style, among_words=among_words)
            if is_numbered:
                self._indent += _INDENT
            self.add(child.tail, style)
        self._indent = indent
        if self._length == length:  # it had no words
            self._opening = self._opening.removesuffix(before)
        elif after and self._paragraphs:
            self._append(after, style, spaced=False)

    def _row(self, row: Element, style: int) -> None:
        self._end_paragraph()
        self._rows += 1
        cells = 0
        for child in row:
            if self.dialect.role(child) is Role.CELL:
                if cells:
                    self.add(CELL_BREAK, style & STRUCK)
                cells += 1
            self.write(child, style)
        self._rows -= 1
        if not self._ended and not self._rows:
            last = self._paragraphs[-1]
            if not last.text.strip(CELL_BREAK) and not last.struck:
                self._paragraphs.pop()
        self._end_paragraph()

    def _note(self, element: Element) -> None:
        writer = ParagraphWriter(self.dialect, self.place)
        writer._content(element, Role.GROUP, 0)
        if text := " ".join(paragraph.text for paragraph in writer.take()).strip():
            self.notes.append(Note(text, self.place))
        self.notes += writer.notes
        self.place = writer.place

    def add(self, text: str | None, style: int) -> None:
        if not text:
            return
        text = _SPACES.sub(" ", clean(text).replace(SOFT_HYPHEN, ""))
        self._space = self._space or text.startswith(" ")
        if not (words := text.strip()):
            return
        self._length += len(words)
        check_length(self._length)
        if style & RAISED:
            words = words.translate(SUPERSCRIPTS)  # or 10⁶ would read 106
        # The full stop after a block of quoted law is printed on its last line.
        if self._after_quotation and self._paragraphs and _TRAILING.match(words):
            self._append(words, style, spaced=words[0].isalpha())
        else:
            if self._ended:
                self._open_paragraph()
            self._append(self._opening + words, style, spaced=self._space)
            self._opening = ""
        self._space, self._lead, self._after_quotation = text.endswith(" "), None, False

    def _open_paragraph(self) -> None:
        quoted = self._quotations > 0
        self._paragraphs.append(
            Paragraph("", b"", [self._first_span()], [], quoted=quoted, is_row=self._rows > 0)
        )
        self._ended = False
        if quoted and not self._rows and not self._opening.startswith(self.dialect.requote):
            self._opening = self.dialect.requote + self._opening

    def _first_span(self) -> Span:
        """Labels go by indents, to tell which level unnumbered words belong to. See `remove_indents`."""
        place = self.place
        return Span(0, place.page, place.printed_page, place.line, (self._indent, 0, self._indent, 0))

    def _append(self, words: str, style: int, *, spaced: bool) -> None:
        paragraph = self._paragraphs[-1]
        end = len(paragraph.text)
        struck_here = bool(paragraph.struck) and paragraph.struck[-1][0] == end
        if style & STRUCK:
            earlier = paragraph.struck.pop()[1] + (" " if spaced else "") if struck_here else ""
            paragraph.struck.append((end, earlier + words))
            self._space_before_strike = spaced or (struck_here and self._space_before_strike)
            return
        if struck_here:
            spaced = (spaced or self._space_before_strike) and words[0] not in ",.;:)"
        if self._lead and (paragraph.text.endswith("—") or paragraph.text[-1:] + words[0] == ")("):
            spaced = False
        if spaced and end:
            paragraph.text += " "
            paragraph.styles += bytes([paragraph.styles[-1] & style])
            if struck_here and self._space_before_strike:
                paragraph.struck[-1] = (end + 1, paragraph.struck[-1][1])
        last = paragraph.spans[-1]
        if (last.page, last.line) != (self.place.page, self.place.line):
            paragraph.spans = (
                [*paragraph.spans, moved(self.place, len(paragraph.text))] if end else [self._first_span()]
            )
        paragraph.text += words
        paragraph.styles += bytes([style]) * len(words)


def remove_indents(sections: tuple[Section, ...]) -> None:
    """The boxes that stood for indents are on no real page."""
    for section in sections:
        section.start.box = None
        for passage in (*section.head, *section.passages):
            passage.spans[0].box = None
