"""Which amendments independent runs agree on. It compares words, and asks no model."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from apps.amendments.amendment import Amendment
from apps.amendments.words import has_letters, words_of

# High, since one word can turn a clause round. Any two it joins are shown, so a reader can judge.
ALIKE = 0.8
NEGATIONS = {"no", "not", "never", "unless", "except", "without", "geen", "niet"}
Finding = Literal["recurs", "place_recurs", "sometimes", "once"]
FINDINGS: dict[Finding, str] = {
    "recurs": "The same change recurs",
    "place_recurs": "The place recurs, but not the change",
    "sometimes": "Amended in a minority of runs",
    "once": "Seen once: it may be luck",
}


class Sighting(NamedTuple):
    run: str
    number: int  # among that run's amendments, from 1
    amendment: Amendment


@dataclass
class Variant:
    sightings: list[Sighting]

    @property
    def amendment(self) -> Amendment:
        return self.sightings[0].amendment

    @property
    def runs(self) -> set[str]:
        return {each.run for each in self.sightings}

    @property
    def confirmed(self) -> int:
        return len({each.run for each in self.sightings if each.amendment.verdict == "confirmed"})


@dataclass
class Place:
    """One passage, or the gap after it."""

    of: int  # runs that finished
    variants: list[Variant] = field(default_factory=list)  # the commonest first

    @property
    def runs(self) -> set[str]:
        return {run for variant in self.variants for run in variant.runs}

    @property
    def finding(self) -> Finding:
        needed = max((self.of + 1) // 2, 2)
        if len(self.variants[0].runs) >= needed:
            return "recurs"
        return "place_recurs" if len(self.runs) >= needed else "sometimes" if len(self.runs) > 1 else "once"

    @property
    def headline(self) -> str:
        return FINDINGS[self.finding]


def places_of(runs: Mapping[str, Sequence[Amendment]]) -> list[Place]:
    """The best supported first. `runs` has every run that finished, even with no amendment."""
    places: defaultdict[tuple[str, bool], Place] = defaultdict(lambda: Place(len(runs)))
    for run, amendments in runs.items():
        for number, amendment in enumerate(amendments, 1):
            variants = places[amendment.passage, amendment.adds_passage].variants
            same = next((each for each in variants if _alike(each.amendment, amendment)), None)
            if same is None:
                variants.append(same := Variant([]))
            same.sightings.append(Sighting(run, number, amendment))
    for place in places.values():
        place.variants.sort(key=lambda each: (-len(each.runs), -each.confirmed))
    order = list(FINDINGS)
    return sorted(places.values(), key=lambda each: (order.index(each.finding), -len(each.runs)))


def _alike(one: Amendment, other: Amendment) -> bool:
    """In the same spot, with the same figures and negations, and nearly the same words out and in."""
    if one.edits[0].start > other.edits[-1].end or other.edits[0].start > one.edits[-1].end:
        return False
    pairs = [(_changed(one, kind), _changed(other, kind)) for kind in ("struck", "inserted")]
    return all(_figures(a) == _figures(b) and SequenceMatcher(None, a, b).ratio() >= ALIKE for a, b in pairs)


def _changed(amendment: Amendment, kind: str) -> list[str]:
    words = (word.plain for piece in amendment.redline if piece.kind == kind for word in words_of(piece.text))
    return [word.casefold() for word in words if has_letters(word)]


def _figures(words: Sequence[str]) -> list[str]:
    return [word for word in words if word in NEGATIONS or any(letter.isdigit() for letter in word)]
