"""Reads a bill's instructions. Each style of drafting is one file, or one folder, in this one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from apps.law.instructions import Instruction
from apps.law.styles import cited, printed
from apps.law.styles.federal import sentences as federal
from apps.reader.document import Section

FEDERAL = "United States"
_CITES_THE_CODE = re.compile(
    r"(?:United States Code|U\.S\.C\. [^ ]+|Code of 1986)[^“”;]{0,80}?"
    r" (?:is|are) (?:\w+ )?(?:amended|repealed)"
)


@dataclass(frozen=True)
class Context:
    """How a bill is drafted, and what its earlier sections leave for a later one to rely on."""

    is_federal: bool
    earlier: federal.Context = field(default_factory=federal.Context)
    law: str = ""


def opening_context(sections: Sequence[Section], place: str) -> Context:
    """A draft may not say whose it is."""
    return Context(place == FEDERAL or (not place and any(_CITES_THE_CODE.search(s.text) for s in sections)))


def read_section(section: Section, context: Context) -> tuple[list[Instruction], Context]:
    """Its instructions, and the context of the next section."""
    if not section.is_law:
        return [], context
    if context.is_federal:
        reader = federal.SectionReader(section, context.earlier)
        return list(reader.instructions()), Context(True, reader.context)
    if section.kind == "front":  # a long title only says what the bill amends
        return [], context
    if found := list(printed.instructions_in(section)):
        return found, context
    other = cited.SectionReader(section, context.law)
    return list(other.instructions()), Context(False, law=other.law)


class Instructions:
    """All of a bill's instructions, in its order. `place` is its jurisdiction."""

    def __init__(self, sections: Sequence[Section], place: str) -> None:
        self.all: list[Instruction] = []
        self._contexts: dict[str, Context] = {}
        context = opening_context(sections, place)
        for section in sections:
            self._contexts[section.key] = context
            found, context = read_section(section, context)
            self.all += found

    def of_amended(self, section: Section) -> list[Instruction]:
        """Those that one of the bill's sections would give, if it read like this."""
        return read_section(section, self._contexts[section.key])[0]
