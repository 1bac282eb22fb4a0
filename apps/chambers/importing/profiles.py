"""Names and describes blocs from their votes alone. Nothing here guesses at an ideology."""

import colorsys
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np
from numpy.typing import NDArray

from apps.chambers.importing.blocs import Labels, Votes
from apps.chambers.importing.record import NAY, YEA, Person, RollCall
from apps.chambers.names import TAG
from apps.chambers.snapshot import as_recalled
from apps.text.shortening import shortened

LONGEST_POSITIONS = 2_000  # characters, as a party's field holds
LONGEST_POSITION = 330
FEWEST_WORDS = 7
USUAL_HUES = {"democrat": 0.58, "democratic": 0.58, "republican": 0.02}
HUES = (0.3, 0.77, 0.11, 0.49, 0.92, 0.66, 0.2, 0.58, 0.02)
Members = NDArray[np.bool_]


@dataclass
class Bloc:
    """A voting bloc, ready to be stored as one of a chamber's parties."""

    name: str
    party: str
    members: list[Person]
    colour: str
    outlook: str
    positions: str
    tallies: list[tuple[int, int]]  # on the roll calls that can be looked up


class Profiler:
    """Describes the blocs of one chamber."""

    def __init__(
        self,
        people: Sequence[Person],
        votes: Votes,
        parties: Labels,
        party_names: Sequence[str],
        on_record: dict[int, RollCall],
    ) -> None:
        """`on_record` has the roll calls that speakers may be told of, by their column in `votes`."""
        self._people = people
        self._votes = votes
        self._parties = parties
        self._party_names = party_names
        self._on_record = on_record

    def blocs(self, labels: Labels) -> list[Bloc]:
        """From left to right: a party's blocs together, and those that vote alike side by side."""
        place = self._places()
        found = []
        for number, party in enumerate(
            sorted(set(self._parties), key=lambda p: place[self._parties == p].mean())
        ):
            whole = self._parties == party
            blocs = [labels == each for each in sorted(set(labels[whole]))]
            blocs.sort(key=lambda own: place[own].mean())
            name = self._party_names[party]
            hue = USUAL_HUES.get(name.casefold(), HUES[number % len(HUES)])
            for shade, (own, title) in enumerate(zip(blocs, self._names(name, whole, blocs), strict=True)):
                members = [person for person, inside in zip(self._people, own, strict=True) if inside]
                outlook = self._outlook(name, whole, own)
                tallies = [self._tally(own, column) for column in self._on_record]
                positions = self._positions(whole, own)
                found.append(Bloc(title, name, members, _colour(hue, shade), outlook, positions, tallies))
        return found

    def _places(self) -> NDArray[np.float64]:
        """Each member on the line that best separates the votes. The first party by name is on its left."""
        cast = self._votes != 0
        centred = cast * (self._votes - self._votes.sum(0, dtype=int) / np.maximum(cast.sum(0), 1))
        main_axis = np.linalg.eigh(centred @ centred.T)[1][:, -1]
        turnout = np.maximum(cast.mean(1), 0.01)  # without which a newcomer would seem to be in the middle
        line: NDArray[np.float64] = main_axis / turnout
        if line[self._parties == 0].mean() > 0:
            line *= -1
        return line

    def _side(self, members: Members) -> NDArray[np.int_]:
        """Their majority on each roll call."""
        return np.asarray(np.sign(self._votes[members].sum(0, dtype=int)))

    def _rival(self, whole: Members) -> int | None:
        """The largest other party."""
        others = Counter(self._parties[~whole].tolist())
        return max(sorted(others), key=others.__getitem__) if others else None

    def _share_with(self, own: Members, side: NDArray[np.int_]) -> float:
        """Of the votes that they cast where `side` has one, the share on that side."""
        products = self._votes[own] * side
        return float((products > 0).sum() / max(np.count_nonzero(products), 1))

    def _names(self, party: str, whole: Members, blocs: list[Members]) -> list[str]:
        if len(blocs) == 1:
            return [party]
        line = self._side(whole)
        rival = self._rival(whole)
        across = -line if rival is None else self._side(self._parties == rival)
        loyalty = [self._share_with(own, line) for own in blocs]
        words = {}
        for rank, place in enumerate(sorted(range(len(blocs)), key=lambda each: -loyalty[each])):
            breaks = self._votes[blocs[place]] * line < 0
            crosses = rival is not None and 2 * (breaks & (across == -line)).sum() > breaks.sum()
            words[place] = "mainstream" if rank == 0 else "crossovers" if crosses else "dissenters"
        names = []
        for place in range(len(blocs)):
            alike = [each for each in words if words[each] == words[place]]
            # A letter, since prompts and tables put a number of seats after the name.
            letter = f" {ascii_uppercase[alike.index(place)]}" if len(alike) > 1 else ""
            names.append(f"{shortened(party, 27)} {words[place]}{letter}")
        return names

    def _outlook(self, party: str, whole: Members, own: Members) -> str:
        line = self._side(whole)
        loyal = f"{self._share_with(own, line):.0%}"
        if own.sum() == whole.sum():
            said = [f"You are the {party} members. {loyal} of your votes were with your own majority."]
        else:
            said = [
                f"You are a bloc of {party} members. {loyal} of your votes were with your party's majority."
            ]
        if (rival := self._rival(whole)) is not None:
            across = self._side(self._parties == rival)
            if (opposed := across * (across == -line)).any():
                share = self._share_with(own, opposed)
                other = self._party_names[rival]
                said.append(f"Where that and the {other} majority differed, {share:.0%} were with theirs.")
        return " ".join([*said, "Judge by your record."])

    def _tally(self, own: Members, column: int) -> tuple[int, int]:
        casts = self._votes[own, column]
        return int((casts == YEA).sum()), int((casts == NAY).sum())

    def _positions(self, whole: Members, own: Members) -> str:
        """The votes that most set it apart: by turns from the rest of its party and from the others."""
        rankings = [self._most_unlike(own, others) for others in (whole & ~own, ~whole) if others.any()]
        lines: dict[str, str] = {}
        for column in (each for row in zip(*rankings, strict=True) for each in row):
            yeas, nays = self._tally(own, column)
            subject = self._on_record[column].subject
            line = as_recalled(yeas, nays, subject)
            room = LONGEST_POSITIONS - sum(len(each) + 1 for each in lines.values())
            if yeas != nays and len(line) <= min(room, LONGEST_POSITION):
                lines.setdefault(subject.partition(": ")[2] or subject, line)
        return "\n".join(lines.values())

    def _most_unlike(self, own: Members, others: Members) -> list[int]:
        gaps = np.abs(self._votes[own].mean(0) - self._votes[others].mean(0))
        return sorted(self._on_record, key=lambda n: (_says_little(self._on_record[n]), -gaps[n], -n))


