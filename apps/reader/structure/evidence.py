"""Weighs the candidate readings of a print against each other.

Each kind of evidence gives a share from 0 to 1, which `WEIGHTS` turns into points for or against. No one
kind decides, so a print that breaks one convention is still read by the others.
"""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from apps.reader.phrases import COMMENCES, leads_into_law
from apps.reader.structure.candidates import Candidate, Survey, follows_formula
from apps.reader.structure.headings import is_heading, is_set_as_heading
from apps.reader.structure.landmarks import OPENS_LAW
from apps.reader.structure.openings import is_first
from apps.reader.structure.sequence import set_differently

_SELF_REFERENCE = re.compile(r"(?:ection|rticle|lause) (\d+)[\w()]* of this (?:[Aa]ct|[Oo]rdinance|[Bb]ill)")
_BOOKMARKED = re.compile(r"(?:[^\W\d]+\.? ?|§ ?)?(\d+[A-Za-z]?)\b")


class Scales:
    """The evidence for and against each candidate reading of one print."""

    def __init__(self, survey: Survey, candidates: list[Candidate]) -> None:
        self.survey = survey
        self.paragraphs = survey.paragraphs
        self.candidates = candidates

    def is_named(self, candidate: Candidate) -> float:
        """A word before the number, or at least heavy type, sets a section apart from a list's item."""
        if candidate.family.noun or candidate.family.form == "code":
            return 1
        if candidate.family.form == "bold":
            return 0.6
        # Any list may start under a heading, so only the headings over its later numbers tell.
        above = [self._is_headed(at - 1) for at in candidate.indices[1:]]
        return 0.6 * max(_share(map(self._is_headed, candidate.indices)), _share(above))

    def is_in_sequence(self, candidate: Candidate) -> float:
        steps = list(pairwise(candidate.chain))
        good = sum(self.survey.goes_on(a, b) for a, b in steps)
        return (good + is_first(candidate.chain[0])) / (len(steps) + 1)

    def starts_at_one(self, candidate: Candidate) -> float:
        return is_first(candidate.chain[0])

    def is_long(self, candidate: Candidate) -> float:
        return min(math.log(len(candidate.chain), 40), 1)

    def is_set_alike(self, candidate: Candidate) -> float:
        """In indent, and in being centred or not."""
        steps = pairwise(self.paragraphs[index] for index in candidate.indices)
        return 1 - _share(set_differently(a, b) for a, b in steps)

    def is_enacted(self, candidate: Candidate) -> float:
        if not follows_formula(self.survey, candidate.chain[0]):
            return 0
        # The first list in a section stands close to the formula too.
        return not any(
            other.start < candidate.start <= other.start + 6
            and follows_formula(self.survey, other.chain[0])
            and self.only_divides(other) < 0.7
            for other in self.candidates
        )

    def ends_as_laws_do(self, candidate: Candidate) -> float:
        last = candidate.indices[-1]
        return any(
            COMMENCES.search(p.text[:300]) for p in self.paragraphs[last : min(last + 3, candidate.end)]
        )

    def matches_contents(self, candidate: Candidate) -> float:
        return _overlap({entry.number for entry in self.survey.entries}, candidate)

    def matches_bookmarks(self, candidate: Candidate) -> float:
        return _overlap(self._bookmarked, candidate)

    def is_referred_to(self, candidate: Candidate) -> float:
        """By words such as "section 4 of this Act"."""
        numbers = {opening.number for opening in candidate.chain}
        return _share(number in numbers for number in self._referred_to)

    def leaves_text_outside(self, candidate: Candidate) -> float:
        inside = sum(
            self.survey.length(max(start, candidate.start), min(end, candidate.end))
            for start, end in self._maybe_law
            if start < candidate.end and end > candidate.start
        )
        whole = sum(self.survey.length(start, end) for start, end in self._maybe_law)
        return 1 - inside / whole if whole else 0

    def starts_again_and_again(self, candidate: Candidate) -> float:
        """Lists do, in one section after another."""
        if candidate.family.noun:
            return 0
        own = [member for member in candidate.members if not self.paragraphs[member.index].quoted]
        return max(1 - len(candidate.chain) / len(own), 0) if own else 0

    def stands_in_another(self, candidate: Candidate) -> float:
        """As lists and quoted law stand inside the sections of a rival."""
        return max((self._held_by(other, candidate) for other in self.candidates), default=0)

    def only_divides(self, candidate: Candidate) -> float:
        """The share that have no words of their own, but head sections that are numbered in another way."""
        return self._dividing[candidate]

    def is_quoted(self, candidate: Candidate) -> float:
        led_into = candidate.start > 0 and leads_into_law(self.paragraphs[candidate.start - 1].text)
        return max(_share(self.paragraphs[index].quoted for index in candidate.indices), 0.5 * led_into)

    def is_in_a_table(self, candidate: Candidate) -> float:
        return _share(self.paragraphs[index].is_row for index in candidate.indices)

    def is_back_matter(self, candidate: Candidate) -> float:
        """It stands under the heading of a memorandum or a schedule."""
        landmark = self.survey.landmark_before(candidate.start)
        return landmark is not None and landmark.kind not in OPENS_LAW

    def comes_before_the_formula(self, candidate: Candidate) -> float:
        formulas = self.survey.formulas
        return bool(formulas) and candidate.indices[-1] < formulas[0]

    def _is_headed(self, index: int) -> bool:
        paragraph = self.paragraphs[index]
        return is_heading(paragraph) and is_set_as_heading(paragraph)

    def _held_by(self, outer: Candidate, inner: Candidate) -> float:
        if outer.family == inner.family or not outer.start < inner.start < outer.end:
            return 0
        if self.only_divides(outer) >= 0.7 or not is_first(outer.chain[0]):
            return 0
        ended = outer.indices[-1] < inner.start or self.is_back_matter(outer)
        if self.is_named(outer) < self.is_named(inner) and ended:
            return 0  # a list or a memorandum that came before these sections
        # The more of the rival's sections that these run on through, the less they are inside any.
        crossed = bisect_right(outer.indices, inner.indices[-1]) - bisect_right(outer.indices, inner.start)
        around = outer.indices[-1] > inner.indices[-1] or self.is_named(outer) > self.is_named(inner)
        return (1 if around else 0.5) * (1 if crossed < 2 else 0.5)

    @cached_property
    def _dividing(self) -> dict[Candidate, float]:
        return {each: _share(self._heads_sections(each, i) for i in each.indices) for each in self.candidates}

    def _heads_sections(self, candidate: Candidate, index: int) -> bool:
        if not is_heading(self.paragraphs[index]):
            return False
        for later in range(index + 1, min(index + 6, len(self.paragraphs))):
            paragraph = self.paragraphs[later]
            opening = self.survey.opening_at.get(later)
            if opening and (opening.family.noun or opening.family.form == "code"):
                return opening.family != candidate.family and not paragraph.quoted
            if not is_heading(paragraph):
                return False
        return False

    @cached_property
    def _maybe_law(self) -> list[tuple[int, int]]:
        """The stretches of paragraphs that no heading gives to a memorandum or a schedule."""
        marks = [(0, "title"), *self.survey.landmarks, (len(self.paragraphs), "")]
        return [(start, end) for (start, kind), (end, _) in pairwise(marks) if kind in OPENS_LAW]

    @cached_property
    def _bookmarked(self) -> set[str]:
        return {found[1] for title in self.survey.bookmarks if (found := _BOOKMARKED.match(title))}

    @cached_property
    def _referred_to(self) -> list[str]:
        own = (p.text for p in self.paragraphs if not p.quoted and " of this " in p.text)
        return [number for text in own for number in _SELF_REFERENCE.findall(text)]


