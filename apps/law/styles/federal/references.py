"""The grammar of a reference to law, such as “the first sentence of section 3(u) of such Act”.

references = reference, {("," | "and"), reference}
reference  = step, {aside}, [("of" | "in" | "for"), reference]
step       = part | units | sections | divisions | law | "such", kind
"""

import re
from dataclasses import dataclass, field, replace
from itertools import takewhile

from apps.law.citations import CODE, DASHES, SECTION_NUMBER, code_title, title_of_the_code
from apps.law.enumerators import RANKS
from apps.law.instructions import LAST_UNIT, Part, Path, Place
from apps.law.styles.federal.code_citations import in_the_code
from apps.law.styles.federal.cursor import ASIDE, Cursor
from apps.law.styles.federal.labels import LABELS, label_lists, path_of
from apps.law.styles.federal.vocabulary import AND, DIVISION, ORDINAL, ORDINALS, UNIT
from apps.law.styles.statements import QUOTE

MOST_IN_A_RANGE = 500  # sections

# “in (a) and in (b)” is a list, unless another action is to be done in the second.
_ANOTHER_PLACE = rf",? and in(?= [^,]*?(?:,? and (?:by )?insert|[.,;]? ?(?:and)?$))|{AND}"
_CLOSING_WORDS = (
    r"the (?:(?:flush|undesignated|concluding|continuation|left) )+(?:matter|material|text|sentence|language)"
    r"(?: at the end)?"
)
_HEADING = "(?:headings?|catchline|header|caption)"
_MATTER = (
    r"(?:the )?(?:undesignated |flush |flush left |continuation )*(?:matter|text|material|language|portion)"
)
# An aside between commas runs until the sentence takes up its thread again.
_COMMA_ASIDE = (
    r",? ?(?:as|commonly|popularly) (?:so |previously |further |most recently )*"
    r"(?:amended|added|(?:re)?designated|inserted|transferred|enacted|renumbered|in effect after"
    r"|revised|moved|restored|renamed|known as)\b.*?"
    r"(?=,? (?:is|are) |,? (?:and )?by (?!preceding)\w+ing |,? and (?:insert|add|redesignat|by )"
    r"|,? (?:the following|to read|to appear|so as)|, (?:of|in|strike|as (?:sub|sec|par|cl))"
    r"|,? ?«|[—:;]|,? and$|[.,]?$)"
)
_ACT = (
    r"(?:the )?((?-i:[A-Z\d])(?:[^«⟨—;]|—(?=\w)|«\d+»(?= (?-i:[A-Z])))*?)"
    r"(?= ?⟨|,? as (?:\w+ed|so) |, (?:by|in|entitled) |,? and (?:(?:sub)?section|the item)|;|[.,—:]?$)"
)
_ENTITLED = r"the ((?:Act|Joint Resolution)(?: of \w+ \d+, \d{4},)?) (?:entitled|titled)(?= «)"
_NAMES_A_LAW = re.compile(
    r"\b(?:Acts?|Code|Amendments|Resolution|Law|Statutes|Charter|Rules|Plan)\b|^[A-Z]{3,}[-–\w]*$"
)
_NO_PART_OF_A_NAME = re.compile(r"\b(?:section|this|such|shall|including|date|functions)\b")


@dataclass(frozen=True)
class Antecedents:
    """What “such section”, “such Act” and “such title” stand for."""

    place: Place = field(default_factory=Place)
    act: Place = field(default_factory=Place)
    title: Place = field(default_factory=Place)

    def after(self, place: Place) -> "Antecedents":
        """Once the bill has amended this place. A table of sections leaves “such section” as it was."""
        last = self.place if place.is_in_contents and self.place.law == place.law else place
        return replace(self.naming(place.whole_law), place=last)

    def naming(self, law: Place) -> "Antecedents":
        return replace(self, title=law) if code_title(law.law) else replace(self, act=law)


