"""Works out which section on hand an instruction's place is. An Act's own section may be one of the Code."""

from collections.abc import Iterable

from apps.law.citations import Citation, code_title, law_key
from apps.law.instructions import Instruction, Place
from apps.law.shelf import Shelf


class Resolver:
    """A bill gives the Code's citation for most sections of an Act, and those reveal the rest."""

    def __init__(self, instructions: Iterable[Instruction], shelf: Shelf) -> None:
        self._shelf = shelf
        cited: dict[str, set[Citation]] = {}
        self._known: dict[str, dict[Citation, str]] = {}  # for an Act, its own number for each Code section
        self._titles: dict[str, set[str]] = {}
        self._numbered: dict[str, set[Place]] = {}
        for place in (each.place for each in instructions):
            if place.law and place.section:
                whole = Place(
                    place.law, section=place.section, code=place.code, is_in_a_note=place.is_in_a_note
                )
                self._numbered.setdefault(place.section, set()).add(whole)
            if place.code and place.law:
                self._titles.setdefault(law_key(place.law), set()).add(place.code.law)
                if place.code.section and place.section:
                    cited.setdefault(Citation(place.law, place.section).key, set()).add(place.code)
                    self._known.setdefault(law_key(place.law), {})[place.code] = place.section
        # A section of an Act may be spread over several in the Code.
        self._aliases = {key: codes.pop() for key, codes in cited.items() if len(codes) == 1}
        self._by_origin: dict[str, dict[str, list[Citation]]] = {}

    def citation_of(self, place: Place) -> Citation:
        own = Citation(place.law, place.section)
        if code_title(place.law):
            return own
        if not place.law and not place.code and len(named := self._numbered.get(place.section, ())) == 1:
            return self.citation_of(next(iter(named)))  # the one section of that number that the bill amends
        given = place.code if place.code and place.code.section else None
        # The Act itself, if it is on hand, has the very words that the bill quotes.
        if place.law and place.section and self._shelf.section(own):
            return own
        if not place.section or place.is_in_a_note:
            return given or own
        credited = self._sections_by_origin(place.law).get(place.section, [])
        if given:
            return given if self._is_sound(given, place) or len(credited) != 1 else credited[0]
        return self._aliases.get(own.key) or (credited[0] if len(credited) == 1 else own)

    def slip_in(self, place: Place, citation: Citation) -> str:
        """A slip in the Code's citation would otherwise send an instruction to some other section."""
        given = place.code
        if not given or not given.section or not code_title(citation.law) or code_title(place.law):
            return ""
        if given.key != citation.key:
            return f"The bill cites {given} for section {place.section}, which the Code has at {citation}."
        held = self._shelf.section(given)
        if held and not self._is_sound(given, place) and not self._is_numbered_otherwise(place.law):
            actual = held.origin.section
            return f"The bill cites {given} for section {place.section}, but that is section {actual}."
        return ""

    def _is_sound(self, given: Citation, place: Place) -> bool:
        held = self._shelf.section(given)
        numbers = ("", place.section.casefold())
        return held is not None and (not place.section or held.origin.section.casefold() in numbers)

    def _is_numbered_otherwise(self, law: str) -> bool:
        """An Act that Congress passed twice has two sets of numbers, and the Code credits only one."""
        known = self._known.get(law_key(law), {})
        return (
            not self._sections_by_origin(law) and sum(bool(self._shelf.section(each)) for each in known) > 1
        )

    def members(self, place: Place) -> Iterable[tuple[Citation, bool]]:
        """The sections on hand that a chapter or a whole law may hold, and whether each surely is one."""
        laws = [place.law, *self._titles.get(law_key(place.law), ())]
        of_the_act = {each for found in self._sections_by_origin(place.law).values() for each in found}
        for law in dict.fromkeys(laws):
            for listing in self._shelf.contents(law):
                if law != place.law:
                    if listing.citation in of_the_act or not (of_the_act and listing.origin.act):
                        yield listing.citation, listing.citation in of_the_act and not place.divisions
                elif set(place.divisions) <= set(listing.divisions):
                    yield listing.citation, True
                elif not listing.divisions:
                    yield listing.citation, False

    def _sections_by_origin(self, law: str) -> dict[str, list[Citation]]:
        """The Code's source credits say which Act each section comes from, and its number there."""
        key = law_key(law)
        if key not in self._by_origin:
            known = self._known.get(key, {})
            held = filter(None, map(self._shelf.section, known))
            acts = {each.origin.act for each in held if each.origin.section == known.get(each.citation)}
            self._by_origin[key] = {}
            for title in self._titles.get(key, ()) if len(acts) == 1 else ():
                for listing in self._shelf.contents(title):
                    if listing.origin.act in acts:
                        self._by_origin[key].setdefault(listing.origin.section, []).append(listing.citation)
        return self._by_origin[key]
