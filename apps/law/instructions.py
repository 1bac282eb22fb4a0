"""An instruction to amend current law, as any drafting style is read into it."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from apps.amendments.edits import RedlinePiece
from apps.law.citations import Citation

Side = Literal["before", "after"]
PartKind = Literal[
    "unit", "heading", "label", "sentence", "preceding", "following", "definition", "proviso", "table",
    "text", "contents",
]  # fmt: skip
LAST = -1
LAST_UNIT = "the last"  # in place of a label


class Part(NamedTuple):
    """One step into a section, such as paragraph (2), its heading or its first sentence."""

    kind: PartKind
    value: str = ""  # a label without its brackets, a count (negative from the end) or a defined term
    rank: int = 0  # of the kind of unit that the bill calls it
    is_new: bool = False  # the bill says that it added or redesignated it
    which: int = 0  # of two with one label, as in “the second subsection (c)”
    is_cited: bool = False  # it follows the section's number, as in “section 5(a)”
    is_loose: bool = False  # “such section” may mean section 5(a), or all of section 5


Path = tuple[Part, ...]


@dataclass(frozen=True, slots=True)
class Place:
    """Where in current law an instruction points, as the bill says it."""

    law: str = ""
    divisions: tuple[str, ...] = ()  # the outermost first, such as "chapter 21"
    section: str = ""
    path: Path = ()
    code: Citation | None = None  # the US Code's section or title, if the bill gives it in parentheses
    with_lettered: bool = False  # it is in a range, which also holds any section such as 901a after it
    is_in_a_note: bool = False  # the Code has it only in a note or an appendix
    problem: str = ""  # why it cannot be trusted

    def then(self, inner: "Place") -> "Place":
        """The place that `inner` names within this one."""
        if inner.law:
            return inner if inner.code or inner.law != self.law else replace(inner, code=self._title)
        if inner.divisions or inner.section:
            divisions = (*self.divisions, *inner.divisions)
            return replace(inner, law=self.law, divisions=divisions, code=inner.code or self._title)
        path = (*self.path, *inner.path)
        return replace(self, path=path, code=inner.code or self.code, problem=self.problem or inner.problem)

    @property
    def whole_law(self) -> "Place":
        return Place(self.law, code=self._title)

    @property
    def _title(self) -> Citation | None:
        return self.code._replace(section="") if self.code else None

    @property
    def is_in_contents(self) -> bool:
        """A table of sections is no part of any section."""
        return any(part.kind == "contents" for part in self.path)


@dataclass(frozen=True, slots=True)
class Words:
    """Quoted words, or a mark such as “the period”, and which of their places is meant."""

    text: str
    is_mark: bool = False
    which: tuple[int, ...] = ()  # counted from 1, or LAST
    every: bool = False
    expected: int = 0  # how many places the bill says that there are
    edge: Literal["", "start", "end"] = ""
    beside: tuple[Side, "Words | Parts"] | None = None  # as in “the comma after ‘State’”
    within: Path = ()  # the part of the place that holds them, if they end a stretch


@dataclass(frozen=True, slots=True)
class Parts:
    """Whole parts of the place, such as paragraphs or a sentence. The empty path is the place itself."""

    paths: tuple[Path, ...] = ((),)
    is_range: bool = False  # nothing may lie between them


@dataclass(frozen=True, slots=True)
class Stretch:
    """All from one thing through another. None is the start, or the end, of the place."""

    first: "Words | Parts | None"
    last: "Words | Parts | None"
    keeps_first: bool = False
    keeps_last: bool = False


Target = Words | Parts | Stretch


class Replace(NamedTuple):
    """With no new text, it strikes or repeals. New text has a paragraph to a line."""

    target: Target
    new: str = ""


class Insert(NamedTuple):
    """New text before or after something."""

    side: Side
    target: Target
    new: str


class Append(NamedTuple):
    """New text at the end of the place."""

    new: str


class Redesignate(NamedTuple):
    """New labels for units, all at once."""

    parts: Parts
    labels: tuple[Path, ...]


class Move(NamedTuple):
    """Units go before or after another, or to the end of the place, or to where their labels belong."""

    parts: Parts
    side: Side | Literal["end", "in order"]
    anchor: Parts | None = None


class Renumber(NamedTuple):
    """A new number for the whole section."""

    number: str


class Enact(NamedTuple):
    """A new section, with its number and heading as its first line."""

    new: str


class Layout(NamedTuple):
    """A change of margins or type, which leaves the words as they are."""


class Reprint(NamedTuple):
    """The bill prints the section itself, with what it strikes and inserts."""

    pieces: tuple[RedlinePiece, ...]


class Unread(NamedTuple):
    """Words that amend the law in a way that Plenum cannot carry out."""

    reason: str
    new: str = ""  # the longest text that it quotes


Action = Replace | Insert | Append | Redesignate | Move | Renumber | Enact | Layout | Reprint | Unread


class Source(NamedTuple):
    """Where a bill gives an instruction."""

    section: str  # its key in the print
    passages: tuple[str, ...]  # those that hold it and its new text
    lead_ins: tuple[str, ...]  # the passages above it that say where it applies
    citation: str  # such as "Section 2(b)(1)"
    page: int | None
    line: str | None
    words: str  # as printed, up to any new paragraphs


@dataclass(frozen=True, slots=True, eq=False)
class Instruction:
    """One thing that a bill does at one place in current law."""

    source: Source
    place: Place
    action: Action
    when: str = ""  # any date or condition that the bill puts before it