def _says_little(roll_call: RollCall) -> bool:
    """As a motion to proceed does, or an amendment whose stated purpose is “To improve the bill”."""
    return roll_call.procedural or len(roll_call.subject.rpartition(": ")[2].split()) < FEWEST_WORDS


def without_names(subjects: Sequence[str], people: Sequence[Person]) -> list[str]:
    """“The Smith amendment” becomes “The [member] amendment”. A surname alone may be any word, and stays."""
    parts = [re.findall(r"[^\W\d_][\w'’-]+", TAG.sub("", each.name).partition(",")[0]) for each in people]
    surnames = "|".join(sorted({re.escape(words[-1]) for words in parts if words}))
    given = "|".join(sorted({re.escape(words[0]) for words in parts if len(words) > 1}))
    if not surnames:
        return list(subjects)
    before = "|".join(filter(None, (r"Senator|Sen\.?|Representative|Rep\.?|Mrs?\.?|Ms\.?|Councillor", given)))
    after = r"(?:['’]s)? (?i:amendment|amdt|motion|substitute|bill|of \w+ amendment)"
    named = re.compile(rf"\b(?:(?:{before}) (?:\w\. )?)+(?:{surnames})\b|\b(?:{surnames})(?={after})")
    return [named.sub("[member]", subject) for subject in subjects]


def _colour(hue: float, shade: int) -> str:
    channels = colorsys.hls_to_rgb(hue, 0.27 + 0.12 * shade, 0.62)
    return "#" + "".join(f"{round(255 * each):02x}" for each in channels)
