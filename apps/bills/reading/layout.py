"""The shapes that pass between stages. Placed words make sheets; flowing text makes lines."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from apps.bills.reading.document import Span

BOLD, ITALIC, STRUCK, UNDERLINED, RAISED, INSERTED = 1, 2, 4, 8, 16, 32


@dataclass(slots=True)
class Run:
    """Words in one style on one baseline. Lengths are in points from the page's top left."""

    text: str
    x0: float
    x1: float
    y: float
    size: float
    style: int = 0


@dataclass(slots=True)
class Row:
    """The runs that share a baseline, left to right."""

    runs: list[Run]
    y: float
    size: float
    column: int = 0
    notes: tuple[str, ...] = ()
    side_note: str | None = None
    number: str | None = None

    @property
    def text(self) -> str:
        parts = [self.runs[0].text]
        for before, run in zip(self.runs, self.runs[1:], strict=False):
            parts.append(" " + run.text if apart(before, run) else run.text)
        return " ".join("".join(parts).split())


@dataclass(slots=True)
class Sheet:
    page: int
    width: float
    height: float
    rows: list[Row]
    turned: list[str] = field(default_factory=list)  # text set across the page's direction
    hidden: str = ""
    printed_page: str | None = None
    line_numbers: list[tuple[float, str]] = field(default_factory=list)  # baseline and number
    line_step: int = 0  # lines from one printed number to the next


@dataclass(slots=True)
class Line:
    text: str
    styles: bytes  # one set of style bits for each character
    place: Span
    opens: bool = False  # starts a paragraph
    size: float = 0
    centred: bool = False
    notes: tuple[str, ...] = ()
    side_note: str | None = None


@dataclass(slots=True)
class Paragraph:
    """Live text. `spans` and `struck` are placed by offsets into it."""

    text: str
    styles: bytes
    spans: list[Span]
    struck: list[tuple[int, str]]
    size: float = 1  # as a share of the body's type size
    centred: bool = False
    quoted: bool = False
    notes: tuple[str, ...] = ()
    side_note: str | None = None

    def share(self, style: int) -> float:
        return sum(1 for bits in self.styles if bits & style) / max(len(self.styles), 1)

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
        return Paragraph(text, styles, spans, struck, self.size, self.centred, self.quoted)


def moved(span: Span, start: int) -> Span:
    return Span(start, span.page, span.printed_page, span.line, span.box)


def apart(left: Run, right: Run) -> bool:
    """Whether the gap between two runs is a word space."""
    return right.x0 - left.x1 > 0.14 * max(left.size, right.size)


def body_size(sheets: Iterable[Sheet]) -> float:
    sizes: Counter[float] = Counter()
    for sheet in sheets:
        for row in sheet.rows:
            sizes[round(row.size * 2) / 2] += sum(len(run.text) for run in row.runs)
    return max(sizes.most_common(1)[0][0], 1) if sizes else 10


def stretches(styles: bytes, style: int) -> list[tuple[int, int]]:
    """The ranges of characters that have a style."""
    return [found.span() for found in re.finditer(b"\x01+", styles.translate(_MASKS[style]))]


_MASKS = {1 << bit: bytes(n >> bit & 1 for n in range(256)) for bit in range(6)}
