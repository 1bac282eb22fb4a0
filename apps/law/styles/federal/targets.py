"""The grammar of what an action is done to, such as “‘and’ at the end of paragraph (2)”.

target    = (words | references), {qualifier}, ["and all that follows", ["through", target]]
words     = quotation | "the", [ordinal], mark
qualifier = "each place" | ordinal, "place" | "at the end" | ("after" | "before"), words | "in", references
"""

import re
from dataclasses import replace
from typing import Any

from apps.law.instructions import Parts, Place, Side, Stretch, Words
from apps.law.styles.federal.cursor import ASIDE, Cursor, only_explains
from apps.law.styles.federal.references import Antecedents, References
from apps.law.styles.federal.vocabulary import COUNTS, MARK, MARKS, ORDINAL, ORDINALS, THE_SAME_UNIT

_OPEN_STRETCH = (
    r"(?:all|everything) (?:(that precedes|preceding|before)|(that follows(?: after)?|following|after))"
    r"|so much (?:of|(?=as))"
)
_ALL_THAT_FOLLOWS = r",? ?and (?:all )?(?:that|which|the matter that) follows?(?: thereafter)?"
_APPEARS = (
    r"(?:(?:that |where |in which )?(?:it|they|such|(?:such|that|the|this|those|either|each)(?: such)?"
    r" (?:terms?|phrases?|words?|text|language|amounts?|dates?|references?|matter)) (?:appears?|occurs?)"
    r"|appearing)(?: therein)?"
)
_EVERY_PLACE = (
    r",? ?(?:in |at )?(?:(?:each|every|all) (?:such )?(?:places?|instances?|times?)|wherever|everywhere"
    rf"|(?:the |all )?(both|two|three|four|[234]) (?:places?|instances))(?: {_APPEARS})?"
)
_SOME_PLACES = (
    rf",? ?(?:(?:in |at )?the ((?:(?:{ORDINAL})(?:,? and|,)? )+)(?:places?|times?|instances?)(?: {_APPEARS})?"
    r"|where (?:it|such term|that term) (first|last) (?:appears|occurs))"
)


