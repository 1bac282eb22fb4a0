"""A section of law as one string, with its structure in it.

Each line opens with a break: one private character that says what the line is, and how deep it lies. So every
instruction, whether it changes a comma or a list, comes down to replacing a stretch of that string.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from apps.law.citations import Citation

DEEPEST = 15
_UNIT, _FLUSH, _UNSURE = 0xE000, 0xE010, 0xE020
BREAKS = "\ue000-\ue02f"  # for a character class
HEADING_END = "\ue030"
SPACE = rf"[\s{BREAKS}{HEADING_END}]"
LABEL = r"\((?:\d{1,3}[A-Za-z]{0,2}|[a-z]{1,7}|[A-Z]{1,7})(?:[-–.]\d{1,2})?\)"

BREAK = re.compile(f"[{BREAKS}]")
LINE = re.compile(f"[{BREAKS}][^{BREAKS}]*")
RESERVED = re.compile(f"[{BREAKS}{HEADING_END}]")


def unit_break(level: int) -> str:
    """Opens the line of a numbered unit, such as a paragraph. The section's own line is at level 0."""
    return chr(_UNIT + min(level, DEEPEST))


def flush_break(level: int, sure: bool = True) -> str:
    """Opens unnumbered words, which belong to the open unit at this level.

    Plain text may not show which unit that is, and then the level is the deepest that it could be.
    """
    return chr((_FLUSH if sure else _UNSURE) + min(level, DEEPEST))


def level_of(line: str) -> int:
    return (ord(line[0]) - _UNIT) % 16


def is_unit(line: str) -> bool:
    return ord(line[0]) < _FLUSH


def is_unsure(line: str) -> bool:
    return ord(line[0]) >= _UNSURE


def is_break(character: str) -> bool:
    return "\ue000" <= character <= "\ue02f"


def heading_mark(level: int) -> str:
    """What follows a heading in print."""
    return ".—" if level else ""


def plain_lines(text: str) -> Iterator[str]:
    """As a reader would see them. A unit that opens straight into another shares its line: “(a)(1)”."""
    opening = ""
    for line in LINE.findall(text):
        words = " ".join(line[1:].replace(HEADING_END, heading_mark(level_of(line))).split())
        if is_unit(line) and re.fullmatch(LABEL, words):
            opening += words
        elif words:
            yield opening + words if is_unit(line) else f"{opening} {words}".strip()
            opening = ""
    if opening:
        yield opening


def plain_text(text: str) -> str:
    return "\n".join(plain_lines(text))


class Origin(NamedTuple):
    """The Act that a section of the Code comes from, by its source credit, and its number in that Act."""

    act: str = ""
    section: str = ""


UNKNOWN_ORIGIN = Origin()


@dataclass(frozen=True, slots=True)
class LawSection:
    """One section of current law."""

    citation: Citation
    text: str
    divisions: tuple[
        str, ...
    ] = ()  # those that hold it, such as "chapter 21"; empty if the file does not say
    origin: Origin = UNKNOWN_ORIGIN
    as_of: date | None = None
    has_a_twin: bool = False  # its file has another section of the same number
