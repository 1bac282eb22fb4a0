"""The grammar of an instruction in the Tweede Kamer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from apps.amendments.anchors import SectionDistinguisher
from apps.amendments.filed.cursor import Cursor
from apps.amendments.filed.instruction import (
    Instruction,
    NewText,
    Point,
    ProvisionName,
    Provisions,
    Stretch,
    Where,
    Words,
)
from apps.amendments.filed.places import LINE, NUMBER, STEP, PlaceGrammar
from apps.amendments.wording.tweede_kamer import RANGTELWOORDEN

ORDINAL = rf"({'|'.join(RANGTELWOORDEN)}|\d{{1,4}}e)"
PAGE_AND_LINE = rf"bladzijde (\w+), regel {LINE}"


class DutchGrammar:
    """Reads one instruction at a time from a cursor."""

    def __init__(self, cursor: Cursor, labels: Sequence[str]) -> None:
        self._cursor = cursor
        self._places = PlaceGrammar(cursor, labels)

    def instructions(self) -> Iterator[Instruction]:
        cursor = self._cursor
        if cursor.take("na"):
            where = self._where()
            article = cursor.need("wordt (?:ingevoegd|(een artikel) ingevoegd, luidende):")[1]
            yield Instruction(where, Point("after", where), NewText(self._quoted(), True, bool(article)))
        elif cursor.take("in"):
            yield self._inside(self._where())
        else:
            where = self._where()
            new = NewText(self._quoted(), True) if cursor.need("vervalt|(komt te luiden:)")[1] else NewText()
            yield Instruction(
                replace(where, provision=None), Provisions((where.provision or cursor.fail(),)), new
            )
        if not cursor.take(r"\.") and not cursor.ends_paragraph:
            cursor.fail()

    def _inside(self, where: Where) -> Instruction:
        cursor = self._cursor
        if cursor.take("vervalt"):
            return Instruction(where, self._struck(where))
        cursor.need("wordt")
        if found := cursor.take("na|(voor)"):
            side: Literal["before", "after"] = "before" if found[1] else "after"
            point = Point(side, self._words())
            cursor.need("ingevoegd:?")
            return Instruction(where, point, NewText(self._quoted()))
        struck = self._struck(where)
        cursor.need("vervangen door:?")
        return Instruction(where, struck, NewText(self._quoted()))

    def _struck(self, where: Where) -> Words | Stretch:
        cursor = self._cursor
        if not cursor.take("de tekst vanaf"):
            return self._words()
        if lines := cursor.take(f"het begin van die regel tot en met {PAGE_AND_LINE}"):
            return Stretch(where, Where(lines[1], lines[2]))
        start = self._words()
        cursor.need("tot en met")
        end = self._words()
        return Stretch(start, replace(end, where=self._where()) if cursor.take("in") else end)

    def _where(self) -> Where:
        cursor = self._cursor
        number = cursor.take(f"artikel ({NUMBER})")
        section = f"article {number[1]}" if number else cursor.need(self._places.label)[0]
        if page := cursor.take(r"\(vanaf bladzijde (\w+)\)"):
            which = SectionDistinguisher(page=page[1])
        elif nth := cursor.take(rf"\(het {ORDINAL} met die naam\)"):
            which = SectionDistinguisher(nth=_value(nth[1]))
        else:
            which = self._places.distinguisher()
        steps = []
        while part := cursor.take(rf"{ORDINAL} lid|(?:onderdeel|onder|alinea|lid) {STEP}"):
            steps.append(str(_value(part[1])) if part[1] else part[2])
        name = ProvisionName(section, tuple(steps), which=which)
        line = cursor.take(f"op {PAGE_AND_LINE}")
        return Where(line[1], line[2], name) if line else Where(provision=name)

    def _words(self) -> Words:
        nth = self._cursor.take(f"de {ORDINAL} vermelding van")
        return Words(self._quoted(), _value(nth[1]) if nth else 0)

    def _quoted(self) -> str:
        return self._cursor.quotation() or self._cursor.fail()


def _value(ordinal: str) -> int:
    ordinal = ordinal.lower()
    return RANGTELWOORDEN.index(ordinal) + 1 if ordinal in RANGTELWOORDEN else int(ordinal[:-1])
