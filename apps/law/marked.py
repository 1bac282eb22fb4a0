"""A changed section as lines for a page, a print or a prompt, whole or cut down to its changes."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from apps.law.changes import SectionChange
from apps.law.execution.parts import DoesNotFitError, PartFinder
from apps.law.execution.redline import Piece, Redline
from apps.law.instructions import Instruction, Source
from apps.law.text import BREAKS, HEADING_END, LABEL, heading_mark, is_break, is_unit, level_of

_AT_BREAKS = re.compile(f"([{BREAKS}])")


@dataclass(eq=False)
class LawLine:
    """One paragraph of law, with its struck and inserted words marked."""

    level: int
    is_unit: bool
    holder: "LawLine | None"  # the line of the unit that it lies in
    pieces: list[Piece] = field(default_factory=list)

    @property
    def is_head(self) -> bool:
        return self.is_unit and not self.level

    @property
    def depth(self) -> int:
        return self.holder.depth + self.is_unit if self.holder else int(not self.is_head)

    @property
    def before(self) -> str:
        return " ".join("".join(each.text for each in self.pieces if each.kind != "inserted").split())

    @property
    def after(self) -> str:
        return " ".join("".join(each.text for each in self.pieces if each.kind != "struck").split())

    @property
    def makers(self) -> list[Instruction]:
        return list(dict.fromkeys(each.by for each in self.pieces if each.by))

    @property
    def sources(self) -> list[Source]:
        """Where the bill makes the changes in it."""
        return list(dict.fromkeys(each.source for each in self.makers))

    def holders(self) -> Iterator["LawLine"]:
        if self.holder:
            yield self.holder
            yield from self.holder.holders()


def lines_of(redline: Redline) -> list[LawLine]:
    """A unit that opens straight into another shares its line, as in “(a)(1)”."""
    lines: list[LawLine] = []
    opened: list[LawLine] = []
    for piece in redline.pieces:
        for text in filter(None, _AT_BREAKS.split(piece.text)):
            if not is_break(text[0]):
                mark = heading_mark(lines[-1].level)
                lines[-1].pieces.append(piece._replace(text=text.replace(HEADING_END, mark)))
                continue
            level, numbered = level_of(text), is_unit(text)
            if (
                numbered
                and lines
                and re.fullmatch(f"(?:{LABEL} ?)+", "".join(p.text for p in lines[-1].pieces))
            ):
                lines[-1].pieces[-1] = lines[-1].pieces[-1]._replace(text=lines[-1].pieces[-1].text.rstrip())
                continue
            while opened and opened[-1].level > level - numbered:
                opened.pop()
            lines.append(LawLine(level, numbered, opened[-1] if opened else None))
            # Words that lead into a list hold it, whether or not they have a number.
            if numbered:
                opened.append(lines[-1])
    return [line for line in lines if line.before or line.after]


def current_lines(change: SectionChange) -> list[LawLine]:
    return lines_of(Redline(change.law.text)) if change.law else []


def touched_by(
    change: SectionChange, lines: Sequence[LawLine], instructions: Collection[Instruction]
) -> set[LawLine]:
    """The lines that they change or, if they were not carried out, that they point at."""
    touched = {line for line in lines if any(each in instructions for each in line.makers)}
    for outcome in change.outcomes:
        if outcome.reason and outcome.instruction in instructions and change.redline.text:
            aimed_at = _aimed_at(change, outcome.instruction)
            touched.update(line for line in lines if line.after and _bare(line.after) in aimed_at)
    return touched


def _aimed_at(change: SectionChange, instruction: Instruction) -> str:
    """The words of as much of its place as is there."""
    parts, path = PartFinder(change.redline), instruction.place.path
    span = parts.whole
    for part in path:
        try:
            span = parts.find((part,), span) if part.kind == "unit" else span
        except DoesNotFitError:
            break
    return _bare(parts.text[span.start : span.end])


def _bare(text: str) -> str:
    return re.sub(r"\W", "", text)


def around(lines: Sequence[LawLine], touched: Collection[LawLine], neighbours: int) -> list[LawLine | None]:
    """With the words that lead into them, and so many lines on each side. None stands for each gap."""
    wanted = set(lines[:1] if touched else ())
    leading: dict[LawLine | None, LawLine] = {}  # a unit's unnumbered words, which its list follows
    for at, line in enumerate(lines):
        if line in touched:
            near = lines[max(at - neighbours, 0) : at + neighbours + 1]
            holders = [holder for each in near for holder in each.holders()]
            wanted.update(near, holders, (leading[each] for each in holders if each in leading))
        if not line.is_unit and line.after.endswith(("—", ":")):
            leading[line.holder] = line
    shown: list[LawLine | None] = []
    for line in lines:
        if line in wanted:
            shown.append(line)
        elif shown and shown[-1]:
            shown.append(None)
    return shown
