"""The units of a section, as a tree of stretches of its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from apps.law.enumerators import count_near
from apps.law.text import HEADING_END, LABEL, LINE, is_unit, is_unsure, level_of

_OPENING = re.compile(rf".\[?({LABEL}) ?")
_SECTION_OPENING = re.compile(r".\[?(?:§+ ?|(?i:sec(?:tion|\.)) )?[^\s\ue030]+ ?")


@dataclass(slots=True, eq=False)
class Unit:
    """A section, or a numbered part of one. Its offsets are into the section's text, in this order."""

    label: str  # without its brackets; empty for the section
    level: int
    parent: "Unit | None"
    start: int  # of its break
    label_end: int
    words_start: int  # after its heading, if it has one
    line_end: int
    end: int = 0  # after all that it holds
    children: list["Unit"] = field(default_factory=list)
    may_end_earlier: bool = False  # its last words could instead be those of a unit that holds it

    @property
    def rank(self) -> int:
        return count_near(self.label, self.level).rank if self.label else 0

    @property
    def has_heading(self) -> bool:
        return self.words_start > self.label_end

    @property
    def path(self) -> str:
        """Such as “(a)(1)”."""
        return f"{self.parent.path}({self.label})" if self.parent else ""

    def holders(self) -> Iterator["Unit"]:
        """Itself, and then each unit that holds it."""
        yield self
        if self.parent:
            yield from self.parent.holders()

    def at(self, offset: int) -> "Unit":
        """The deepest unit that holds this character."""
        child = next((each for each in self.children if each.start <= offset < each.end), None)
        return child.at(offset) if child else self


def outline_of(text: str) -> Unit:
    """The section itself, with its units below it."""
    opened: list[Unit] = []
    unsure = False
    for found in LINE.finditer(text):
        line, start = found[0], found.start()
        level, numbered = level_of(line), is_unit(line)
        while len(opened) > 1 and opened[-1].level > (level - 1 if numbered else level):
            closed = opened.pop()
            closed.end, closed.may_end_earlier = start, unsure and closed.level > level
        unsure = is_unsure(line)
        if numbered or not opened:
            opening = (_OPENING if opened else _SECTION_OPENING).match(line)
            label = opening[1][1:-1] if opening and opened else ""
            label_end = opening.end() if opening else 1
            words_start = max(line.find(HEADING_END) + 1, label_end)
            parent = opened[-1] if opened else None
            unit = Unit(label, level, parent, start, start + label_end, start + words_start, found.end())
            if parent:
                parent.children.append(unit)
            opened.append(unit)
    for unit in opened:
        unit.end, unit.may_end_earlier = len(text), unsure and unit.parent is not None
    return opened[0]