WEIGHTS: dict[Callable[[Scales, Candidate], float], float] = {
    Scales.is_named: 5,
    Scales.is_in_sequence: 3,
    Scales.starts_at_one: 1.5,
    Scales.is_long: 2,
    Scales.is_set_alike: 0.5,
    Scales.is_enacted: 4,
    Scales.ends_as_laws_do: 2,
    Scales.matches_contents: 4,
    Scales.matches_bookmarks: 2,
    Scales.is_referred_to: 1,
    Scales.leaves_text_outside: -5,
    Scales.starts_again_and_again: -2,
    Scales.stands_in_another: -4,
    Scales.only_divides: -9,
    Scales.is_quoted: -4,
    Scales.is_in_a_table: -3,
    Scales.is_back_matter: -4,
    Scales.comes_before_the_formula: -5,
}


class Weighed(NamedTuple):
    """A candidate reading and its points. One with no candidate goes by the print's headings."""

    points: float
    candidate: Candidate | None


def weigh(survey: Survey, candidates: list[Candidate]) -> list[Weighed]:
    """The likeliest first."""
    scales = Scales(survey, candidates)
    weighed = [
        Weighed(sum(weight * evidence(scales, each) for evidence, weight in WEIGHTS.items()), each)
        for each in candidates
    ]
    weighed.append(Weighed(_points_for_headings(survey), None))
    return sorted(weighed, key=lambda each: -each.points)


def _points_for_headings(survey: Survey) -> float:
    """A paper that enacts nothing goes by its headings, whatever numbered lists stand under them."""
    if survey.formulas:
        return -3
    headings = sum(
        is_heading(paragraph) and is_set_as_heading(paragraph) and not is_heading(after)
        for index, (paragraph, after) in enumerate(pairwise(survey.paragraphs))
        if index not in survey.opening_at and index + 1 not in survey.opening_at
    )
    return 3 if headings else -1


def _share(truths: Iterable[bool]) -> float:
    counts = Counter(truths)
    return counts[True] / counts.total() if counts else 0


def _overlap(numbers: set[str], candidate: Candidate) -> float:
    own = {opening.number for opening in candidate.chain}
    return len(own & numbers) / len(own | numbers)
