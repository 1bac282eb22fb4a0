"""Walks a Word file's paragraphs, tables and text boxes, and makes a line of each paragraph."""

from collections.abc import Iterator
from itertools import pairwise

from apps.reader.characters import SUPERSCRIPTS, SYMBOLS
from apps.reader.document import CELL_BREAK, Note, Span
from apps.reader.formats.docx.numbering import Numbering
from apps.reader.formats.docx.package import DocxArchive, Element, W, integer, value
from apps.reader.formats.docx.styles import Styles
from apps.reader.formats.unpaged import check_length
from apps.reader.layout import BOLD, INSERTED, ITALIC, STRUCK, UNDERLINED, Line, styled_line
from apps.reader.patterns import BARE_NUMBER, ENUMERATOR, NAMED_NUMBER

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # repeats its sibling
_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_CHANGES = {f"{W}ins": INSERTED, f"{W}moveTo": INSERTED, f"{W}del": STRUCK, f"{W}moveFrom": STRUCK}
_CHARACTERS = {f"{W}tab": " ", f"{W}ptab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_STYLE_BITS = {"b": BOLD, "i": ITALIC, "u": UNDERLINED, "strike": STRUCK, "dstrike": STRUCK}
_SYMBOLS = {f"{code:02X}": sign for code, sign in SYMBOLS.items()}
_OFF = (None, "0", "false", "off", "none")


class DocxBody:
    """The lines of a Word file's body, and what was left out of them."""

    def __init__(self, archive: DocxArchive) -> None:
        self.lines: list[Line] = []
        self.hidden = ""
        self.tracked = False
        self.pictures = archive.document.find(".//{*}blip") is not None
        self._styles = Styles(archive.part("styles"))
        self._numbering = Numbering(archive.part("numbering"), self._styles)
        self._notes = {
            (f"{note.tag}Reference", note.get(f"{W}id")): note
            for part in ("footnotes", "endnotes")
            for note in archive.part(part)
        }
        self._length = 0
        self._runs_on = False  # the last paragraph's mark is a tracked deletion
        self._walk(archive.document, 0)

    def _walk(self, parent: Element, style: int) -> None:
        for element in parent:
            if element.tag == f"{W}p":
                self._paragraph(element, style)
            elif element.tag == f"{W}tr":
                self._row(element, style)
            elif element.tag != _FALLBACK:
                self._walk(element, style | _CHANGES.get(str(element.tag), 0))

    def _row(self, row: Element, style: int) -> None:
        """A row of short cells is one paragraph. Where cells hold running text, the table is only layout."""
        first = len(self.lines)
        if row.find(f"{W}trPr/{W}del") is not None:
            style |= STRUCK
        for column, cell in enumerate(row.findall(f"{W}tc") or row, 1):
            start = len(self.lines)
            self._walk(cell, style)
            for line in self.lines[start:]:
                line.column = column
        lines = self.lines[first:]
        if _holds_entries(lines):
            _join_cells(lines)
            return
        for before, line in pairwise(lines):
            number = len(before.text) < 12 and before is self.lines[first]
            figure = len(line.text) < 25 and any(map(str.isdigit, line.text)) and not line.text[0].isalpha()
            if before.column != line.column and (number or figure):
                line.opens = False

    def _paragraph(self, paragraph: Element, style: int) -> None:
        name = value(paragraph, "pPr", "pStyle")
        outline = integer(self._styles.of_paragraph(paragraph, "outlineLvl"), 9)
        pieces = list(self._pieces(paragraph, name, style))
        deleted = paragraph.find(f"{W}pPr/{W}rPr/{W}del") is not None
        live = [bits for text, bits in pieces if text.strip() and not bits & STRUCK]
        # Numbers are those of the text with its changes accepted.
        if not self._runs_on and (live or not deleted):
            number = self._numbering.next(paragraph)
            if number:
                pieces.insert(0, (number + " ", _number_style(paragraph, live)))
        text = "".join(text for text, _ in pieces)
        self._length += len(text)
        check_length(self._length)
        styled_as_heading = outline < 9 or name == "Title"
        if styled_as_heading and len(text) < 200 and not text.rstrip().endswith((".", ";", ":")):
            pieces = [(words, bits | BOLD) for words, bits in pieces]
        styles = b"".join(bytes([bits]) * len(words) for words, bits in pieces)
        start = 0
        notes = tuple(self._notes_of(paragraph))
        for row in text.split("\n"):
            if line := styled_line(row, styles[start : start + len(row)]):
                # Some drafters end paragraphs with a line break, and some only wrap a line with one.
                wraps = start and self.lines and not _starts_afresh(self.lines[-1], line)
                line.opens = not (self._runs_on or wraps)
                self._runs_on = deleted and bool(live)
                line.centred = self._styles.of_paragraph(paragraph, "jc") == "center"
                line.notes = notes
                notes = ()  # they go with the first line only
                self.lines.append(line)
            start += len(row) + 1
        for box in paragraph.iter(f"{W}txbxContent"):
            if (
                next(box.iterancestors(f"{W}p")) is paragraph
                and next(box.iterancestors(_FALLBACK), None) is None
            ):
                self._walk(box, style)

    def _pieces(self, parent: Element, name: str | None, style: int) -> Iterator[tuple[str, int]]:
        for element in parent:
            if element.tag == f"{W}r":
                yield self._run(element, name, style)
            elif element.tag == _MATH_TEXT:
                yield element.text or "", style
            elif element.tag not in (_FALLBACK, f"{W}pPr"):
                if element.tag in _CHANGES:
                    self.tracked = True
                yield from self._pieces(element, name, style | _CHANGES.get(str(element.tag), 0))

    def _run(self, run: Element, paragraph_style: str | None, style: int) -> tuple[str, int]:
        properties = run.find(f"{W}rPr")
        own = {} if properties is None else {each.tag: each.get(f"{W}val", "") for each in properties}

        def formatting(name: str) -> str | None:
            inherited = (
                self._styles.value(each, "rPr", name) for each in (own.get(f"{W}rStyle"), paragraph_style)
            )
            return next((found for found in (own.get(W + name), *inherited) if found is not None), None)

        text = "".join(map(_characters, run))
        if formatting("vertAlign") == "superscript":
            text = text.translate(SUPERSCRIPTS)
        white = formatting("color") == "FFFFFF" and not _is_shaded(run)
        if white or formatting("vanish") not in _OFF or integer(formatting("sz"), 24) < 5:
            self.hidden += text
            return "", style
        if formatting("caps") not in _OFF and len(text.upper()) == len(text):
            text = text.upper()
        for name, bit in _STYLE_BITS.items():
            if formatting(name) not in _OFF:
                style |= bit
        return text, style

    def _notes_of(self, paragraph: Element) -> Iterator[Note]:
        for mark in paragraph.iter(f"{W}footnoteReference", f"{W}endnoteReference"):
            if (note := self._notes.get((str(mark.tag), mark.get(f"{W}id")))) is not None:
                texts = (
                    "".join(t for t, bits in self._pieces(p, None, 0) if not bits & STRUCK) for p in note
                )
                yield Note(" ".join(" ".join(texts).split()), Span(0))


def _holds_entries(lines: list[Line]) -> bool:
    """As against a number beside its heading, or a clause beside its translation or its side note."""
    columns = {line.column for line in lines}
    if len(columns) < 2 or any(line.is_row for line in lines) or len(lines) > 3 * len(columns):
        return False
    if len(columns) > 2:
        return sum(len(line.text) for line in lines) < 2000
    numbered = any(pattern.match(line.text) for line in lines for pattern in (ENUMERATOR, NAMED_NUMBER))
    return not (numbered or BARE_NUMBER.match(lines[0].text)) and min(len(line.text) for line in lines) < 40


def _join_cells(lines: list[Line]) -> None:
    column = lines[0].column
    for line in lines:
        breaks = CELL_BREAK.lstrip() * (line.column - column)
        column = line.column
        line.text, line.styles = breaks + line.text, bytes(len(breaks)) + line.styles
        line.opens, line.is_row, line.centred, line.column = line is lines[0], True, False, 0


def _number_style(paragraph: Element, live_styles: list[int]) -> int:
    """An automatic number is bold if the first words are, and new if the whole paragraph is."""
    style = live_styles[0] & BOLD if live_styles else 0
    mark_is_new = paragraph.find(f"{W}pPr/{W}rPr/{W}ins") is not None
    if mark_is_new and all(bits & INSERTED for bits in live_styles):
        style |= INSERTED
    return style


def _starts_afresh(before: Line, line: Line) -> bool:
    numbered = ENUMERATOR.match(line.text) or NAMED_NUMBER.match(line.text) or NAMED_NUMBER.match(before.text)
    return bool(numbered or before.text.endswith((".", ":", ";")) or before.styles[-1] != line.styles[0])


def _characters(element: Element) -> str:
    if element.tag == f"{W}sym":
        code = element.get(f"{W}char", "").upper().removeprefix("F0").removeprefix("00")
        return _SYMBOLS.get(code, "\ufffd") if element.get(f"{W}font") == "Symbol" else "\ufffd"
    if element.tag in (f"{W}t", f"{W}delText"):
        return (element.text or "").replace("\n", " ")
    return _CHARACTERS.get(str(element.tag), "")


def _is_shaded(run: Element) -> bool:
    """White words are seen against a fill, as in a table's heading, whose style may supply it."""
    return any(
        each.tag == f"{W}tc" or each.find(f"*/{W}shd") is not None
        for each in (run, *run.iterancestors(f"{W}p", f"{W}tc"))
    )
