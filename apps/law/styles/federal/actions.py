"""The grammar of what is done at a place, such as “in paragraph (2), by striking ‘and’ at the end”.

    clause  = {"in", references}, (action, {("," | "and"), {"in", references}, action} | "—")
    action  = "by", (strike | insert | redesignate | move | amend to read | margins)
    strike  = "striking", targets, ["and inserting", new text]
    insert  = ("inserting" | "adding"), new text and a position, in either order
    target  = (words | references), ["and all that follows", ["through", target]]
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from apps.law.instructions import (
    Action,
    Append,
    Insert,
    Layout,
    Move,
    Part,
    Parts,
    Place,
    Redesignate,
    Replace,
    Side,
    Stretch,
    Words,
)
from apps.law.styles.federal.cursor import ASIDE, Cursor
from apps.law.styles.federal.references import (
    AND,
    DIVISION,
    ORDINAL,
    ORDINALS,
    UNIT,
    Antecedents,
    References,
)
from apps.law.styles.federal.sections import Done, adding, renumberings, replacing

MARKS = {
    "period": ".", "semicolon": ";", "semi-colon": ";", "comma": ",", "colon": ":", "dash": "—", "em dash": "—",
    "em-dash": "—", "closing parenthesis": ")", "close parenthesis": ")", "closed parenthesis": ")",
}  # fmt: skip
COUNTS = {"both": 2, "two": 2, "three": 3, "four": 4, "2": 2, "3": 3, "4": 4}

_OPEN_STRETCH = (
    r"(?:all|everything) (?:(that precedes|preceding|before)|(that follows(?: after)?|following|after))"
    r"|so much (?:of|(?=as))"
)
_END = r"[.;,:]* ?(?:and|or)?[.;,]?$"
_MARK = "|".join(MARKS)
_STRIKE = "(?:strik(?:ing|e)(?: out)?|delet(?:ing|e)|repeal(?:ing)?|remov(?:ing|e))"
_INSERT = "(?:insert(?:ing)?|add(?:ing)?|substitut(?:ing|e))"
_INSTEAD = "in lieu thereof|in (?:its|their) place|instead|therefor|in place thereof"
_APPEARS = (
    r"(?:(?:that |where |in which )?(?:it|they|such|(?:such|that|the|this|those|either|each)(?: such)?"
    r" (?:terms?|phrases?|words?|text|language|amounts?|dates?|references?|matter)) (?:appears?|occurs?)"
    r"|appearing)(?: therein)?"
)
_FOLLOWING = (
    rf"(?:the )?(?:following|follow)(?: (?:new|two|three|four|\d|flush|undesignated|additional|and|{UNIT}|{DIVISION}"
    r"|section|sentence|text|matter|table|language|words?|definition|heading|proviso|phrase)s?)*"
)
_MARGINS = (
    r"(?:(?:by )?(?:adjusting|conforming|realigning|aligning|moving|indenting|setting)"
    r"(?:(?! to appear| after | before | by \w+ing)[^«;—])*?"
    r"\b(?:margins?|ems?|indentation|appropriately|accordingly)|indenting)"
    r"(?:(?!,? and (?:by )?(?:insert|add|strik|redesignat|mov)\w*ing)[^«;—:])*?(?=,? and (?:by )?\w+ing |[;:]|,? and$|[.,]?$)"
)


class Clause(NamedTuple):
    """What a clause does. With nothing done, it leads into a list, whose items apply at its places."""

    places: list[Place]
    done: list[Done]


@dataclass
class _Slots:
    """The words of one action, as far as they have been read. A drafter may give them in any order."""

    places: list[Place] = field(default_factory=lambda: [Place()])
    targets: list[Words | Stretch] = field(default_factory=list)
    units: list[Place] = field(default_factory=list)  # a target that is a reference
    is_range: bool = False


class Actions:
    """Reads a clause. `place` is where the words above it point."""

    def __init__(self, cursor: Cursor, antecedents: Antecedents) -> None:
        self.cursor = cursor
        self._references = References(cursor, antecedents)
        self._redesignated: list[Place] = []

    def clause(self, place: Place) -> Clause | None:
        cursor = self.cursor
        places = self._narrowed([place])
        if cursor.take(r",? ?(?:as follows|by)? ?[—:]$") or not cursor.rest:
            return Clause(places, [])
        done: list[Done] = []
        while True:
            cursor.take(",")
            cursor.take("by(?: the)?(?: by)?")
            start = cursor.at
            for each in places:
                cursor.at = start
                if (found := cursor.attempt(lambda each=each: self._action(each))) is None:  # type: ignore[misc]
                    return None
                done += found
            while cursor.take(ASIDE):
                pass
            if cursor.take(_END):
                return Clause(places, done)
            if not cursor.take(r"[,;]? ?and(?: then)?|[,;]"):
                return None
            if cursor.sees("in"):
                places = self._narrowed([place])

    def repeal(self, place: Place) -> Clause:
        return Clause([place], replacing(place, [Place()], False, ""))

    def redesignation(self, subjects: Sequence[Place]) -> Clause | None:
        """The rest of “Subsection (b) is redesignated as subsection (c)”."""
        done = self._designate_as(Place(), list(subjects), False)
        if not subjects[0].path:
            self.cursor.take(r",? and (?:is |are )?(?:transferred|moved|inserted) .*")
        return Clause([], done) if done and self.cursor.take(_END) else None

    def _narrowed(self, places: list[Place]) -> list[Place]:
        while inner := self.cursor.after(r",? ?(?:in|within|under)", self._references.whole):
            places = [place.then(each) for place in places for each in inner]
        return places

    def _action(self, place: Place) -> list[Done] | None:
        cursor = self.cursor
        if cursor.take(_MARGINS):
            return [Done(place, Layout())]
        if cursor.take(_STRIKE):
            return self._strike(place)
        if cursor.take(_INSERT):
            return self._insert(place, None)
        if position := cursor.take("at the end(?: thereof)?,? (?:by )?" + _INSERT):
            return self._insert(place, "end") if position else None
        if cursor.take(r"(?:re-?)?designat(?:ing|e)|renumber(?:ing)?|relettering"):
            return self._redesignate(place)
        if cursor.take(r"mov(?:ing|e)|transfer(?:ring)?|reordering|(?:re)?arranging"):
            return self._move(place)
        if cursor.take(r"(?:amend(?:ing)?|revising)"):
            slots = _Slots()
            return self._to_read(place, slots) if self._target(slots) else None
        if cursor.take("replacing"):
            slots = _Slots()
            new = cursor.after("with", self._new_text) if self._target(slots) else None
            return None if new is None else self._replacing(place, slots, [new])
        return self._to_read(place, _Slots(units=[Place()]))

    def _to_read(self, place: Place, slots: _Slots) -> list[Done] | None:
        if not self.cursor.take(r",? ?(?:in its entirety )?(?:so as )?to read(?: in its entirety)?(?: as follows)?[:—]?"):
            return None
        new = self.cursor.quote()
        return None if new is None else self._replacing(place, slots, [new])

    def _strike(self, place: Place) -> list[Done] | None:
        cursor, slots = self.cursor, _Slots()
        at_the_end = cursor.take("at the end,?(?= «| the)")
        self._qualify(slots)
        cursor.take(",")
        if not self._target(slots):
            return None
        if at_the_end:
            self._mark_last(slots, edge="end")
        while slots.targets and cursor.sees(rf"(?:{AND}) «") and cursor.take(AND):
            self._target(slots)
        news = [""]
        inserts = rf"[,;]? ?(?:and )?(?:by )?{_INSERT}(?: (?:{_INSTEAD}))?(?!,? (?:after|before|at the|immediately))"
        start = cursor.at
        if cursor.take(inserts) and (new := self._new_text()) is not None:
            news = [new]
            while len(news) < len(slots.targets) and (more := cursor.after(AND, cursor.quote)):
                news.append(more)
            if cursor.sees(r",? ?(?:after|before|immediately)"):  # a second action, with a place of its own
                cursor.at, news = start, [""]
            cursor.take(rf",? ?(?:respectively|{_INSTEAD})")
            self._qualify(slots)
        else:
            cursor.at = start
        return self._replacing(place, slots, news)

    def _replacing(self, place: Place, slots: _Slots, news: list[str]) -> list[Done] | None:
        places = [place.then(each) for each in slots.places]
        if slots.units:
            return [
                done for each in places for done in replacing(each, slots.units, slots.is_range, news[0])
            ]
        if len(news) not in (1, len(slots.targets)):
            return None
        pairs = zip(slots.targets, news * len(slots.targets), strict=False)
        return [Done(each, Replace(target, new)) for target, new in pairs for each in places]

    def _insert(self, place: Place, side: Side | Literal["end", "start"] | None) -> list[Done] | None:
        cursor, slots = self.cursor, _Slots()
        new = None
        while True:
            if new is None and (new := cursor.attempt(self._new_text)) is not None:
                continue
            if not side and (found := cursor.take(r",? ?(?:immediately |directly )?(before|after|following)")):
                side = "before" if found[1].lower() == "before" else "after"
                if not self._target(slots):
                    return None
            elif not side and (found := cursor.take(r",? ?(?:at|to) the (end|beginning)(?: thereof)?")):
                side = "end" if found[1] == "end" else "start"
                slots.places = cursor.after("of", self._references.whole) or slots.places
                cursor.take(f"of(?= the following)|of (?:the|such|that) (?:section|{UNIT})")
            elif side == "end" and cursor.take(r",? ?before"):  # “at the end, before the period”
                side = "before"
                if not self._target(slots):
                    return None
                self._mark_last(slots, edge="end")
            elif not self._qualify(slots):
                break
        if new is None or side is None:
            return None
        return [done for each in slots.places for done in _inserting(place.then(each), side, slots, new)]

    def _new_text(self) -> str | None:
        cursor = self.cursor
        if found := cursor.take(rf"an? ({_MARK})"):
            mark = MARKS[found[1].lower()]
            more = cursor.after(r"(?:and|followed by)(?: the following:?)?(?= ?«)", cursor.quote)
            return f"{mark} {more}" if more else mark
        cursor.take(rf",? ?(?:{_FOLLOWING}|an? new (?:{UNIT}|section)s?(?: ?\(\w+\))?(?: to read)? as follows)")
        cursor.take(rf"(?:\(\w+\))? ?(?:{ASIDE})? ?(?:at the end(?=:))?")
        cursor.take(r"(?:[:,—]|the (?:words?|phrase|term))")
        return cursor.quote()

    def _target(self, slots: _Slots) -> bool:
        """Reads one into the slots."""
        cursor = self.cursor
        if found := cursor.take(_OPEN_STRETCH):
            return self._open_stretch(slots, found)
        is_from = cursor.take("(?:the (?:matter|text) )?(?:beginning with|from)")
        if words := self._words():
            slots.targets.append(words)
            self._qualify(slots)
        elif units := self._references.whole():
            slots.units, slots.is_range = units, self._references.saw_range
            self._qualify(slots)
        else:
            return False
        all_that_follows = r",? ?and (?:all )?(?:that|which|the matter that) follows?(?: thereafter)?"
        if cursor.take(all_that_follows) or (words and cursor.sees("through")) or is_from:
            first = slots.targets.pop() if words else _as_parts(slots)
            return not isinstance(first, Stretch) and self._stretch(slots, first)
        return True

    def _open_stretch(self, slots: _Slots, found: re.Match[str]) -> bool:
        precedes = bool(found[1])
        if not found[1] and not found[2]:  # “so much of subsection (a) as precedes paragraph (1)”
            holders = self._references.whole() or slots.places
            if not self.cursor.take(",? ?(?:as|that) precedes"):
                return False
            slots.places, precedes = holders, True
        end = self._end(slots)
        if end is None:
            return False
        if precedes:
            slots.targets.append(Stretch(None, end, keeps_last=True))
            return True
        return self._stretch(slots, end, keeps_first=True)

    def _stretch(self, slots: _Slots, first: Words | Parts, keeps_first: bool = False) -> bool:
        cursor = self.cursor
        self._qualify(slots)
        last, keeps_last = None, False
        if cursor.take(r",? ?(?:through|to) the end(?: thereof)?"):
            named = cursor.after("of", self._references.whole)
            cursor.take(rf"of (?:the|such|that) (?:section|{UNIT})")
            if cursor.take("of (?:the|such|that) sentence"):
                last = Words(".", is_mark=True, which=(1,))
            elif named and not named[0].section:
                last = Parts((named[0].path,))
        elif found := cursor.take(r",? ?(?:(up to|before|to)|(?:up )?through(?: and including)?)"):
            last, keeps_last = self._end(slots), bool(found[1])
            if last is None:
                return False
        slots.targets.append(Stretch(first, last, keeps_first, keeps_last))
        self._qualify(slots)
        return True

    def _end(self, slots: _Slots) -> Words | Parts | None:
        """One end of a stretch. In “through ‘x’ in paragraph (2)”, the paragraph holds that end alone."""
        own = _Slots()
        if words := self._words():
            own.targets.append(words)
            self._qualify(own)
            found = own.targets[0]
            assert isinstance(found, Words)
            if len(own.places) > 1 or own.places[0].section:
                slots.places = own.places
                return found
            return replace(found, within=own.places[0].path)
        own.units = self._references.whole() or []
        return _as_parts(own) if len(own.units) == 1 and not own.units[0].section else None

    def _words(self) -> Words | None:
        cursor = self.cursor
        if found := cursor.take(rf"(?:the )?(?:({ORDINAL}|end|ending|closing) )?({_MARK})"):
            if found[1] in ("end", "ending", "closing"):
                return Words(MARKS[found[2].lower()], is_mark=True, edge="end")
            return Words(MARKS[found[2].lower()], is_mark=True, which=(ORDINALS[found[1]],) if found[1] else ())
        if found := cursor.take(rf"the ({ORDINAL})(?: (?:instance|occurrence|appearance) of)?(?= «)"):
            return Words(cursor.quote() or "", which=(ORDINALS[found[1].lower()],))
        every = cursor.take(r"(?:each|every|all|both) (?:instance|occurrence)s? of(?= «)")
        cursor.take(r"the(?: (?:words?|phrase|term|following:?))?(?= ?«)")
        quoted = cursor.quote()
        return None if quoted is None else Words(quoted, every=bool(every))

    def _qualify(self, slots: _Slots) -> bool:
        """Reads what says which of several places is meant. Returns whether there was any."""
        cursor, start = self.cursor, self.cursor.at
        while True:
            if found := cursor.take(rf",? ?{ASIDE}"):
                # Such as “(each place it appears)”. Other asides only explain.
                inner = Actions(cursor.over(cursor.asides[int(found[1])]), Antecedents())
                inner._qualify(slots)
                if inner.cursor.sees(",? ?(?:other than|except|but|excluding|including)"):
                    cursor.at = found.start()
                    return False
            elif found := cursor.take(
                rf",? ?(?:in |at )?(?:(?:each|every|all) (?:such )?(?:places?|instances?|times?)|wherever"
                rf"|everywhere|(?:the |all )?(both|two|three|four|[234]) (?:places?|instances))(?: {_APPEARS})?"
            ):
                self._mark_all(slots, every=True, expected=COUNTS.get(found[1] or "", 0))
            elif found := cursor.take(
                rf",? ?(?:in |at )?the ((?:(?:{ORDINAL})(?:,? and|,)? )+)(?:places?|times?|instances?)(?: {_APPEARS})?"
            ) or cursor.take(r",? ?where (?:it|such term|that term) (first|last) (?:appears|occurs)"):
                self._mark_last(slots, which=tuple(ORDINALS[n] for n in re.findall(ORDINAL, found[1].lower())))
            elif found := cursor.take(rf",? ?the first (two|three|[23]) places(?: {_APPEARS})?"):
                self._mark_last(slots, which=tuple(range(1, COUNTS[found[1]] + 1)))
            elif not self._edge(slots) and not self._beside(slots):
                inner_places = cursor.after(
                    rf",? ?(?:(?:where |as )?{_APPEARS} )?(?:in|from|within)", self._references.whole
                )
                if not inner_places:
                    return cursor.at > start
                slots.places = [each.then(inner) for each in slots.places for inner in inner_places]

    def _edge(self, slots: _Slots) -> bool:
        if not slots.targets:
            return False
        found = self.cursor.take(rf",? ?(?:(?:where )?{_APPEARS} )?(?:at|from) the (end|beginning)(?: thereof)?")
        if found:
            self._mark_last(slots, edge="end" if found[1] == "end" else "start")
            if not self.cursor.take(rf"of (?:the|such|that) (?:section|sentence|{UNIT})(?! ?[(\d])"):
                inner = self.cursor.after("of", self._references.whole) or [Place()]
                slots.places = [each.then(place) for each in slots.places for place in inner]
        return bool(found)

    def _beside(self, slots: _Slots) -> bool:
        """Such as “‘and’ after the semicolon”."""
        if not slots.targets or not isinstance(slots.targets[-1], Words):
            return False
        start = self.cursor.at
        found = self.cursor.take(r"(?:that appears |appearing |immediately )?(after|following|before|preceding)")
        if found:
            side: Side = "after" if found[1] in ("after", "following") else "before"
            if words := self._words():
                self._mark_last(slots, beside=(side, words))
                return True
            units = self._references.whole()
            if units and len(units) == 1 and not units[0].section:
                self._mark_last(slots, beside=(side, Parts((units[0].path,))))
                return True
        self.cursor.at = start
        return False

    def _mark_last(self, slots: _Slots, **changes: object) -> None:
        slots.targets[-1:] = [_marked(each, changes) for each in slots.targets[-1:]]

    def _mark_all(self, slots: _Slots, **changes: object) -> None:
        slots.targets = [_marked(each, changes) for each in slots.targets]

    def _redesignate(self, place: Place) -> list[Done] | None:
        old = self._references.whole()
        is_range = self._references.saw_range
        holders = self._narrowed([place])
        return self._designate_as(holders[0], old, is_range) if old and len(holders) == 1 else None

    def _designate_as(self, place: Place, old: list[Place], is_range: bool) -> list[Done] | None:
        new = self.cursor.after(",? ?(?:in order |respectively,? )?as", lambda: self._references.whole() or self._references.labels(old[0]))
        if not new or len(old) != len(new):
            return None
        self.cursor.take(",? ?respectively")
        self._redesignated = new
        if self.cursor.sees(f",? and (?:by )?{_INSERT} (?:before|after) such"):
            self._references.antecedents = Antecedents(new[0])
        if old[0].divisions and not old[0].section:
            return [Done(place.then(old[0]), Layout())]
        if new[0].section and not new[0].path:
            return renumberings(place, old, new)
        if old[0].section or old[0].law:
            place = place.then(replace(old[0], path=()))
        paths = tuple(each.path for each in old)
        return [Done(place, Redesignate(Parts(paths, is_range), tuple(each.path for each in new)))]

    def _move(self, place: Place) -> list[Done] | None:
        cursor = self.cursor
        if cursor.take(rf"(?:it|them|(?:such|that|those|the) (?:redesignated )?(?:section|{UNIT})s?(?! ?[(\d]))(?:,? as so redesignated,?| ?{ASIDE})?"):
            moved: list[Place] | None = self._redesignated
        else:
            moved = self._references.whole()
        if not moved:
            return None
        if not any(each.path for each in moved):  # a section reads the same wherever it stands
            cursor.take(r".*?(?=,? and (?:by )?\w+ing |[.;,]? ?(?:and)?$)")
            return [Done(place.then(Place(path=(Part("contents"),))), Layout())]
        if any(each.section or each.divisions for each in moved):
            return None
        parts = Parts(tuple(tuple(p._replace(is_new=True) for p in each.path) for each in moved))
        cursor.take(r",? ?(?:so as |so that (?:it|they) )?(?:to )?(?:appears?|be)?")
        if cursor.take(r"in (?:numerical|alphabetical) order"):
            return [Done(place, Move(parts, "in order"))]
        if cursor.take(rf"(?:at|to)? ?the end(?: of (?:the|such|that) (?:section|{UNIT})(?! ?\())?"):
            return [Done(place, Move(parts, "end"))]
        found = cursor.take(r"(?:immediately )?(?:(after|follows?)|before|precedes?)")
        anchor = self._references.whole() if found else None
        if not found or not anchor or len(anchor) > 1 or anchor[0].section:
            return None
        return [Done(place, Move(parts, "after" if found[1] else "before", Parts((anchor[0].path,))))]


def _as_parts(slots: _Slots) -> Parts:
    parts = Parts(tuple(each.path for each in slots.units), slots.is_range)
    slots.units = []
    return parts


def _marked(target: Words | Stretch, changes: dict[str, object]) -> Words | Stretch:
    """What is said after a stretch is said of its last words."""
    if isinstance(target, Words):
        return replace(target, **changes)  # type: ignore[arg-type]
    if isinstance(target.last, Words):
        return replace(target, last=replace(target.last, **changes))  # type: ignore[arg-type]
    return target


def _inserting(place: Place, side: Side | Literal["end", "start"], slots: _Slots, new: str) -> list[Done]:
    if side == "end":
        return adding(place, Append(new))
    if side == "start":
        return [Done(place, Insert("before", Parts(((Part("text"),),)), new))]
    if slots.units:
        anchor = slots.units[-1 if side == "after" else 0]
        if anchor.section or anchor.divisions or anchor.law:
            place, anchor = place.then(anchor), Place()
        return adding(place, Insert(side, Parts((anchor.path,)), new))
    return [Done(place, Insert(side, target, new)) for target in slots.targets]
