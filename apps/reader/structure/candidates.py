"""Gathers the ways in which a print might be divided: each family of numbers, within each possible bound."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from apps.reader.layout import Paragraph
from apps.reader.patterns import CONTAINER, NOUNS
from apps.reader.phrases import leads_into_law
from apps.reader.structure.contents import find_contents
from apps.reader.structure.landmarks import OPENS_LAW, Landmark, find_landmarks
from apps.reader.structure.openings import NumberingFamily, SectionOpening, find_openings, follows, is_first
from apps.reader.structure.sequence import acts, best_chain

_MOST_WEIGHED = 100
_LATER_PART = re.compile(r"\((?![a1]\))\w{1,3}\)")


class Survey:
    """A print's paragraphs, and all that is known of them before any reading is chosen."""

    def __init__(self, paragraphs: list[Paragraph], bookmarks: tuple[str, ...]) -> None:
        self.paragraphs = paragraphs
        self.bookmarks = bookmarks
        found = find_openings(paragraphs)
        self.listed = {index for table in find_contents(paragraphs, found) for index in table}
        self.entries = [opening for opening in found if opening.index in self.listed]
        self.openings = [opening for opening in found if opening.index not in self.listed]
        self.opening_at = {opening.index: opening for opening in self.openings}
        self.landmarks = find_landmarks(paragraphs, self.listed)
        self.formulas = [at for at, kind in self.landmarks if kind == "formula"]
        self.containers = [i for i, p in enumerate(paragraphs) if not p.quoted and CONTAINER.match(p.text)]
        self.vouched = {(before.number, after.number) for before, after in pairwise(self.entries)}

    @cached_property
    def _lengths(self) -> list[int]:
        own = (0 if index in self.listed else len(p.text) for index, p in enumerate(self.paragraphs))
        return [0, *accumulate(own)]

    def length(self, start: int, end: int) -> int:
        """In characters, of the paragraphs between two indices. The contents do not count."""
        return self._lengths[end] - self._lengths[start]

    def is_divided(self, before: SectionOpening, after: SectionOpening) -> bool:
        """Whether a new part, title or chapter starts between two sections."""
        return bisect_right(self.containers, before.index) < bisect_left(self.containers, after.index)

    def goes_on(self, before: SectionOpening, after: SectionOpening) -> bool:
        """Whether `after` has the next number, or the first of a new division."""
        return follows(before, after) or (is_first(after) and self.is_divided(before, after))

    def landmark_before(self, index: int) -> Landmark | None:
        position = bisect_right(self.landmarks, index, key=lambda landmark: landmark.at)
        return self.landmarks[position - 1] if position else None


@dataclass(frozen=True, eq=False)
class Candidate:
    """One way to divide the print into sections."""

    chain: list[SectionOpening]
    members: list[SectionOpening]  # all the numbers of its family within its bounds
    end: int  # the index of the first paragraph past its last section

    @property
    def family(self) -> NumberingFamily:
        return self.chain[0].family

    @property
    def start(self) -> int:
        return self.chain[0].index

    @cached_property
    def indices(self) -> list[int]:
        return [opening.index for opening in self.chain]


def gather(survey: Survey) -> list[Candidate]:
    candidates = {}
    for members in _families(survey):
        for own, chain in _chains(survey, members):
            candidate = Candidate(chain, own, _end_of(survey, chain))
            candidates[tuple(candidate.indices)] = candidate
    credible = [each for each in candidates.values() if _is_credible(survey, each)]
    for mixed in _in_either_case(survey):
        taken = set(mixed.indices)
        parts = [each for each in credible if taken & set(each.indices)]
        # A run of its own that only lends a few numbers to it is the law that the bill inserts.
        if all(taken >= set(each.indices) for each in parts if is_first(each.chain[0])):
            credible = [each for each in credible if not taken >= set(each.indices)] + [mixed]
    # They are weighed in pairs, and a volume of many laws can have thousands.
    credible.sort(key=lambda each: (not follows_formula(survey, each.chain[0]), -len(each.chain)))
    return credible[:_MOST_WEIGHED]


def _in_either_case(survey: Survey) -> Iterator[Candidate]:
    """Some drafters print "SECTION 4" and then "Section 5". That counts if the numbers never falter."""
    for noun in NOUNS:
        members = [each for each in survey.openings if each.family.noun == noun]
        if len({each.family for each in members}) > 1:
            chain = best_chain(members, survey.paragraphs, survey.containers, survey.vouched)
            unbroken = is_first(chain[0]) and all(survey.goes_on(a, b) for a, b in pairwise(chain))
            switches = [(a, b) for a, b in pairwise(chain) if a.family != b.family]
            if unbroken and switches and not any(_is_inserted(survey, a, b) for a, b in switches):
                yield Candidate(chain, members, _end_of(survey, chain))


