"""Which amendments independent runs agree on. It compares words, and asks no model."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from apps.amendments.amendment import Amendment
from apps.amendments.words import has_letters, words_of

# The only words that two wordings may differ in, since almost any other can turn a clause round.
FILLER = {"a", "an", "the", "any", "each", "every", "such", "that", "de", "het", "een", "elke", "iedere"}
Finding = Literal["recurs", "place_recurs", "sometimes", "once", "harmful"]
FINDINGS: dict[Finding, str] = {
    "recurs": "The same change recurs",
    "place_recurs": "The place recurs, but not the change",
    "sometimes": "Amended in a minority of runs",
    "once": "From one panel only: it may be luck",
    "harmful": "Found harmful wherever it won",
}


class FinishedRun(NamedTuple):
    """The amendments of one finished run, and which personas it drew."""

    draw: object  # runs that drew the same personas are not independent
    amendments: Sequence[Amendment]


class Occurrence(NamedTuple):
    """An amendment as one run made it."""

    run: str
    draw: object
    number: int  # among that run's amendments, from 1
    amendment: Amendment


@dataclass
class Variant:
    """One change to a place, with each run that made it in much the same words."""

    sightings: list[Occurrence]

    @property
    def amendment(self) -> Amendment:
        return self.sightings[0].amendment

    @property
    def runs(self) -> set[str]:
        return {each.run for each in self.sightings}

    @property
    def support(self) -> list[Occurrence]:
        """A run whose fresh panel found the change harmful does not speak for it."""
        return [each for each in self.sightings if each.amendment.verdict != "harmful"]

    @property
    def confirmed(self) -> int:
        return len({each.run for each in self.sightings if each.amendment.verdict == "confirmed"})


@dataclass
class AmendedPlace:
    """A passage, or the gap after it, with the changes that runs made there."""

    of: int  # runs that finished
    variants: list[Variant] = field(default_factory=list)  # the best supported first

    @property
    def runs(self) -> set[str]:
        return {run for variant in self.variants for run in variant.runs}

    @property
    def finding(self) -> Finding:
        everywhere = [each for variant in self.variants for each in variant.support]
        if not everywhere:
            return "harmful"
        if any(self._recur(variant.support) for variant in self.variants):
            return "recurs"
        if self._recur(everywhere):
            return "place_recurs"
        return "sometimes" if _draws(everywhere) > 1 else "once"

    def _recur(self, sightings: Sequence[Occurrence]) -> bool:
        return 2 * len({each.run for each in sightings}) >= self.of and _draws(sightings) > 1

    @property
    def headline(self) -> str:
        return FINDINGS[self.finding]


def places_of(runs: Mapping[str, FinishedRun]) -> list[AmendedPlace]:
    """The best supported first. `runs` has every run that finished, even with no amendment."""
    places: defaultdict[tuple[str, bool], AmendedPlace] = defaultdict(lambda: AmendedPlace(len(runs)))
    for run, (draw, amendments) in runs.items():
        for number, amendment in enumerate(amendments, 1):
            variants = places[amendment.alteration.passage, bool(amendment.alteration.text)].variants
            same = next((each for each in variants if _alike(each.amendment, amendment)), None)
            if same is None:
                same = Variant([])
                variants.append(same)
            same.sightings.append(Occurrence(run, draw, number, amendment))
    for place in places.values():
        place.variants.sort(key=lambda each: (-len({seen.run for seen in each.support}), -each.confirmed))
    order = list(FINDINGS)
    return sorted(places.values(), key=lambda each: (order.index(each.finding), -len(each.runs)))


def _draws(sightings: Sequence[Occurrence]) -> int:
    return len({each.draw for each in sightings})


def _alike(one: Amendment, other: Amendment) -> bool:
    """In the same spot, and with the same words out and in, whatever their case and punctuation."""
    these, those = one.alteration.edits, other.alteration.edits
    if these and those and (these[0].start > those[-1].end or those[0].start > these[-1].end):
        return False
    return all(_changed(one, kind) == _changed(other, kind) for kind in ("struck", "inserted"))


def _changed(amendment: Amendment, kind: str) -> list[str]:
    pieces = (piece.text for piece in amendment.redline if piece.kind == kind)
    words = [word.plain.casefold() for text in pieces for word in words_of(text) if has_letters(word.plain)]
    return [word for word in words if word not in FILLER] or words
