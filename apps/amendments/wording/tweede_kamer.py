"""Amendments as the Dutch House of Representatives words them."""

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import Anchor, Place
from apps.amendments.wording.instructing import END, InstructionStyle
from apps.amendments.wording.quoting import Quoter
from apps.reader.document import steps_of

RANGTELWOORDEN = "eerste tweede derde vierde vijfde zesde zevende achtste negende tiende".split()  # noqa: SIM905


class TweedeKamer(InstructionStyle):
    """The Tweede Kamer's style, in Dutch."""

    name = "tweede_kamer"
    title = "Tweede Kamer"
    language = "nl"
    statement_heading = "Toelichting"

    def statement(self, place: Place, alteration: Alteration) -> str:
        part, whole = _provision(place), _provision(place, whole=True)
        if alteration.strikes_all_of(place.section):
            return f"Dit amendement schrapt {whole}."
        return {
            "reword": f"Dit amendement wijzigt de tekst van {part}.",
            "strike": f"Dit amendement schrapt een deel van {whole}.",
            "add": f"Dit amendement voegt een bepaling in na {part}.",
            "add_section": f"Dit amendement voegt een artikel in na {whole}.",
        }[alteration.kind]

    def strike_words(self, words: Anchor, new: str) -> str:
        return _replace(words.place, _named(words), new)

    def strike_long(self, quoter: Quoter, first: int, stop: int, new: str) -> str:
        start, end = quoter.words_from(first, END), quoter.words_until(stop, END)
        where = "" if _at(end.place) == _at(start.place) else f" in {_at(end.place)}"
        return _replace(start.place, f"de tekst vanaf {_named(start)} tot en met {_named(end)}{where}", new)

    def strike_lines(self, first: Place, last: Place, new: str) -> str:
        lines = f"de tekst vanaf het begin van die regel tot en met bladzijde {last.page}, regel {last.line},"
        return _replace(first, lines, new)

    def strike_unit(self, place: Place, new: str) -> str:
        return _capital(f"{_at(place)} komt te luiden: {_quoted(new)}" if new else f"{_at(place)} vervalt.")

    def strike_section(self, heading: Place) -> str:
        return _capital(f"{_at(heading, whole=True)} vervalt.")

    def insert_after(self, anchor: Anchor, new: str) -> str:
        return f"In {_at(anchor.place)} wordt na {_named(anchor)} ingevoegd {_quoted(new)}."

    def insert_before(self, anchor: Anchor, new: str) -> str:
        return f"In {_at(anchor.place)} wordt voor {_named(anchor)} ingevoegd {_quoted(new)}."

    def add(self, end: Place, following: Place | None, new: str) -> str:
        return f"Na {_at(end)} wordt ingevoegd: {_quoted(new)}"

    def add_section(self, after: Place, new: str) -> str:
        return f"Na {_at(after, whole=True)} wordt een artikel ingevoegd, luidende: {_quoted(new)}"


def _replace(place: Place, old: str, new: str) -> str:
    return (
        f"In {_at(place)} wordt {old} vervangen door {_quoted(new)}."
        if new
        else f"In {_at(place)} vervalt {old.rstrip(',')}."
    )


def _provision(place: Place, *, whole: bool = False) -> str:
    section, which = place.section, place.distinguisher
    name = f"artikel {section.number}" if section.number else section.label
    if which.divisions:
        name += f" ({which.divisions})"
    elif which.page:
        name += f" (vanaf bladzijde {which.page})"
    elif which.nth:
        name += f" (het {_ordinal(which.nth)} met die naam)"
    parts = [] if whole else _parts(steps_of(place.passage.label))
    if not (whole or parts or section.number):
        parts = [f"alinea {place.passage.id.rpartition('.')[2]}"]
    return ", ".join([name, *parts])


def _parts(steps: list[str]) -> list[str]:
    lid = [f"{_ordinal(int(steps[0]))} lid"] if steps and steps[0].isdecimal() else []
    return lid + [f"{'onder' if n else 'onderdeel'} {step}" for n, step in enumerate(steps[len(lid) :])]


def _at(place: Place, *, whole: bool = False) -> str:
    """A place of several parts is closed with a comma."""
    name = _provision(place, whole=whole)
    if place.line:
        return f"{name}, op bladzijde {place.page}, regel {place.line},"
    has_parts = name != _provision(place, whole=True)
    return f"{name}," if has_parts else name


def _named(anchor: Anchor) -> str:
    return (f"de {_ordinal(anchor.nth)} vermelding van " if anchor.nth else "") + _quoted(anchor.words)


def _quoted(words: str) -> str:
    return f"«{words.replace('«', '“').replace('»', '”')}»"


def _ordinal(number: int) -> str:
    return RANGTELWOORDEN[number - 1] if 0 < number <= len(RANGTELWOORDEN) else f"{number}e"


def _capital(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]