def _is_inserted(survey: Survey, before: SectionOpening, after: SectionOpening) -> bool:
    """Whether `after` is law that `before` sets out, as against the bill's own next step."""
    sets_out = any(leads_into_law(each.text) for each in survey.paragraphs[before.index : after.index])
    paragraph = survey.paragraphs[after.index]
    return sets_out and not (acts(paragraph) or "this Act" in paragraph.text[:80])


def _families(survey: Survey) -> list[list[SectionOpening]]:
    families: defaultdict[NumberingFamily, list[SectionOpening]] = defaultdict(list)
    for opening in survey.openings:
        own = families[opening.family]
        # "SECTION 1.(b)" is the next part of section 1.
        repeats = own and own[-1].number == opening.number
        if not (repeats and _LATER_PART.match(survey.paragraphs[opening.index].text, opening.end)):
            own.append(opening)
    return [part for members in families.values() for part in _apart_from_code(members) if part]


def _apart_from_code(members: list[SectionOpening]) -> tuple[list[SectionOpening], list[SectionOpening]]:
    """Parts the bill's "Section 1" from the "Sec. 3129.01" that it puts into a code."""
    highest = max((member.value[0] for member in members if member.number.isdecimal()), default=0)
    own, code = [], []
    for member in members:
        foreign = member.spelling != members[0].spelling and member.value[0] > highest > 0
        if foreign and re.search(r"[.-]\d", member.number):
            code.append(member)
        else:
            own.append(member)
    return own, code


def _chains(
    survey: Survey, members: list[SectionOpening]
) -> Iterator[tuple[list[SectionOpening], list[SectionOpening]]]:
    """Each stretch of a family between landmarks, with its chain."""

    def chain_of(stretch: list[SectionOpening]) -> list[SectionOpening]:
        return best_chain(stretch, survey.paragraphs, survey.containers, survey.vouched)

    whole = chain_of(members)
    cuts = _cuts(survey, members, whole)
    for start, end in pairwise([0, *cuts, len(members)]):
        stretch = members[start:end]
        chain = chain_of(stretch) if cuts else whole
        yield stretch, chain
        # Numbers that start afresh with no word of why may be a second text, such as notes on the first.
        fresh = [b.index for a, b in pairwise(chain) if _restarts(a, b)]
        if len(fresh) == 1 and not any(survey.goes_on(a, b) for a, b in pairwise(chain) if b.index in fresh):
            for piece in (
                [m for m in stretch if m.index < fresh[0]],
                [m for m in stretch if m.index >= fresh[0]],
            ):
                yield piece, chain_of(piece)


def _restarts(before: SectionOpening, after: SectionOpening) -> bool:
    return is_first(after) and after.value <= before.value


def _cuts(survey: Survey, members: list[SectionOpening], whole: list[SectionOpening]) -> list[int]:
    """Positions among `members`. A landmark parts them, unless the numbers carry straight on past it."""
    cuts = set()
    for landmark in survey.landmarks:
        position = bisect_left(members, landmark.at, key=lambda member: member.index)
        if not 0 < position < len(members):
            continue
        step = bisect_left(whole, landmark.at, key=lambda member: member.index)
        carries_on = 0 < step < len(whole) and follows(whole[step - 1], whole[step])
        starts_afresh = _restarts(members[position - 1], members[position])
        if starts_afresh or not (carries_on or landmark.kind in OPENS_LAW):
            cuts.add(position)
    return sorted(cuts)


def _end_of(survey: Survey, chain: list[SectionOpening]) -> int:
    later = (each.at for each in survey.landmarks if each.at > chain[-1].index and each.kind not in OPENS_LAW)
    return next(later, len(survey.paragraphs))


def follows_formula(survey: Survey, first: SectionOpening) -> bool:
    """Whether no more than a few headings stand between the enacting words and this section."""
    position = bisect_right(survey.formulas, first.index)
    return (
        position > 0 and survey.length(min(survey.formulas[position - 1] + 1, first.index), first.index) < 400
    )


def _is_credible(survey: Survey, candidate: Candidate) -> bool:
    chain = candidate.chain
    if all(survey.paragraphs[opening.index].quoted for opening in chain):
        return False
    steps = sum(follows(a, b) for a, b in pairwise(chain))
    leads = candidate.start == 0 or follows_formula(survey, chain[0])
    if candidate.family.noun:
        return steps > 0 or is_first(chain[0]) or leads
    if len(chain) == 1:
        return leads and chain[0].number == "1" and candidate.family.form != ""
    return steps >= (len(chain) - 1) / 2 and (is_first(chain[0]) or steps > 2 or leads)
