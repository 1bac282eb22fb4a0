"""Picks the best chain, or rising run, out of numbers that are printed in one way."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import islice, pairwise

from apps.reader.layout import Paragraph
from apps.reader.phrases import AMENDS, COMMENCES
from apps.reader.structure.headings import is_heading
from apps.reader.structure.inserted_law import find_inserted
from apps.reader.structure.openings import SectionOpening, follows, is_first

_SOLE = re.compile("[uú]ni", re.I)
_DECIMAL = re.compile(r"\.\d")
_REACH = 60  # how many false openings may lie between two sections that are not consecutive


def _without_subsections(members: list[SectionOpening], paragraphs: list[Paragraph]) -> list[SectionOpening]:
    """Where most whole numbers are followed by decimals, those are their parts and not later insertions."""
    whole = {member.value[0] for member in members if not _DECIMAL.search(member.number)}
    divided = {member.value[0] for member in members if _DECIMAL.search(member.number)}
    if whole and len(whole & divided) >= 0.5 * len(whole):
        return [member for member in members if not _DECIMAL.search(member.number)]
    # So are those of a section that has only a heading before its first decimal.
    made_of = {a.value for a, b in pairwise(members) if b.index == a.index + 1 and b.value == (*a.value, 1)}
    made_of &= {member.value for member in members if is_heading(paragraphs[member.index])}
    return [each for each in members if not (_DECIMAL.search(each.number) and each.value[:1] in made_of)]


def _step_score(before: SectionOpening, after: SectionOpening, divided: bool) -> float:
    """The score for `after` being the next section. `divided` is whether a new division comes between."""
    if follows(before, after):
        return 1
    named = bool(after.family.noun)
    if after.value > before.value or (after.value == before.value and after.number > before.number):
        near = after.value[0] - before.value[0] <= 3 or (named and after.value[0] - before.value[0] == 5)
        if near or (named and after.value[0] % 10 < 2):
            return 0.4
        return -0.3 if named or (divided and after.family.form == "bold") else -1.5
    if divided and named and is_first(after):
        return 0.3
    if after.value == before.value:
        return -0.2 if named else -2
    if named:
        return -1.5
    return -8 if divided else -1000


def best_chain(
    members: list[SectionOpening],
    paragraphs: list[Paragraph],
    containers: list[int],
    vouched: set[tuple[str, str]],
) -> list[SectionOpening]:
    """`containers` are the paragraphs that open divisions. `vouched` are steps that the contents list."""
    # A sole article that enacts a whole law stands outside the run of that law's articles.
    members = [member for member in members if not _SOLE.match(member.number)] or members
    members = _without_subsections(members, paragraphs)
    scores: list[float] = []
    links: list[int] = []  # each member's best predecessor, or -1
    parts = [bisect_left(containers, member.index) for member in members]
    best_by_number: dict[int, int] = {}
    contested = {number for number, count in Counter(each.number for each in members).items() if count > 1}
    inserted = find_inserted(members, paragraphs)
    for position, member in enumerate(members):
        paragraph = paragraphs[member.index]
        worth = -1.2 if paragraph.quoted or position in inserted else 0.5
        if paragraph.is_row and not member.family.noun:
            worth -= 1.6
        if member.number in contested and acts(paragraph):
            worth += 0.1  # enough to settle a tie with a list's item
        score = 1.0 if is_first(member) else -0.4
        link = -1
        distant = [best_by_number[n] for n in (member.value[0] - 1, member.value[0]) if n in best_by_number]
        for earlier in (*distant, *range(position - 1, max(position - _REACH, 0) - 1, -1)):
            if scores[earlier] + 1 <= score:
                continue
            before = members[earlier]
            step = _step_score(before, member, parts[earlier] < parts[position])
            if step < 1 and (before.number, member.number) in vouched:
                step = 0.9
            elif step < 1 and before.spelling != member.spelling:
                step -= 1  # "Section 10" of the bill, and "Sec. 12" of the law it amends
            # Of two equal claims to a number, the one set like its neighbour is the document's own.
            linked = scores[earlier] + step
            if set_differently(paragraphs[before.index], paragraph):
                linked -= 0.2
            if earlier != position - 1 and follows(members[position - 1], member):
                linked -= 0.3  # it goes on with a list that lies between
            if linked > score:
                score = linked
                link = earlier
        scores.append(score + worth)
        links.append(link)
        best = best_by_number.get(member.value[0])
        if best is None or scores[position] > scores[best]:
            best_by_number[member.value[0]] = position
    chain = []
    position = max(range(len(members)), key=scores.__getitem__)
    while position >= 0:
        chain.append(members[position])
        position = links[position]
    return _without_detours(chain[::-1], paragraphs)


def _without_detours(chain: list[SectionOpening], paragraphs: list[Paragraph]) -> list[SectionOpening]:
    """Numbers that leave the sequence after a colon, and then come back to it, are those of inserted law."""
    returns = [at for at in range(1, len(chain)) if not follows(chain[at - 1], chain[at])]
    by_number = defaultdict(list)
    for at in returns:
        by_number[chain[at].value[0]].append(at)
    inserted: set[int] = set()
    for at in returns:
        own = chain[at - 1]
        near = (*by_number[own.value[0]], *by_number[own.value[0] + 1])
        back = min((later for later in near if later > at and follows(own, chain[later])), default=None)
        above = (each for each in reversed(paragraphs[own.index : chain[at].index]) if not is_heading(each))
        led_into = any(each.text.endswith(":") for each in islice(above, 1))
        if back and led_into and at - 1 not in inserted and not is_first(chain[back]):
            inserted.update(range(at, back))
    return [opening for at, opening in enumerate(chain) if at not in inserted]


def acts(paragraph: Paragraph) -> bool:
    """Whether it amends a law or starts one, as only a bill's own sections do."""
    text = paragraph.text
    return bool(AMENDS.search(text[:150]) or COMMENCES.search(text[:150]) or COMMENCES.search(text[-150:]))


def set_differently(a: Paragraph, b: Paragraph) -> bool:
    first, second = a.spans[0].box, b.spans[0].box
    shifted = first and second and not a.centred and abs(first[0] - second[0]) > 8
    return bool(shifted) or a.centred != b.centred
