"""Saves staff typing when they place an amendment by hand. Nothing here is acted on until they agree."""

import contextlib
from collections.abc import Sequence

from apps.amendments.anchors import PrintText
from apps.amendments.edits import Edit, apply_edits
from apps.amendments.filed.finding import Finder
from apps.amendments.filed.grammar import parse
from apps.amendments.filed.instruction import End, Instruction, Point, Provisions, UnplacedError, Where
from apps.amendments.filed.splicing import NEW_SECTION, spaced_edit
from apps.markup.models import Filing
from apps.reader.document import Passage, Section


def instructions_of(filing: Filing, text: PrintText) -> list[Instruction]:
    """Empty if its wording cannot be followed."""
    try:
        return parse(filing.text, Finder(text).labels)
    except UnplacedError:
        return []


def likely_section(instructions: Sequence[Instruction], text: PrintText) -> Section | None:
    """The one at the first place that is cited, as somewhere to start looking."""
    if instructions:
        where = instructions[0].where
        with contextlib.suppress(UnplacedError):
            return Finder(text).scope(Where(where.page, where.line) if where.line else where).locator.section
    return None


def suggested(instruction: Instruction, passage: Passage, start: int, end: int) -> dict[str, str]:
    """The form's first values, if the selected words are those that the instruction means."""
    target, new = instruction.target, instruction.new
    is_a_place = isinstance(target, End) or (isinstance(target, Point) and isinstance(target.of, Where))
    if is_a_place and new.is_set_out:
        is_section = new.is_section or isinstance(target, End) or NEW_SECTION.match(new.text)
        return {"kind": "add_section" if is_section else "add", "addition": new.text}
    if isinstance(target, Provisions) and not new.text:
        return {"kind": "strike" if target.names[0].steps else "strike_section"}
    if not start < end <= len(passage.text):
        return {"addition": new.text}
    if isinstance(target, Point):
        start = end = start if target.side == "before" else end
    edit = spaced_edit(passage.text, Edit(start, end, " ".join(new.text.split())))
    return {"text": apply_edits(passage.text, [edit]), "addition": new.text}
