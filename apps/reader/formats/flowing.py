"""Gathers the styled words of an HTML or OpenDocument file into lines, and its cells into rows."""

import re

from apps.reader.characters import SUPERSCRIPTS
from apps.reader.document import CELL_BREAK, Note, Span
from apps.reader.formats.unpaged import check_length
from apps.reader.layout import RAISED, Line, styled_line
from apps.reader.patterns import BARE_NUMBER, CONTAINER, ENUMERATOR, NAMED_NUMBER

_MARK = re.compile(r"[“‘\"]?(?:\(?\w{1,5}[.)]|\d{1,4}(?:[.-]\d{1,3})*|[—–•*-])")
_NUMBER_ALONE = re.compile(r"\(?(?:\d{1,3}[a-z]?|[a-z]{1,4})\)|\d{1,3}[a-z]?\.")
_LONGEST_ROW = 2000  # characters; cells that hold more are a page's layout
_LONGEST_ENTRY = 40  # characters in the shorter of two cells


class LineBuilder:
    """Lines as the file has them, with their spaces not yet tidied."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.centred = False
        self._pieces: list[tuple[str, int]] = []
        self._notes: list[Note] = []
        self._opens = True
        self._length = 0

    @property
    def current(self) -> str:
        """The start of the line so far, if it is short."""
        return "".join(text for text, _ in self._pieces[:20]).strip()

    def add(self, text: str, style: int) -> None:
        self._length += len(text)
        check_length(self._length)
        self._pieces.append((text.translate(SUPERSCRIPTS) if style & RAISED else text, style))

    def add_note(self, text: str) -> None:
        self._notes.append(Note(text, Span(0)))

    def end_line(self) -> None:
        """A break that may only wrap a paragraph. Two together end it."""
        text = "".join(text for text, _ in self._pieces)
        if text.strip():
            styles = b"".join(bytes([style]) * len(words) for words, style in self._pieces)
            notes, self._notes = tuple(self._notes), []
            self.lines.append(Line(text, styles, Span(0), self._opens, centred=self.centred, notes=notes))
        self._pieces, self._opens = [], not text.strip()

    def end_paragraph(self) -> None:
        self.end_line()
        self._opens = True

    def join_cells(self, starts: list[int]) -> None:
        """`starts` has the first line of each cell in the row that has just ended."""
        cells = [self.lines[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]
        filled = [cell for cell in cells if cell]
        if len(filled) == 2 and len(filled[0]) == 1 and _is_mark(filled[0][0].text) and len(cells) < 4:
            self.lines[starts[0] :] = [_joined([filled[0][0], filled[1][0]], " "), *filled[1][1:]]
        elif _holds_entries(filled):
            entries = [_joined(cell, " ") if cell else Line("", b"", Span(0)) for cell in cells]
            row = _joined(entries, CELL_BREAK)
            row.is_row, row.centred = True, False
            self.lines[starts[0] :] = [row]
        elif len(filled) > 1:
            for column, cell in enumerate(filled, 1):
                for line in cell:
                    line.column = column


def tidied(lines: list[Line]) -> list[Line]:
    """Lines ready for `read_flowing`, each knowing whether it starts a paragraph."""
    kept: list[Line] = []
    for raw in lines:
        if line := styled_line(raw.text, raw.styles):
            line.centred, line.notes, line.column, line.is_row = (
                raw.centred,
                raw.notes,
                raw.column,
                raw.is_row,
            )
            line.opens = raw.opens or not kept or _starts_afresh(kept[-1], line)
            # A stylesheet may set a number beside the paragraph that follows it.
            if kept and _NUMBER_ALONE.fullmatch(kept[-1].text) and kept[-1].opens and not line.is_row:
                line.opens = bool(NAMED_NUMBER.match(line.text) or line.centred)
            kept.append(line)
    return kept


def _starts_afresh(before: Line, line: Line) -> bool:
    """Some drafters end paragraphs with a line break, and some only wrap a line with one."""
    stopped = before.text.endswith((".", ":", ";", "—", "; and", "; or", ".”", '."'))
    if ENUMERATOR.match(line.text):
        return stopped or before.text.endswith(",") or bool(ENUMERATOR.match(before.text))
    if line.text[0].islower():
        return False
    is_heading = len(before.text) < 60 and (NAMED_NUMBER.match(before.text) or CONTAINER.match(before.text))
    changes_type = before.styles[-1] != line.styles[0] and len(set(before.styles)) == 1
    return bool(stopped or is_heading or changes_type or NAMED_NUMBER.match(line.text))


def _is_mark(text: str) -> bool:
    """Whether it is only the number of a paragraph or a line."""
    return bool(_MARK.fullmatch(text.strip()))


def _holds_entries(cells: list[list[Line]]) -> bool:
    """As against a clause beside its translation or its side note, or a page's columns."""
    lines = [line for cell in cells for line in cell]
    if len(cells) < 2 or any(line.is_row for line in lines) or len(lines) > 3 * len(cells):
        return False
    lengths = [sum(len(line.text.strip()) for line in cell) for cell in cells]
    if len(cells) > 2:
        return sum(lengths) < _LONGEST_ROW
    texts = [" ".join(line.text.split()) for line in lines]
    numbered = any(pattern.match(text) for text in texts for pattern in (ENUMERATOR, NAMED_NUMBER))
    is_clause = any((found := BARE_NUMBER.match(text)) and found["stop"] and len(text) > 12 for text in texts)
    return not (numbered or is_clause) and min(lengths) < _LONGEST_ENTRY


def _joined(lines: list[Line], between: str) -> Line:
    text = between.join(line.text for line in lines)
    styles = bytes(len(between)).join(line.styles for line in lines)
    notes = tuple(note for line in lines for note in line.notes)
    return Line(text, styles, Span(0), opens=True, notes=notes, is_row=any(line.is_row for line in lines))
