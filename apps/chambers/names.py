"""Finds a legislator by name, in the ways that clerks write one: “Scott (R-FL)”, “Sen. Rick Scott”."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

TITLES = {"sen", "senator", "rep", "representative", "mr", "mrs", "ms", "miss", "dr", "hon", "councillor"}
SUFFIXES = {"jr", "sr", "ii", "iii", "iv", "mp", "td"}
TAG = re.compile(r"[(\[]([^()\[\]]*)[)\]]\s*$")  # a party or a district after the name
CODED = re.compile(r"\b[A-Z]{2}\b|\d")  # a district such as FL, CA-12 or Ward 3


class AmbiguousNameError(ValueError):
    """A name fits more than one legislator."""


class Named(NamedTuple):
    """A legislator as a list has them."""

    name: str
    district: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.district})" if self.district else self.name


def name_words(name: str) -> list[str]:
    """Without accents, titles or suffixes, and with the surname last."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    surname, _, given = re.sub(r"['’]", "", bare).partition(",")
    words = re.findall(r"[^\W_]+", f"{given} {surname}")
    return [word for word in words if word not in TITLES | SUFFIXES] or words


class NameIndex:
    """A list of legislators, in which a name is matched to one or to none, and never guessed."""

    def __init__(self, people: Sequence[Named]) -> None:
        self._people = people
        self._words = [name_words(TAG.sub("", each.name)) for each in people]
        self._as_written: dict[Named, int] = {_folded(each): place for place, each in enumerate(people)}

    def find(self, name: str, district: str = "") -> int | None:
        """Its place in the list. Raises AmbiguousNameError if several fit."""
        if (written := _folded(Named(name, district))) in self._as_written:
            return self._as_written[written]
        if not district and (tag := TAG.search(name)) and CODED.search(tag[1]):
            district = tag[1]
        fitting = [place for place in self.fitting(name) if self._may_be_from(place, district)]
        if len(fitting) > 1:
            choices = " or ".join(str(self._people[place]) for place in fitting[:4])
            raise AmbiguousNameError(f"“{name[:60]}” could be {choices}. Give the name in full")
        return fitting[0] if fitting else None

    def fitting(self, name: str) -> list[int]:
        """The places of all whom the name could mean."""
        words = name_words(TAG.sub("", name))
        return [place for place, own in enumerate(self._words) if words and _fits(words, own)]

    def with_surname_of(self, name: str) -> list[int]:
        """For a name that fits nobody, as “Chuck Schumer” does not fit “Charles E. Schumer”."""
        return self.fitting(" ".join(name_words(TAG.sub("", name))[-1:]))

    def is_from(self, place: int, district: str) -> bool:
        """“CA” fits “CA-12”, and “R-FL” fits “FL”."""
        own, given = _district_parts(self._people[place].district), _district_parts(district)
        return bool(own and given) and (own <= given or given <= own)

    def _may_be_from(self, place: int, district: str) -> bool:
        """Whether “Florida” is “FL” is not known here, so a name and a code never rule each other out."""
        own = self._people[place].district
        comparable = own and district and bool(CODED.search(own)) == bool(CODED.search(district))
        return not comparable or self.is_from(place, district)


def _folded(person: Named) -> Named:
    return Named(" ".join(person.name.casefold().split()), person.district.casefold())


def _district_parts(district: str) -> set[str]:
    return {part.lstrip("0") for part in re.findall(r"[^\W\d_]{2,}|\d+", district.casefold())}


def _fits(given: list[str], own: list[str]) -> bool:
    """The surname is the same, and each other word is one of theirs or its start, as “Dan” is of “Daniel”."""
    if not own or given[-1] != own[-1]:
        return False
    return all(any(word.startswith(each) for word in own[:-1]) for each in given[:-1])
