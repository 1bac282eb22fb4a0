"""A provision as it stands during deliberation. However often it changes, each line knows its origin."""

import functools
import re
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Literal

from apps.amendments.cells import problem_with_cells
from apps.amendments.edits import RedlinePiece, apply_edits, edits_between, redline
from apps.amendments.words import has_letters, plain, spaced
from apps.bills.provisions import Provision, cite
from apps.reader.document import Passage

Action = Literal["rewrite", "strike", "add_after"]

SHORT_PASSAGE = 9  # words and marks
ENUMERATOR = re.compile(r"(?:[‘“\"']*\(\w{1,6}\) ?)+|\d{1,3}(?:\.\d{1,3})*[.)] ")


class NoChangeError(ValueError):
    """The message tells the change's author what is wrong with it."""


@dataclass(frozen=True, slots=True)
class DraftChange:
    """One proposed change to a draft: rewrite a line, strike it, or add text after it."""

    action: Action
    index: int  # among the draft's live lines
    text: str = ""


@dataclass(frozen=True, slots=True)
class DraftLine:
    """One passage of a draft as it now reads, with the printed passage that it comes from."""

    origin: Passage  # the passage it is or, if added, the one it follows
    text: str  # empty once struck
    added: bool = False
    sources: tuple[str, ...] = ()  # the proposals that shaped it
    beside: Passage | None = None  # if added: the passage that it ranks with

    @property
    def printed(self) -> str:
        return "" if self.added else self.origin.text


@dataclass(frozen=True, slots=True)
class Draft:
    """A provision with the changes adopted so far. Applying another gives a new draft."""

    provision: Provision
    lines: tuple[DraftLine, ...]
    _worded: dict[DraftChange, str] = field(default_factory=dict, init=False, compare=False, repr=False)

    @classmethod
    def of(cls, provision: Provision) -> "Draft":
        return cls(provision, tuple(DraftLine(passage, passage.text) for passage in provision.passages))

    @property
    def live(self) -> list[DraftLine]:
        return [line for line in self.lines if line.text]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.live)

    def wording(self, change: DraftChange) -> str:
        """What the change would write. A rewrite keeps its number, and the print's own quotes and dashes."""
        if change not in self._worded:
            self._worded[change] = self._word(change)
        return self._worded[change]

    def _word(self, change: DraftChange) -> str:
        if change.action != "rewrite":
            self.unit(change.index)  # raises if the line's list runs on beyond this text
        if change.action == "strike":
            return ""
        if not has_letters(unnumbered(change.text)):
            raise NoChangeError("new_text has no words in it")
        old = "" if change.action == "add_after" else self.live[change.index].text
        new = change.text
        if any(_repeats(new, line.text) and not _repeats(old, line.text) for line in self.live):
            raise NoChangeError("new_text repeats another passage; write only the one you change or add")
        if not old:
            return new
        line = self.live[change.index]
        if line.origin.is_row and not line.added and (problem := problem_with_cells(old, new)):
            raise NoChangeError(problem)
        if (number := ENUMERATOR.match(old)) and not plain(new).startswith(plain(number[0]).strip()):
            new = number[0] + unnumbered(new)
        if not (edits := edits_between(old, new)):
            raise NoChangeError("new_text is the same as the passage, so it changes nothing")
        return apply_edits(old, edits)

    def unit(self, index: int) -> list[DraftLine]:
        """A live line with the list it leads into, which a strike takes along and an addition follows."""
        first, *rest = self.live[index:]
        if first.added:
            return [first]
        unit = [first, *takewhile(lambda line: line.origin.depth > first.origin.depth, rest)]
        passages = self.provision.section.passages
        beyond = passages[passages.index(self.provision.passages[-1]) + 1 :]
        if unit[-1] is self.live[-1] and beyond and beyond[0].depth > first.origin.depth:
            raise NoChangeError(
                "that passage leads into a list that goes on beyond this text; reword it instead"
            )
        return unit

    def apply(self, change: DraftChange, source: str) -> "Draft":
        text = self.wording(change)
        unit = [self.live[change.index]] if change.action == "rewrite" else self.unit(change.index)
        lines = []
        for line in self.lines:
            if change.action == "add_after":
                lines.append(line)
                if line is unit[-1]:
                    beside = unit[0].beside or unit[0].origin
                    lines.append(DraftLine(line.origin, text, added=True, sources=(source,), beside=beside))
            elif any(line is each for each in unit):
                lines.append(replace(line, text=text, sources=(*line.sources, source)))
            else:
                lines.append(line)
        return replace(self, lines=tuple(lines))

    def redline(self, change: DraftChange) -> list[RedlinePiece]:
        if change.action == "strike":
            return [RedlinePiece("struck", " ".join(line.text for line in self.unit(change.index)))]
        old = "" if change.action == "add_after" else self.live[change.index].text
        return redline(old, edits_between(old, self.wording(change)))

    def place(self, change: DraftChange) -> str:
        line = self.live[change.index]
        citation = cite(self.provision.section, line.origin)
        return f"After {citation}" if line.added or change.action == "add_after" else citation


def _repeats(text: str, passage: str) -> bool:
    """A short passage, such as an item in a list, may well recur as a phrase."""
    words = bare_words(passage)
    return words == bare_words(text) if words.count(" ") <= SHORT_PASSAGE else words in spaced(text)


@functools.lru_cache(maxsize=512)  # every proposal is compared with the same passages
def bare_words(text: str) -> str:
    """Its words without its own number, for comparing passages."""
    return spaced(unnumbered(text))


def unnumbered(text: str) -> str:
    number = ENUMERATOR.match(text)
    return text[number.end() :] if number else text
