"""The grammar of an instruction in the US Congress, the US states and Westminster.

instruction = where, action, {"and", action}
action      = strike, [insertion] | point, insertion | "insert", new text, point
            | "insert", point, new text | "amend", provision, "to read as follows", new text
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from apps.amendments.filed.cursor import Cursor
from apps.amendments.filed.instruction import (
    End,
    Instruction,
    NewText,
    Point,
    Provisions,
    Stretch,
    Target,
    UnplacedError,
    Where,
    Words,
)
from apps.amendments.filed.new_text import set_out_text, unquoted
from apps.amendments.filed.places import DIVISION, LINE, NUMBER, PAGE, STEPS, PlaceGrammar
from apps.reader.document import steps_of

STRIKE = r"(?:strike(?: out)?|delete|remove|leave out)"
INSERT = r"(?:insert|add|substitute)(?: in (?:lieu thereof|its place))?"
RANGE = r"(?:through|thru|to|-|–)"
_TIDYING = r"(?:re-?designat|renumber|reletter|conform|adjust|correct|update|make such|amend the table)"
# Plenum renumbers nothing, so these orders change no words.
TIDYING = rf"\((?:and )?{_TIDYING}[^()\n]*\)|and {_TIDYING}[^.:\n]*?accordingly"
TIDYING_SENTENCE = (
    rf"(?:{_TIDYING}|amend the title)[^\n“\"\d]*?(?:accordingly|in sequence|references|appropriately)"
    r"[^\n“\"\d]*(?=\n|$)"
)


class EnglishGrammar:
    """Reads one instruction at a time from a cursor."""

    def __init__(self, cursor: Cursor, labels: Sequence[str]) -> None:
        self._cursor = cursor
        self._places = PlaceGrammar(cursor, labels)
        self._where = Where()

    def instructions(self) -> Iterator[Instruction]:
        """Those of the next sentence."""
        cursor = self._cursor
        if cursor.take(TIDYING_SENTENCE):
            return
        cursor.take(r"\(?\d{1,3}[.)](?=\s)")
        cursor.take("in the title:")
        if moved := cursor.take(r"to move the following (clause|schedule)\s*[—–:-]+"):
            new = NewText(set_out_text(cursor, quoted=True), is_set_out=True, is_section=True)
            yield Instruction(Where(), End(of_clauses=moved[1].lower() == "clause"), new)
            return
        self._where = self._places.where()
        while True:
            target, new = self._action()
            yield Instruction(self._where, target, new)
            if new.is_set_out:
                return
            cursor.take(TIDYING)
            if cursor.ends_paragraph or not cursor.take(rf"(?:; )?and(?= (?:{STRIKE}|after|before) )"):
                break
        if not cursor.take(r"\.|;(?: and)?") and not cursor.ends_paragraph:
            cursor.fail()

    def _action(self) -> tuple[Target, NewText]:
        cursor = self._cursor
        if cursor.take(r"in the head(?:er|ing)"):
            raise UnplacedError("It changes a heading, and the desk holds changes only to a bill's text.")
        if cursor.take(STRIKE):
            struck = self._struck()
            cursor.take(TIDYING)
            if cursor.take(rf"and (?:{INSERT}|replace(?: it)? with)"):
                return struck, self._new_text(struck)
            return struck, NewText()
        if cursor.take("amend"):
            name = self._places.provision() or cursor.fail()
            cursor.need("(?:so as )?to read(?= as follows)")
            return Provisions((name,)), self._new_text(Provisions((name,)))
        if point := self._point():
            if not cursor.peek("the following"):
                cursor.need(f"{INSERT}(?: at the end(?=:))?")
            return point, self._new_text(point)
        cursor.need(INSERT)
        if point := self._point():
            cursor.take(INSERT)  # members often say it twice
            return point, self._new_text(point)
        start = cursor.at
        if cursor.take("the following") and (point := self._point()):
            return point, self._new_text(point)
        cursor.at = start
        words = self._inline_text() or cursor.fail()
        return self._point() or cursor.fail(), NewText(words)

    def _struck(self) -> Target:
        cursor, places = self._cursor, self._places
        if cursor.peek(
            rf"(?:all|everything) after the (?:enacting|resolving)|{DIVISION}|(?:divisions|titles) "
        ):
            raise UnplacedError("It strikes the whole bill, or a whole division of it.")
        if cursor.take("everything from"):
            start = places.words() or cursor.fail()
            cursor.need("through")
            return Stretch(start, self._far_end())
        if cursor.take("from"):
            opening = self._where if cursor.take("(?:the )?beginning") else places.words() or cursor.fail()
            cursor.need("to")
            return Stretch(opening, self._far_end(), keeps_ends=True)
        if page := cursor.take(PAGE):
            self._where = replace(self._where, page=page[1])
        if lines := self._lines():
            return lines
        if words := self._words():
            return Stretch(words, self._far_end()) if cursor.take("and all that follows through") else words
        return self._provisions()

    def _words(self) -> Words | None:
        """Their page and line may come after them: “the dollar amount on page 3, line 10”."""
        words = self._places.words()
        if words and self._where == Where() and self._cursor.peek(f"(?:on|at) {PAGE}"):
            self._where = self._places.where()
        return words

    def _lines(self) -> Stretch | None:
        cursor = self._cursor
        if not (first := cursor.take(rf"lines?\s*{LINE}")):
            return None
        start = replace(self._where, line=first[1])
        if last := cursor.take(rf"(?:{RANGE}|(and))\s*{LINE}"):
            if last[1] and not _follows(first[1], last[2]):
                raise UnplacedError("It strikes two lines that are apart, in one instruction.")
            return Stretch(start, Where(start.page, last[2]))
        if cursor.take(rf"and all that follows through|{RANGE}"):
            return Stretch(start, self._far_end())
        return Stretch(start, Where(start.page, start.line))

    def _far_end(self) -> Words | Where:
        cursor = self._cursor
        words = self._places.words()
        if not words and cursor.take("(?:the )?end(?: of the line)?(?! of)"):
            return self._where
        cursor.take("(?:the )?end of")
        where = self._places.where()
        if where.line and not where.page:
            where = replace(where, page=self._where.page)
        if where == Where():
            return words or cursor.fail()
        return replace(words, where=where) if words else where

    def _provisions(self) -> Provisions:
        cursor = self._cursor
        first = self._places.provision() or cursor.fail()
        names, is_range = [first], False
        noun = first.section.partition(" ")[0]
        further = rf"({STEPS})" if first.steps else rf"(?:{re.escape(noun)} )?({NUMBER})"
        while not is_range and not cursor.ends_paragraph:
            if not (more := cursor.take(rf"(?:({RANGE})\s*|and )?{further}")):
                break
            is_range = bool(more[1])
            if first.steps:
                names.append(replace(first, steps=(*first.steps[:-1], *steps_of(more[2]))))
            else:
                names.append(replace(first, section=f"{noun} {more[2]}"))
        if is_range and len(names) > 2:
            raise UnplacedError("It strikes both a list and a range of provisions, in one instruction.")
        self._divisions()
        return Provisions(tuple(names), is_range)

    def _divisions(self) -> None:
        while division := self._cursor.take(rf"of ({DIVISION})"):
            self._where = replace(self._where, divisions=(*self._where.divisions, division[1]))

    def _point(self) -> Point | End | None:
        cursor = self._cursor
        if cursor.take("(?:at|in) the appropriate place"):
            raise UnplacedError("It says “at the appropriate place”, and leaves the place to the clerk.")
        if lines := cursor.take(rf"between lines {LINE} and {LINE}"):
            page = self._where.page
            return Point("after", replace(self._where, line=lines[1]), Where(page, lines[2]))
        if cursor.take("between"):
            first = self._places.words() or cursor.fail()
            cursor.need("and")
            return Point("after", first, self._places.words() or cursor.fail())
        if cursor.take("at (?:the )?beginning(?: of the line)?"):
            return Point("before", self._where)
        if found := cursor.take("(?:at|to) (the )?end"):
            end = self._end()
            return replace(end, keeps_last_mark=not found[1]) if isinstance(end, Point) else end
        if found := cursor.take("(?:immediately )?(?:(before)|after|following)"):
            side: Literal["before", "after"] = "before" if found[1] else "after"
            return Point(side, self._words() or self._within(self._places.where()))
        return None

    def _end(self) -> Point | End:
        cursor = self._cursor
        if not cursor.take("of (?:the|this) (?:bill|act|line)"):
            named = self._places.where()
            self._where = self._where if named == Where() else self._within(named)
        if self._where.page or self._where.line or self._where.provision:
            return Point("after", self._where)
        before = cursor.take(r"\(?before the (short title|spending reduction account)\)?")
        return End(before=" ".join(before[1].lower().split()) if before else "")

    def _within(self, inner: Where) -> Where:
        """A place that is named later in the sentence, with what its opening has said."""
        outer = self._where
        if inner == Where():
            self._cursor.fail()
        name = inner.provision or outer.provision
        if inner.provision and outer.provision and not inner.provision.section:
            name = replace(outer.provision, steps=outer.provision.steps + inner.provision.steps)
        elif inner.provision and outer.line:
            raise UnplacedError("It gives its place both as a line and as after a provision.")
        divisions = outer.divisions + inner.divisions
        return Where(inner.page or outer.page, inner.line or outer.line, name, divisions)

    def _inline_text(self) -> str | None:
        cursor, start = self._cursor, self._cursor.at
        if cursor.take("an?") and (mark := self._places.mark()):
            return mark
        cursor.at = start
        cursor.take("the (?:words?|phrase)")
        return cursor.quotation()

    def _new_text(self, target: Target) -> NewText:
        cursor = self._cursor
        following = cursor.take("the following|as follows")
        noun = cursor.take(r"(?:new )?((?:sub-?)?(?:section|paragraph|clause|schedule|title|sentence))s?")
        cursor.take(TIDYING)
        mark = cursor.take(r"[:;—–]|--?" if following else r"[:—–]|--?")
        if not mark and not (following and cursor.ends_paragraph):
            return NewText(self._inline_text() or cursor.fail())
        in_a_sentence = isinstance(target.of if isinstance(target, Point) else target, Words)
        is_westminster = mark and mark[0] not in ":;"
        # Congress's new provisions, and Florida's lines, are set out with no marks around them.
        is_bare = bool(following and not is_westminster) or _cites_no_page(target)
        text = set_out_text(cursor, quoted=not is_bare)
        if is_bare and in_a_sentence:
            return NewText(unquoted(text) or text, is_set_out=True)
        is_section = bool(noun and noun[1].lower() in ("section", "schedule", "title"))
        is_section |= bool(noun and noun[1] == "Clause")
        return NewText(text, True, is_section, unquoted(text) if is_bare else "")


def _cites_no_page(target: Target) -> bool:
    place = target.start if isinstance(target, Stretch) else target.of if isinstance(target, Point) else None
    return isinstance(place, Where) and bool(place.line) and not place.page


def _follows(first: str, second: str) -> bool:
    return int(second.rpartition(".")[2]) == int(first.rpartition(".")[2]) + 1