class Targets:
    """What one action is done to, as far as it has been read. A drafter may give its parts in any order."""

    def __init__(self, references: References) -> None:
        self._cursor, self._references = references.cursor, references
        self.places = [Place()]  # within the action's own
        self.words: list[Words | Stretch] = []
        self.units: list[Place] = []  # if it is done to whole parts instead
        self.is_range = False

    @property
    def is_at_an_edge(self) -> bool:
        return any(isinstance(each, Words) and each.edge for each in self.words)

    def read(self) -> bool:
        """Reads one target, and says whether there was one."""
        cursor = self._cursor
        if found := cursor.take(_OPEN_STRETCH):
            return self._open_stretch(found)
        is_from = cursor.take("(?:the (?:matter|text) )?(?:beginning with|from)")
        if words := self._quoted():
            self.words.append(words)
        elif units := self._references.whole():
            self.units, self.is_range = units, self._references.is_one_range
        else:
            return False
        self.qualify()
        if cursor.take(_ALL_THAT_FOLLOWS) or (words and cursor.sees("through")) or is_from:
            first = self.words.pop() if words else self._taken_units()
            return isinstance(first, Words | Parts) and self._stretch(first)
        return True

    def qualify(self) -> bool:
        """Reads what says which of several places is meant, and says whether there was any."""
        start = self._cursor.at
        while self._aside() or self._count() or self._edge() or self._beside() or self._within():
            pass
        return self._cursor.at > start

    def mark_last(self, **changes: Any) -> None:
        self.words[-1:] = [_marked(each, changes) for each in self.words[-1:]]

    def _taken_units(self) -> Parts | None:
        units, self.units = self.units, []
        if not units or any(each.section or each.divisions for each in units):
            return None
        return Parts(tuple(each.path for each in units), self.is_range)

    def _open_stretch(self, found: re.Match[str]) -> bool:
        if not found[1] and not found[2]:  # “so much of subsection (a) as precedes paragraph (1)”
            self.places = self._references.whole() or self.places
            if not self._cursor.take(",? ?(?:as|that) precedes"):
                return False
        end = self._end()
        if end is None:
            return False
        if found[2]:
            return self._stretch(end, keeps_first=True)
        self.words.append(Stretch(None, end, keeps_last=True))
        return True

    def _stretch(self, first: Words | Parts, keeps_first: bool = False) -> bool:
        cursor = self._cursor
        self.qualify()
        last: Words | Parts | None = None
        keeps_last = False
        if cursor.take(r",? ?(?:through|to) the end(?: thereof)?"):
            if cursor.take("of (?:the|such|that) sentence"):
                last = Words(".", is_mark=True, which=(1,))
            elif not cursor.take(f"of {THE_SAME_UNIT}") and cursor.take("of"):
                last = self._end()
        elif found := cursor.take(r",? ?(?:(up to|before|to)|(?:up )?through(?: and including)?)"):
            last, keeps_last = self._end(), bool(found[1])
            if last is None:
                return False
        self.words.append(Stretch(first, last, keeps_first, keeps_last))
        self.qualify()
        return True

    def _end(self) -> Words | Parts | None:
        """One end of a stretch. In “through ‘x’ in paragraph (2)”, the paragraph holds that end alone."""
        own = Targets(self._references)
        if not (words := self._quoted()):
            own.units = self._references.whole() or []
            return own._taken_units()
        own.words.append(words)
        own.qualify()
        (found,) = own.words
        assert isinstance(found, Words)
        if len(own.places) > 1 or own.places[0].section:
            self.places = own.places
            return found
        return replace(found, within=own.places[0].path)

    def _quoted(self) -> Words | None:
        cursor = self._cursor
        if found := cursor.take(rf"(?:the )?(?:({ORDINAL}) |(end|ending|closing) )?({MARK})"):
            which = (ORDINALS[found[1].lower()],) if found[1] else ()
            return Words(MARKS[found[3].lower()], is_mark=True, which=which, edge="end" if found[2] else "")
        if found := cursor.take(rf"the ({ORDINAL})(?: (?:instance|occurrence|appearance) of)?(?= «)"):
            return Words(cursor.quote() or "", which=(ORDINALS[found[1].lower()],))
        every = cursor.take(r"(?:each|every|all|both) (?:instance|occurrence)s? of(?= «)")
        cursor.take(r"the(?: (?:words?|phrase|term|following:?))?(?= ?«)")
        quoted = cursor.quote()
        return None if quoted is None else Words(quoted, every=bool(every))

    def _aside(self) -> bool:
        """Such as “(each place it appears)”."""
        found = self._cursor.sees(rf",? ?{ASIDE}")
        if not found:
            return False
        aside: Cursor = self._cursor.over(self._cursor.asides[int(found[1])])
        inner = Targets(References(aside, Antecedents()))
        inner.places, inner.words = self.places, self.words
        inner.qualify()
        if aside.rest and not only_explains(aside.rest):
            return False
        self.places, self.words, self._cursor.at = inner.places, inner.words, found.end()
        return True

    def _count(self) -> bool:
        if found := self._cursor.take(_EVERY_PLACE):
            changes = {"every": True, "expected": COUNTS.get(found[1] or "", 0)}
            self.words = [_marked(each, changes) for each in self.words]
        elif found := self._cursor.take(_SOME_PLACES):
            ordinals = re.findall(ORDINAL, (found[1] or found[2]).lower())
            self.mark_last(which=tuple(ORDINALS[each] for each in ordinals))
        elif found := self._cursor.take(rf",? ?the first (two|three|[23]) places(?: {_APPEARS})?"):
            self.mark_last(which=tuple(range(1, COUNTS[found[1]] + 1)))
        return bool(found)

    def _edge(self) -> bool:
        edge = rf",? ?(?:(?:where )?{_APPEARS} )?(?:at|from) the (end|beginning)(?: thereof)?"
        found = self._cursor.take(edge) if self.words else None
        if found:
            self.mark_last(edge="end" if found[1] == "end" else "start")
            if not self._cursor.take(f"of (?:{THE_SAME_UNIT}|(?:the|such|that) sentence)"):
                self._narrow(self._cursor.after("of", self._references.whole))
        return bool(found)

    def _beside(self) -> bool:
        """Such as “‘and’ after the semicolon”."""
        cursor, start = self._cursor, self._cursor.at
        beside = r"(?:that appears |appearing |immediately )?(?:(after|following)|before|preceding)"
        found = cursor.take(beside) if self.words and isinstance(self.words[-1], Words) else None
        if not found:
            return False
        neighbour = Targets(self._references)
        words = self._quoted()
        neighbour.units = [] if words else self._references.whole() or []
        if other := words or neighbour._taken_units():
            side: Side = "after" if found[1] else "before"
            self.mark_last(beside=(side, other))
            return True
        cursor.at = start
        return False

    def _within(self) -> bool:
        within = rf",? ?(?:(?:where |as )?{_APPEARS} )?(?:in|from|within)"
        return self._narrow(self._cursor.after(within, self._references.whole))

    def _narrow(self, inner: list[Place] | None) -> bool:
        if inner:
            self.places = [each.then(place) for each in self.places for place in inner]
        return bool(inner)


def _marked(target: Words | Stretch, changes: dict[str, Any]) -> Words | Stretch:
    """What is said after a stretch is said of its last words."""
    if isinstance(target, Words):
        return replace(target, **changes)
    return replace(target, last=replace(target.last, **changes)) if isinstance(target.last, Words) else target
