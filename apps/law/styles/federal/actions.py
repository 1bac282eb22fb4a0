"""The grammar of what is done at a place, such as “in paragraph (2), by striking ‘and’ at the end”.

clause = {"in", references}, (action, {("," | "and"), {"in", references}, action} | "—")
action = "by", (strike | insert | redesignate | move | amend to read | margins)
strike = "striking", targets, ["and inserting", new text]
insert = ("inserting" | "adding"), new text and a position, in either order
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from apps.law.instructions import (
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
    Words,
)
from apps.law.styles.federal.cursor import ASIDE, Cursor
from apps.law.styles.federal.references import Antecedents, References
from apps.law.styles.federal.sections import Done, adding, renumberings, replacing
from apps.law.styles.federal.targets import Targets
from apps.law.styles.federal.vocabulary import AND, DIVISION, MARK, MARKS, THE_SAME_UNIT, UNIT

Position = Side | Literal["end", "start"]

_END = r"[.;,:”]* ?(?:and|or)?[.;,]?$"
_NEXT_ACTION = r"(?=,? and (?:by )?\w+ing |[;:]|,? and$|[.,]?$)"
_STRIKE = "(?:strik(?:ing|e)(?: out)?|delet(?:ing|e)|repeal(?:ing)?|remov(?:ing|e))"
_INSERT = "(?:insert(?:ing)?|add(?:ing)?|substitut(?:ing|e))"
_INSTEAD = "in lieu thereof|in (?:its|their) place|instead|therefor|in place thereof"
_AND_INSERTING = (
    rf"[,;]? ?(?:and )?(?:by )?{_INSERT}(?: (?:{_INSTEAD}))?(?!,? (?:after|before|at the|immediately))"
)
_TO_READ = r",? ?(?:in its entirety )?(?:so as )?to read(?: in its entirety)?(?: as follows)?[:—]?"
_THE_FOLLOWING = (
    rf",? ?(?:(?:the )?following(?: (?:new|two|three|four|\d|flush|undesignated|additional|and|{UNIT}"
    rf"|{DIVISION}|section|sentence|text|matter|table|language|word|definition|heading|proviso|phrase)s?)*"
    rf"|an? new (?:{UNIT}|section)s?(?: ?\(\w+\))?(?: to read)? as follows)"
)
_MARGINS = (
    r"(?:(?:adjusting|conforming|realigning|aligning|moving|indenting|setting)"
    r"(?:(?! to appear| after | before | by \w+ing)[^«;—])*?"
    r"\b(?:margins?|ems?|indentation)|indenting)"
    rf"(?:(?! (?:insert|add|strik|redesignat|renumber)ing)[^«;—:])*?{_NEXT_ACTION}"
)
_THE_SAME_UNITS = (
    rf"(?:it|them|(?:such|that|those|the) (?:redesignated )?(?:section|{UNIT})s?(?! ?[(\d]))"
    rf"(?:,? as so redesignated,?| ?{ASIDE})?"
)


class Clause(NamedTuple):
    """What a clause does. With nothing done, it leads into a list, whose items apply at its places."""

    places: list[Place]
    done: list[Done]


class Actions:
    """Reads a clause. Each rule is given the place that the words above it point at."""

    def __init__(self, cursor: Cursor, antecedents: Antecedents) -> None:
        self._cursor = cursor
        self._references = References(cursor, antecedents)
        self._redesignated: list[Place] = []

    def clause(self, place: Place) -> Clause | None:
        """None unless every word of it is understood."""
        cursor = self._cursor
        places = self._narrowed([place])
        if cursor.take(r",? ?(?:as follows|by)? ?[—:]$") or not cursor.rest:
            return Clause(places, [])
        done: list[Done] = []
        while True:
            cursor.take(",")
            cursor.take("by(?: the)?")
            start = cursor.at
            for each in places:
                cursor.at = start
                if (found := self._action(each)) is None:
                    return None
                done += found
            cursor.aside()
            if cursor.take(_END):
                return Clause(places, done)
            if not cursor.take(r"[,;]? ?and(?: then)?|[,;]"):
                return None
            if cursor.sees("in"):
                places = self._narrowed([place])

    def redesignation(self, subjects: Sequence[Place]) -> Clause | None:
        """The rest of “Subsection (b) is redesignated as subsection (c)”."""
        done = self._designate_as(Place(), list(subjects))
        if not subjects[0].path:
            self._cursor.take(r",? and (?:is |are )?(?:transferred|moved|inserted) .*")
        return Clause([], done) if done and self._cursor.take(_END) else None

    def restatement(self, subjects: Sequence[Place]) -> Clause | None:
        """The rest of “Subsections (a) and (b) are amended to read as follows”, with one text for all."""
        new = self._cursor.after(_TO_READ, self._cursor.quote)
        is_one_text = len({each.section for each in subjects}) == 1 or not any(each.path for each in subjects)
        if new is None or not is_one_text or not self._cursor.take(_END):
            return None
        return Clause([], replacing(Place(), subjects, False, new))

    def _narrowed(self, places: list[Place]) -> list[Place]:
        while inner := self._cursor.after(r",? ?(?:in|within|under)", self._references.whole):
            places = [place.then(each) for place in places for each in inner]
        return places

    def _action(self, place: Place) -> list[Done] | None:
        cursor, targets = self._cursor, Targets(self._references)
        if cursor.take(_MARGINS):
            return [Done(place, Layout())]
        if cursor.take(_STRIKE):
            return self._strike(place, targets)
        if found := cursor.take(rf"(at the end(?: thereof)?,? (?:by )?)?{_INSERT}"):
            return self._insert(place, targets, "end" if found[1] else None)
        if cursor.take(r"(?:re-?)?designat(?:ing|e)|renumber(?:ing)?|relettering"):
            return self._redesignate(place)
        if cursor.take(r"mov(?:ing|e)|transfer(?:ring)?|reordering|(?:re)?arranging"):
            return self._move(place)
        if cursor.take("replacing"):
            new = cursor.after("with", self._new_text) if targets.read() else None
        elif cursor.take("amend(?:ing)?|revising"):
            new = cursor.after(_TO_READ, cursor.quote) if targets.read() else None
        else:
            targets.units, new = [Place()], cursor.after(_TO_READ, cursor.quote)
        return None if new is None else _replacing(place, targets, [new])

    def _strike(self, place: Place, targets: Targets) -> list[Done] | None:
        cursor = self._cursor
        at_the_end = cursor.take("at the end,?(?= «| the)")
        targets.qualify()
        cursor.take(",")
        if not targets.read():
            return None
        if at_the_end:
            targets.mark_last(edge="end")
        while targets.words and cursor.take(rf"(?:{AND})(?= «)"):
            targets.read()
        news = cursor.after(_AND_INSERTING, lambda: self._replacements(targets))
        if news:
            cursor.take(rf",? ?(?:respectively|{_INSTEAD})")
            targets.qualify()
        return _replacing(place, targets, news or [""])

    def _replacements(self, targets: Targets) -> list[str] | None:
        if (new := self._new_text()) is None:
            return None
        news = [new]
        while len(news) < len(targets.words) and (more := self._cursor.after(AND, self._cursor.quote)):
            news.append(more)
        # With a position of its own, the insertion is a second action.
        is_placed = targets.units or targets.places != [Place()] or targets.is_at_an_edge
        position = "after|before|immediately" + ("|at the (?:end|beginning) of" if is_placed else "")
        return None if self._cursor.sees(rf",? ?(?:{position})") else news

    def _insert(self, place: Place, targets: Targets, position: Position | None) -> list[Done] | None:
        cursor = self._cursor
        new = None
        cursor.take("the following(?= (?:after|before|at) )")  # the new text then comes last
        while True:
            if new is None and (new := cursor.attempt(self._new_text)) is not None:
                continue
            if not position and (found := cursor.take(r",? ?(?:immediately )?(?:(before)|after|following)")):
                position = "before" if found[1] else "after"
                if not targets.read():
                    return None
            elif not position and (
                found := cursor.take(r",? ?(?:at|to) (?:the )?(?:(end)|beginning)(?: thereof)?")
            ):
                position = "end" if found[1] else "start"
                if not cursor.take(f"of(?= the following)|of {THE_SAME_UNIT}"):
                    targets.places = cursor.after("of", self._references.whole) or targets.places
            elif position == "end" and cursor.take(r",? ?before"):  # “at the end, before the period”
                position = "before"
                if not targets.read():
                    return None
                targets.mark_last(edge="end")
            elif not targets.qualify():
                break
        if new is None or position is None:
            return None
        return [
            done for each in targets.places for done in _inserting(place.then(each), position, targets, new)
        ]

    def _new_text(self) -> str | None:
        cursor = self._cursor
        if found := cursor.take(rf"an? ({MARK})"):
            mark = MARKS[found[1].lower()]
            more = cursor.after(r"(?:and|followed by)(?: the following:?)?(?= ?«)", cursor.quote)
            return f"{mark} {more}" if more else mark
        cursor.take(_THE_FOLLOWING)
        cursor.take(r"\(\w+\)")
        cursor.aside()
        cursor.take(r"[:,—]+|the (?:words?|phrase|term)")
        return cursor.quote()

    def _redesignate(self, place: Place) -> list[Done] | None:
        old = self._references.whole()
        if old and old[0].is_in_contents and self._cursor.take(r"as (?:an item |items )?relating to"):
            return [Done(place.then(old[0]), Layout())] if self._references.whole() else None
        holders = self._narrowed([place])
        return self._designate_as(holders[0], old) if old and len(holders) == 1 else None

    def _designate_as(self, place: Place, old: list[Place]) -> list[Done] | None:
        references = self._references
        new = self._cursor.after(
            ",? ?(?:in order |respectively,? )?as", lambda: references.whole() or references.labels(old[0])
        )
        if not new or len(old) != len(new):
            return None
        self._cursor.take(",? ?respectively")
        self._redesignated = new
        if self._cursor.sees(f",? and (?:by )?{_INSERT} (?:before|after) such"):
            references.antecedents = Antecedents(new[0])
        if old[0].divisions and not old[0].section:
            return [Done(place.then(old[0]), Layout())]
        if new[0].section and not new[0].path:
            return renumberings(place, old, new)
        if len({(each.law, each.section) for each in old}) > 1 or new[0].section not in ("", old[0].section):
            return None  # a unit goes from one section to another
        if old[0].section or old[0].law:
            place = place.then(replace(old[0], path=()))
        paths = tuple(each.path for each in old)
        return [Done(place, Redesignate(Parts(paths), tuple(each.path for each in new)))]

    def _move(self, place: Place) -> list[Done] | None:
        cursor = self._cursor
        moved = self._redesignated if cursor.take(_THE_SAME_UNITS) else self._references.whole()
        if not moved:
            return None
        if not any(each.path for each in moved):  # a section reads the same wherever it stands
            cursor.take(f".*?{_NEXT_ACTION}")
            return [Done(place.then(Place(path=(Part("contents"),))), Layout())]
        if any(each.section or each.divisions for each in moved):
            return None
        parts = Parts(tuple(tuple(part._replace(is_new=True) for part in each.path) for each in moved))
        cursor.take(r",? ?(?:so as |so that (?:it|they) )?(?:to )?(?:appears?|be)?")
        if cursor.take(r"in (?:numerical|alphabetical) order"):
            return [Done(place, Move(parts, "in order"))]
        if cursor.take(rf"(?:at|to)? ?the end(?: of {THE_SAME_UNIT})?"):
            return [Done(place, Move(parts, "end"))]
        found = cursor.take(r"(?:immediately )?(?:(after|follows?)|before|precedes?)")
        anchor = self._references.whole() if found else None
        if not found or not anchor or len(anchor) > 1 or anchor[0].section:
            return None
        return [Done(place, Move(parts, "after" if found[1] else "before", Parts((anchor[0].path,))))]


def _replacing(place: Place, targets: Targets, news: list[str]) -> list[Done] | None:
    places = [place.then(each) for each in targets.places]
    if targets.units:
        return [done for each in places for done in replacing(each, targets.units, targets.is_range, news[0])]
    if len(news) not in (1, len(targets.words)):
        return None
    quoted = [each.text for each in targets.words if isinstance(each, Words)]
    if len(news) > 1 and any(old in new for at, new in enumerate(news) for old in quoted[at + 1 :]):
        return None  # done one after another, the second would change what the first inserts
    pairs = zip(targets.words, news * len(targets.words), strict=False)
    return [Done(each, Replace(words, new)) for words, new in pairs for each in places]


def _inserting(place: Place, position: Position, targets: Targets, new: str) -> list[Done]:
    if position == "end":
        return adding(place, Append(new))
    if position == "start":
        return [Done(place, Insert("before", Parts(((Part("text"),),)), new))]
    if not targets.units:
        return [Done(place, Insert(position, words, new)) for words in targets.words]
    done = []
    for anchor in targets.units:
        is_elsewhere = anchor.section or anchor.divisions or anchor.law
        path = () if is_elsewhere else anchor.path
        done += adding(place.then(anchor) if is_elsewhere else place, Insert(position, Parts((path,)), new))
    return done
