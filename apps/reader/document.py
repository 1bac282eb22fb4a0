"""What the reader makes of a file: sections of passages whose every word can be found in the print."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

SectionKind = Literal[
    "section", "front", "recital", "schedule", "unnumbered",
    "cover", "contents", "explanation", "signatures", "back", "excluded",
]  # fmt: skip
# What is printed with the law and is no part of it. Staff mark what is "excluded".
NOT_LAW = ("cover", "contents", "explanation", "signatures", "back", "excluded")
CELL_BREAK = " | "  # parts the cells in the text of a table's row
# Stored with each print. Raise it when the same file would get different passages or places.
VERSION = 3
UNTITLED = "Text"  # the label of a document with neither sections nor headings
Box = tuple[float, float, float, float]  # in points from the top left of the page, set upright


class UnreadableError(Exception):
    """The file cannot be read. The message names the cause in words fit to show its owner."""


@dataclass(slots=True, unsafe_hash=True)  # never changed, but a frozen one is three times as slow to make
class Span:
    """A stretch of a passage printed on one line. It runs from `start` to the next span's start."""

    start: int
    page: int | None = None  # PDF page, from 1; None in a file without pages
    printed_page: str | None = None
    line: str | None = None  # printed, or counted between printed numbers; None if lines are unnumbered
    box: Box | None = None


@dataclass(frozen=True, slots=True)
class Struck:
    """Words the print itself shows as deleted. They are not live text, and stood before offset `at`."""

    at: int
    text: str


@dataclass(frozen=True, slots=True)
class Mend:
    """Words of a passage that staff typed, in place of those that were read."""

    start: int
    end: int
    was: str


@dataclass(frozen=True, slots=True)
class Note:
    """A footnote or a side note."""

    text: str
    place: Span
    sideways: bool = False  # set across the page's direction


@dataclass(frozen=True, slots=True)
class Link:
    """Words of a passage that rest on another part of the print: a defined term or a cross-reference."""

    kind: Literal["term", "reference"]
    start: int
    end: int
    section: str
    passages: tuple[str, ...] = ()  # empty for the whole section


@dataclass(frozen=True, slots=True)
class Passage:
    """The smallest numbered unit, or some sentences of a long one. It is what a model rewrites."""

    id: str  # unique in the print: the section's key, a full stop, a count from 1
    label: str  # its place in the section, such as "(a)(1)"; empty if it has none
    depth: int
    text: str  # live text on one line with single spaces, starting with its own enumerator
    spans: tuple[Span, ...]
    struck: tuple[Struck, ...] = ()
    inserted: tuple[tuple[int, int], ...] = ()  # ranges of `text` the print marks as new
    quoted: bool = False  # words that the bill would put into other law
    defines: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    is_row: bool = False  # of a table, with CELL_BREAK between its cells
    mended: tuple[Mend, ...] = ()

    def span_at(self, offset: int) -> Span:
        return self.spans[max(bisect_right(self.spans, offset, key=lambda span: span.start) - 1, 0)]


@dataclass(frozen=True, slots=True)
class Section:
    """A section of the print, or another part at that level, such as a schedule or the recitals."""

    key: str  # unique in the print and safe in a URL, such as "s101" or "s101-2" where a number repeats
    kind: SectionKind
    number: str | None  # as printed, and only for the document's own sections, clauses or articles
    label: str  # how a reader would name it: "Section 2", "Clause 4", "Schedule 1", "Opening words"
    heading: str | None
    start: Span
    passages: tuple[Passage, ...]
    within: tuple[str, ...] = ()  # the divisions that hold it, outermost first
    notes: tuple[Note, ...] = ()  # printed with it, but not part of its text
    head: tuple[Passage, ...] = ()  # its number and heading as printed, after those of divisions it opens

    @property
    def is_law(self) -> bool:
        return self.kind not in NOT_LAW

    @property
    def title(self) -> str:
        named = self.heading and not self.label.startswith(self.heading)
        return f"{self.label}: {self.heading}" if named else self.label

    @property
    def text(self) -> str:
        return "\n".join(passage.text for passage in self.passages)


@dataclass(frozen=True, slots=True)
class Doubt:
    """A reason to think that the reading has the structure or the words wrong."""

    text: str  # such as "Section 14 is followed by section 17."
    section: str = ""  # the key of the section to look at, if there is one
    page: int | None = None


@dataclass(frozen=True, slots=True)
class Rival:
    """Another way to divide the print into sections, which lost to the one that was taken."""

    numbering: str  # asks the reader for this way
    description: str  # such as "6 sections numbered like “1.”, from page 4: 1 Aims, 2 Costs…"


@dataclass(frozen=True, slots=True)
class Reading:
    """Everything that was read from one file."""

    title: str  # empty if the document states none
    pages: int | None
    sections: tuple[Section, ...]
    warnings: tuple[str, ...] = ()
    unread: tuple[int, ...] = ()  # pages with something on them that could not be read
    language: str = ""  # the one that was read, as an ISO 639-1 code
    languages: tuple[str, ...] = ()  # all of them, if the print says the same in several
    drawable: bool = False  # whether its pages can be shown as pictures
    turns: dict[int, int] = field(default_factory=dict)  # degrees clockwise that set a page upright
    masthead: str = ""  # the words of the first page, with its running heads
    doubts: tuple[Doubt, ...] = ()
    rivals: tuple[Rival, ...] = ()


class Wanted(NamedTuple):
    """What staff ask of the reader, where a print can be read in more than one way."""

    language: str = ""  # the version of a print that is in several
    numbering: str = ""  # that of one of its `Rival` readings


AS_IT_COMES = Wanted()


def steps_of(label: str) -> list[str]:
    """The parts of a label, such as "2" and "a" for "2(a)"."""
    return label.replace("(", " ").replace(")", " ").split()
