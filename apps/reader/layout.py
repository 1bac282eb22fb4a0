"""The shapes that pass between the reader's stages: runs, rows and pages, then lines and paragraphs."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from apps.reader.characters import SOFT_HYPHEN, SUPERSCRIPTS, clean
from apps.reader.document import Box, Note, Span

BOLD, ITALIC, STRUCK, UNDERLINED, RAISED, INSERTED = 1, 2, 4, 8, 16, 32


@dataclass(slots=True)
class TextRun:
    """Words in one style on one baseline. Lengths are in points from the page's top left."""

    text: str
    x0: float
    x1: float
    y: float
    size: float
    style: int = 0


class Cell(NamedTuple):
    """Where a line stands in a table."""

    opens_row: bool
    breaks: int  # how many cells end just before it


@dataclass(slots=True)
class Row:
    """The runs that share a baseline, left to right."""

    runs: list[TextRun]
    y: float
    size: float
    column: int = 0
    notes: tuple[Note, ...] = ()
    side_note: Note | None = None
    number: str | None = None  # its line number
    cell: Cell | None = None
    _text: str | None = None

    @property
    def text(self) -> str:
        if self._text is None:
            parts = [self.runs[0].text]
            for before, run in pairwise(self.runs):
                raised = run.style & RAISED and run.size < 0.85 * before.size
                words = run.text.translate(SUPERSCRIPTS) if raised else run.text  # or 10⁶ would read 106
                parts.append(" " + words if apart(before, run) else words)
            self._text = " ".join("".join(parts).split())
        return self._text


class LineNumbers(NamedTuple):
    """One margin's printed numbers."""

    x: float
    printed: list[tuple[float, str]]  # baseline and number


@dataclass(slots=True)
class PageLayout:
    """One page as rows of placed words, with what the stages have taken out of them so far."""

    number: int  # its place in the file, from 1
    width: float
    height: float
    rows: list[Row]
    turned: list[str] = field(default_factory=list)  # text set across the page's direction
    hidden: str = ""  # text that is in the file but cannot be seen
    printed_page: str | None = None
    line_numbers: list[LineNumbers] = field(default_factory=list)
    line_step: int = 0  # lines from one printed number to the next
    margin: list[list[Row]] = field(default_factory=list)  # side notes not yet put beside their rows
    source: Literal["text", "ocr layer", "ocr", "unread"] = "text"
    unread_picture: bool = False
    turn: int = 0  # degrees clockwise that set it upright
    heads: list[Row] = field(default_factory=list)  # the running heads and feet that were removed
    rules: list[Box] = field(default_factory=list)  # the straight lines that are drawn on it
    bookmarks: list[str] = field(default_factory=list)  # its headings, by the PDF's own outline and tags

    @property
    def scanned(self) -> bool:
        return self.source in ("ocr layer", "ocr")

    def place(self, rows: list[Row]) -> Span:
        """Where these rows are printed."""
        first, last = rows[0], rows[-1]
        x0, x1 = first.runs[0].x0, first.runs[-1].x1
        for row in rows[1:]:
            x0, x1 = min(x0, row.runs[0].x0), max(x1, row.runs[-1].x1)
        top = first.y - 0.85 * first.size
        bottom = last.y + last.size / 4
        box = x0 // 1, top // 1, -(-x1 // 1), -(-bottom // 1)  # rounded outward, and still floats
        return Span(0, self.number, self.printed_page, first.number, box)


@dataclass(slots=True)
class Line:
    """One line of text in reading order, from a file with or without pages."""

    text: str
    styles: bytes  # one set of style bits for each character
    place: Span
    opens: bool = False  # starts a paragraph
    size: float = 1  # as a share of the body's type size
    centred: bool = False
    notes: tuple[Note, ...] = ()
    side_note: Note | None = None
    column: int = 0  # of a table, from 1
    is_row: bool = False  # it is a table's row, or a part of one


@dataclass(slots=True)
class Paragraph:
    """A paragraph's live text. `spans` and `struck` are placed by offsets into it."""

    text: str
    styles: bytes
    spans: list[Span]
    struck: list[tuple[int, str]]
    size: float = 1  # as a share of the body's type size
    centred: bool = False
    quoted: bool = False
    notes: tuple[Note, ...] = ()
    side_note: Note | None = None
    is_row: bool = False  # of a table, with CELL_BREAK between its cells

    def split(self, at: int) -> tuple["Paragraph", "Paragraph"]:
        first = self.cut(0, at)
        first.notes, first.side_note = self.notes, self.side_note
        return first, self.cut(at)

    def share(self, style: int) -> float:
        """The share of its characters that have a style."""
        return self.styles.translate(_MASKS[style]).count(1) / max(len(self.styles), 1)

    def cut(self, start: int, end: int | None = None) -> "Paragraph":
        """The words between two offsets, with their places. Notes stay behind."""
        stop = len(self.text) if end is None else end
        first = max(i for i, span in enumerate(self.spans) if span.start <= start)
        spans = [
            moved(span, max(span.start - start, 0))
            for i, span in enumerate(self.spans[first:])
            if i == 0 or span.start < stop
        ]
        text = self.text[start:stop].rstrip()
        struck = [
            (min(at - start, len(text)), words)
            for at, words in self.struck
            if at >= start and (end is None or at < end)
        ]
        styles = self.styles[start : start + len(text)]
        return Paragraph(
            text, styles, spans, struck, self.size, self.centred, self.quoted, is_row=self.is_row
        )


def styled_line(text: str, styles: bytes) -> Line | None:
    """Flowing text with its characters cleaned and its spaces single. None if it has nothing to see."""
    words = ""
    marks = b""
    for stretch in re.finditer(rb"(.)\1*", styles, re.DOTALL):
        piece = re.sub(" +", " ", clean(text[stretch.start() : stretch.end()]))
        if not words or words.endswith(" "):
            piece = piece.lstrip()
        if piece and words.endswith(SOFT_HYPHEN):
            words, marks = words[:-1], marks[:-1]
        words += piece
        marks += stretch[1] * len(piece)
    words = words.rstrip()
    return Line(words, marks[: len(words)], Span(0)) if words.strip(SOFT_HYPHEN) else None


def moved(span: Span, start: int) -> Span:
    """The same place in the print, at another offset in the text."""
    return Span(start, span.page, span.printed_page, span.line, span.box)


def apart(left: TextRun, right: TextRun) -> bool:
    """Whether the gap between two runs is a word space."""
    return right.x0 - left.x1 > 0.14 * max(left.size, right.size)


def body_size(pages: list[PageLayout]) -> float:
    """The size of type that most of the text is set in."""
    sizes: Counter[float] = Counter()
    for page in pages[:: len(pages) // 100 + 1]:
        for row in page.rows:
            sizes[round(row.size * 2) / 2] += sum(len(run.text) for run in row.runs)
    return max(sizes.most_common(1)[0][0], 1) if sizes else 10


def stretches(styles: bytes | bytearray, style: int) -> list[tuple[int, int]]:
    """The ranges of characters that have a style."""
    return [found.span() for found in re.finditer(b"\x01+", styles.translate(_MASKS[style]))]


_MASKS = {1 << bit: bytes(n >> bit & 1 for n in range(256)) for bit in range(6)}