class References:
    """Reads references. Each rule gives every place that its words name."""

    def __init__(self, cursor: Cursor, antecedents: Antecedents) -> None:
        self.cursor, self.antecedents = cursor, antecedents
        self.is_one_range = False
        self._code_aside = ""

    def references(self) -> list[Place] | None:
        self.is_one_range = False
        self.cursor.take("each of|both")
        places = self.reference()
        while places and (more := self.cursor.after(_ANOTHER_PLACE, self.reference)):
            # In “paragraph (1) and paragraph (2) of subsection (a)”, the first shares what holds the second.
            places = [*(_sharing(each, more[0]) for each in places), *more]
        return places

    def reference(self) -> list[Place] | None:
        return self.cursor.attempt(self._reference)

    def _reference(self) -> list[Place] | None:
        steps = (self._such, self._part, self._units, self._sections, self._title, self._divisions, self._act)
        places = next(filter(None, map(self.cursor.attempt, steps)), None)
        if places is None:
            return None
        places = self._with_asides(places)
        self.cursor.take("thereof")
        link = "of|in|for|to|contained in|under|at the beginning of|preceding|that precedes"
        is_listing = places[0].is_in_contents or any(part.kind == "table" for part in places[0].path)
        if places[0].path and places[0].path[0].kind == "heading":
            link = "of|for|to"
        elif not is_listing:
            link = "of"
        if holders := self.cursor.after(f"{link}|, of", self.reference):
            places = [holder.then(place) for holder in holders for place in places]
            places = self._with_asides(places)
        return places

    def _with_asides(self, places: list[Place]) -> list[Place]:
        while words := self.cursor.aside() or self._comma_aside():
            if re.search(r"^as .*(?:added|designated|inserted|renumbered)|^as so\b", words):
                places = [_called_new(each) for each in places]
            elif not words.startswith(("as ", "relating ")):
                self._code_aside = words
        return places

    def _comma_aside(self) -> str | None:
        found = self.cursor.take(_COMMA_ASIDE)
        return found[0].strip(", ") if found else None

    def whole(self) -> list[Place] | None:
        """References, with the sections of the Code that their parentheses give."""
        self._code_aside = ""
        places = self.cursor.attempt(self.references)
        return in_the_code(places, self._code_aside) if places else None

    def labels(self, like: Place) -> list[Place] | None:
        """Bare labels, for units of the same kind as another."""
        paths = self._label_lists(like.path[-1].rank) if like.path else None
        return [Place(path=path) for path in paths] if paths else None

    def _such(self) -> list[Place] | None:
        found = self.cursor.take(
            r"(?:such|that|said|the same) (?:redesignated )?"
            rf"(Act|Code|Public Law|section|{DIVISION}|{UNIT})s?"
        )
        if not found:
            return None
        kind, last = found[1].lower(), self.antecedents.place
        if kind in RANKS:
            if paths := self._label_lists(RANKS[kind]):
                return [Place(path=path) for path in paths]
            path = tuple(takewhile(lambda part: part.kind == "unit" and part.rank <= RANKS[kind], last.path))
            return [replace(last, path=path)]
        if kind == "section":
            if numbered := self._section_numbers():
                return [last.whole_law.then(each) for each in numbered]
            return [replace(last, path=tuple(p._replace(is_loose=True) for p in last.path if p.is_cited))]
        self.cursor.take(r"\d+")
        if held := [at for at, name in enumerate(last.divisions, 1) if name.startswith(f"{kind} ")]:
            return [replace(last.whole_law, divisions=last.divisions[: held[-1]])]
        named = {"act": self.antecedents.act, "public law": self.antecedents.act}
        named |= {"code": self.antecedents.title, "title": self.antecedents.title}
        return [named.get(kind, last.whole_law)]

    def _part(self) -> list[Place] | None:
        cursor = self.cursor
        if cursor.take(
            r"the (?:tables? of (?:sections|contents|chapters|subchapters|parts|subparts|subtitles|titles)"
            r"|(?:chapter |section )?analysis)"
        ):
            return _parts(Part("contents"))
        items = r"the (?:\w+ )?(?:items?|entry|entries|matter) (?:relating to|related to|for|pertaining to)"
        if cursor.take(items):
            named = self.reference() or cursor.quote()
            while named and cursor.after(rf"(?:{AND})(?: {items})?", self.reference):
                pass
            return _parts(Part("contents")) if named else None
        if found := cursor.take(
            rf"(?:the |its )?(?:(section|{DIVISION}|{UNIT}) (?:(?-i:[A-Z]+) )?)?{_HEADING}"
        ):
            if cursor.take("and (?:the )?text"):
                return [Place(path=(Part("heading"),)), Place()]
            return _parts(Part("heading", (found[1] or "").lower()))
        if cursor.take(rf"the (?:(?:section|{UNIT}) )?(?:designation|enumerator|designator)"):
            with_heading = cursor.take(r"and (?:all that follows through )?(?:the )?(?:\w+ )?heading")
            return _parts(Part("label", "with heading" if with_heading else ""))
        if found := cursor.take(r"the (first|last) (two|three|2|3) sentences"):
            counts = range(1, 3 if found[2] in ("two", "2") else 4)
            numbers = counts if found[1] == "first" else [-count for count in reversed(counts)]
            return [Place(path=(Part("sentence", str(number)),)) for number in numbers]
        if found := cursor.take(
            rf"the ((?:(?:{ORDINAL})(?:,? and|,)? (?:the )?)+)(?:flush )?(sentence|proviso)s?"
        ):
            numbers = [ORDINALS[each] for each in re.findall(ORDINAL, found[1].lower())]
            is_sentence = found[2].lower() == "sentence"
            return [Place(path=(Part("sentence" if is_sentence else "proviso", str(n)),)) for n in numbers]
        if found := cursor.take(rf"the (?:last|final) ({UNIT})(?! ?\()"):
            return _parts(Part("unit", LAST_UNIT, RANKS[found[1].lower()]))
        if cursor.take("the proviso"):
            return _parts(Part("proviso"))
        if cursor.take(r"the definition (?:of|for)(?: the term)?") and (term := cursor.quote()):
            return _parts(Part("definition", term))
        return cursor.attempt(self._matter) or self._unnumbered()

    def _matter(self) -> list[Place] | None:
        before = "preceding|before|that precedes|which precedes|prior to"
        after = "following|after|that follows|which follows"
        found = self.cursor.take(
            rf"(?:{_MATTER}|the (?:flush |undesignated )+(?:sentence|paragraph)|the sentence)"
            rf" (?:immediately )?(?:({before})|{after})"
        )
        units = self._units() if found else None
        if not found or not units:
            return None
        *holders, unit = units[0].path
        side = Part("preceding" if found[1] else "following", unit.value, unit.rank)
        return [Place(path=(*holders, side))]

    def _unnumbered(self) -> list[Place] | None:
        if self.cursor.take(r"the (?:introductory|opening) (?:matter|text|clause|language)|the chapeau"):
            return _parts(Part("preceding"))
        if self.cursor.take(_CLOSING_WORDS):
            return _parts(Part("following"))
        if self.cursor.take(r"the (?-i:[a-z]+ ){0,3}table"):
            return _parts(Part("table"))
        return _parts(Part("text")) if self.cursor.take("the text") else None

    def _units(self) -> list[Place] | None:
        found = self.cursor.take(rf"(?:the )?(?:new |existing |redesignated |(first|second) )?({UNIT})s?")
        paths = self._label_lists(RANKS[found[2].lower()]) if found else None
        if not found or not paths:
            return None
        if found[1]:
            paths[0] = (paths[0][0]._replace(which=ORDINALS[found[1].lower()]), *paths[0][1:])
        return [Place(path=path) for path in paths]

    def _label_lists(self, rank: int) -> list[Path] | None:
        found = self.cursor.attempt(lambda: label_lists(self.cursor, rank))
        self.is_one_range |= bool(found and found.is_one_range)
        return found.paths if found else None

    def _sections(self) -> list[Place] | None:
        if found := self.cursor.take(rf"(\d+) {CODE} (?:§ ?)?(?=\d)"):
            return [Place(title_of_the_code(found[1])).then(each) for each in self._section_numbers() or ()]
        if self.cursor.take("the first section"):
            return [Place(section="1")]
        return self._section_numbers() if self.cursor.take(r"(?:new )?sections?|sec\.|§+") else None

    def _section_numbers(self) -> list[Place] | None:
        number = rf"({SECTION_NUMBER}(?:\.\d+[a-z]?)?)(?: ?({LABELS}))?"
        found = self.cursor.take(number)
        if not found:
            return None
        places = [Place(section=found[1].translate(DASHES), path=path_of(found[2] or "", 0))]
        while True:
            last = places[-1]
            if self.cursor.take(r"(?=⟨\d+⟩(?:,? and|,) \d)"):
                self.cursor.aside()
            if found := self.cursor.take(rf"(?:{AND}) {number}(?! U\.S)"):
                places.append(Place(section=found[1].translate(DASHES), path=path_of(found[2] or "", 0)))
            elif last.path and (found := self.cursor.take(rf"(?:{AND}) ({LABELS})")):
                path = path_of(found[1], last.path[-1].rank)
                places.append(replace(last, path=(*(p for p in last.path if p.rank < path[0].rank), *path)))
            elif last.section.isdigit() and (found := self.cursor.take(r"through (\d+)")):
                if not 0 < int(found[1]) - int(last.section) <= MOST_IN_A_RANGE:
                    return None
                numbers = range(int(last.section), int(found[1]))
                places[-1:] = [
                    *(Place(section=str(n), with_lettered=True) for n in numbers),
                    Place(section=found[1]),
                ]
            else:
                return places

    def _title(self) -> list[Place] | None:
        """A title with a figure for its number is one of the Code, unless some other name follows."""
        found = self.cursor.take(r"title (\d+)(?:,? (?:of the )?United States Code|(?! of |,? (?-i:[A-Z])))")
        return [Place(title_of_the_code(found[1]))] if found else None

    def _divisions(self) -> list[Place] | None:
        number = r"(?-i:\d+[A-Z]?(?:[-–]\w+)?|[A-Z]{1,6}(?:[-–]\w{1,2})?)"
        found = self.cursor.take(rf"({DIVISION})s? ({number}(?:(?:{AND}) {number}\b)*)")
        if not found:
            return None
        numbers = re.findall(rf"\b{number}\b", found[2])
        return [Place(divisions=(f"{found[1].lower()} {each}",)) for each in numbers]

    def _act(self) -> list[Place] | None:
        if self.cursor.take("the Internal Revenue Code(?: of 19(?:86|54))?"):
            return [Place(title_of_the_code("26"))]
        if found := self.cursor.take(_ENTITLED):
            name = f"{found[1]} entitled “{self.cursor.quote()}”"
            self.cursor.take(r",? approved \w+ \d+, \d{4}")
            return [Place(name)]
        found = self.cursor.take(_ACT) if not self.cursor.sees(f"(?:{UNIT}|section|{DIVISION})s?") else None
        if not found or not _NAMES_A_LAW.search(found[1]) or _NO_PART_OF_A_NAME.search(found[1]):
            return None
        name = re.sub(QUOTE, lambda quote: f"“{self.cursor.quotes[int(quote[1])]}”", found[1]).translate(
            DASHES
        )
        # A name may have parentheses of its own before its last words.
        while more := self.cursor.take(rf"{ASIDE} ((?-i:[A-Z]\w+ )*Act(?:(?: of|,) \d{{4}})?)"):
            name += f" ({self.cursor.asides[int(more[1])]}) {more[2]}"
        return [Place(name)]


def _parts(part: Part) -> list[Place]:
    return [Place(path=(part,))]


def _called_new(place: Place) -> Place:
    return replace(place, path=tuple(part._replace(is_new=True) for part in place.path))


def _sharing(place: Place, last: Place) -> Place:
    if place.law:
        return place
    if place.section or place.divisions:
        return replace(place, law=last.law)
    first = place.path[0]
    holders = takewhile(lambda part: part.kind == "unit" and 0 < part.rank < first.rank, last.path)
    return replace(last, path=(*(holders if first.rank else last.path[:-1]), *place.path))
