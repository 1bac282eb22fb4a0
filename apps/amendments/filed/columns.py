"""The grammar of the European Parliament: a location, and then the text before and after, in two columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from apps.amendments.filed.cursor import Cursor
from apps.amendments.filed.instruction import (
    Instruction,
    NewText,
    Point,
    ProvisionName,
    Provisions,
    UnplacedError,
    Where,
    Words,
)
from apps.amendments.filed.places import LINE, NUMBER, PAGE, SECTION, STEP, PlaceGrammar

HEADINGS = r"Text proposed[^|\n]*\|[ |\n]*Amendment"


class ColumnGrammar:
    """Reads an amendment whose table has a row to a line, with a bar between the two columns."""

    def __init__(self, cursor: Cursor, labels: Sequence[str]) -> None:
        self._cursor = cursor
        self._places = PlaceGrammar(cursor, labels)

    def instructions(self) -> Iterator[Instruction]:
        cursor = self._cursor
        cursor.take("proposal for an? (?:regulation|directive|decision)")
        name = self._location()
        is_new = cursor.take(r"a \(new\)")
        if cursor.take("to"):  # the left column shows how far it runs
            while cursor.take(rf"(?:– )?(?:(?:sub)?paragraph|point) {STEP}"):
                pass
        cited = cursor.take(rf"\({PAGE}, line {LINE}\)")
        cursor.need(HEADINGS)
        before, after = self._columns()
        section = replace(name, steps=(), nth_passage=0)
        if is_new and before:
            raise UnplacedError("It is said to be new, but has words in its left column.")
        if is_new:
            where = Where(cited[1], cited[2], section) if cited else Where(provision=name)
            yield Instruction(where, Point("after", where), NewText(after, True, name == section))
        elif name == section and not after:
            yield Instruction(Where(), Provisions((name,)))
        else:
            where = Where(cited[1], cited[2], section) if cited else Where(provision=name)
            yield Instruction(where, Words(before or cursor.fail(), is_whole=True), NewText(after, True))

    def _location(self) -> ProvisionName:
        cursor = self._cursor
        section = cursor.take(f"{SECTION} {NUMBER}") or cursor.need(self._places.label)
        name = ProvisionName(section[0], which=self._places.distinguisher(), is_european=True)
        while part := cursor.take(rf"[–-] (paragraph|point|subparagraph) {STEP}"):
            if part[1].lower() == "subparagraph" and re.fullmatch("[0-9]{1,4}", part[2]):
                name = replace(name, nth_passage=int(part[2]))
            else:
                name = replace(name, steps=(*name.steps, part[2]))
        return name

    def _columns(self) -> tuple[str, str]:
        cursor = self._cursor
        rows = [re.split(r" ?\| ?", row) for row in cursor.text[cursor.next :].split("\n")]
        cursor.at = len(cursor.text)
        if any(len(row) != 2 for row in rows):
            raise UnplacedError("Its two columns cannot be told apart.")
        before = "\n".join(old for old, _ in rows if old)
        return before, "\n".join(new for _, new in rows if new and new != "deleted")
