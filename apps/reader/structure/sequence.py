"""Chooses the document's own sections: the best chain, or rising run, of numbers printed in one way."""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import pairwise

from apps.reader.layout import Paragraph
from apps.reader.patterns import CONTAINER, ENACTING, EXPLANATION, SCHEDULE, leads_into_law
from apps.reader.structure.headings import is_heading, is_set_as_heading
from apps.reader.structure.inserted_law import find_inserted
from apps.reader.structure.openings import NumberingFamily, SectionOpening, follows, is_first

_LATER_PART = re.compile(r"\((?![a1]\))\w{1,3}\)")
_REACH = 60  # how many false openings may lie between two sections that are not consecutive


def choose_sections(
    paragraphs: list[Paragraph], openings: list[SectionOpening], listed: list[SectionOpening]
) -> list[SectionOpening]:
    """`listed` are the entries of the table of contents, which vouches for any jump in the numbers."""
    vouched = {(before.number, after.number) for before, after in pairwise(listed)}
    families: defaultdict[NumberingFamily, list[SectionOpening]] = defaultdict(list)
    for opening in openings:
        own = families[opening.family]
        # "SECTION 1.(b)" is the next part of section 1.
        if not (
            own
            and own[-1].number == opening.number
            and _LATER_PART.match(paragraphs[opening.index].text, opening.end)
        ):
            own.append(opening)
    containers = [i for i, p in enumerate(paragraphs) if not p.quoted and CONTAINER.match(p.text)]
    annexes = [i for i, paragraph in enumerate(paragraphs) if opens_back_matter(paragraph)]
    annexes = [index for index in annexes if not leads_into_law(paragraphs[index - 1].text)]
    chains = []
    for members in families.values():
        chain = _best_chain(_without_subsections(members), paragraphs, containers, vouched)
        body = _before_back_matter(chain, members, annexes)
        if len(body) < len(members):
            chain = _best_chain(_without_subsections(body), paragraphs, containers, vouched)
        if _is_credible(chain, paragraphs) and not _is_list_in_paper(chain, paragraphs):
            chains.append(chain)
    outermost = [chain for chain in chains if not any(_holds(other, chain) for other in chains)]
    return max(outermost, key=lambda chain: _weight(chain, paragraphs), default=[])


def opens_back_matter(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if paragraph.quoted or len(text) > 200:
        return False
    if found := SCHEDULE.match(text):
        return found.end() == len(text) or found["label"].isupper() or text[-1] not in ".;:,—"
    return bool(EXPLANATION.fullmatch(text))


def _without_subsections(members: list[SectionOpening]) -> list[SectionOpening]:
    """Where most whole numbers are followed by decimals, those are their parts and not later insertions."""
    whole = {member.value[0] for member in members if "." not in member.number}
    divided = {member.value[0] for member in members if "." in member.number}
    if whole and len(whole & divided) >= 0.5 * len(whole):
        return [member for member in members if "." not in member.number]
    return members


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


def _best_chain(
    members: list[SectionOpening],
    paragraphs: list[Paragraph],
    containers: list[int],
    vouched: set[tuple[str, str]],
) -> list[SectionOpening]:
    """The highest-scoring chain. `links` holds each member's best predecessor, or -1."""
    scores: list[float] = []
    links: list[int] = []
    parts = [bisect_left(containers, member.index) for member in members]
    best_by_number: dict[int, int] = {}
    inserted = find_inserted(members, paragraphs)
    for position, member in enumerate(members):
        paragraph = paragraphs[member.index]
        worth = -1.2 if paragraph.quoted or position in inserted else 0.5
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
            if _set_differently(paragraphs[before.index], paragraph):
                linked -= 0.2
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
    return chain[::-1]


def _set_differently(a: Paragraph, b: Paragraph) -> bool:
    first, second = a.spans[0].box, b.spans[0].box
    shifted = first and second and not a.centred and abs(first[0] - second[0]) > 8
    return bool(shifted) or a.centred != b.centred


def _before_back_matter(
    chain: list[SectionOpening], members: list[SectionOpening], annexes: list[int]
) -> list[SectionOpening]:
    """A schedule numbers its own paragraphs. It ends the sections unless their numbers carry straight on."""
    for annex in annexes:
        before = [opening for opening in chain if opening.index < annex]
        after = next((member for member in members if member.index > annex), None)
        if before and after and not follows(before[-1], after):
            return [member for member in members if member.index < annex]
    return members


def _is_enacted(chain: list[SectionOpening], paragraphs: list[Paragraph]) -> bool:
    """Whether it starts just after the enacting words, unlike the numbered headings of a memorandum."""
    before = paragraphs[max(chain[0].index - 5, 0) : chain[0].index]
    return any(
        ENACTING.search(p.text) and (p.text.endswith((":", ",", "—")) or p.text.isupper()) for p in before
    )


def _is_credible(chain: list[SectionOpening], paragraphs: list[Paragraph]) -> bool:
    if all(paragraphs[opening.index].quoted for opening in chain):
        return False
    steps = sum(follows(a, b) for a, b in pairwise(chain))
    if chain[0].family.noun:
        return steps > 0 or is_first(chain[0]) or chain[0].index == 0 or _is_enacted(chain, paragraphs)
    if len(chain) == 1:
        return chain[0].index == 0 and chain[0].number == "1" and chain[0].family.form != ""
    return steps >= (len(chain) - 1) / 2 and (is_first(chain[0]) or steps > 2 or chain[0].index == 0)


def _is_list_in_paper(chain: list[SectionOpening], paragraphs: list[Paragraph]) -> bool:
    """A paper that enacts nothing goes by its headings, whatever numbered lists stand under them."""
    first, last = chain[0].index, chain[-1].index
    if (
        chain[0].family.noun
        or chain[0].family.form == "bold"
        or any(ENACTING.search(p.text) for p in paragraphs[:first])
    ):
        return False
    headings = [
        index
        for index, (paragraph, after) in enumerate(pairwise(paragraphs))
        if is_heading(paragraph) and is_set_as_heading(paragraph) and not is_heading(after)
    ]
    spanned = sum(len(paragraph.text) for paragraph in paragraphs[first : last + 1])
    outside = [
        index for index in headings if not first < index < last and not opens_back_matter(paragraphs[index])
    ]
    brief = spanned < 0.5 * sum(len(paragraph.text) for paragraph in paragraphs)
    return brief and len(outside) > 1 and last - first < 2 * len(chain)


def _holds(outer: list[SectionOpening], inner: list[SectionOpening]) -> bool:
    """Whether the inner numbers are lists or quoted law inside the outer sections."""
    if outer[0].index >= inner[0].index or not is_first(outer[0]):
        return False
    noun, other = outer[0].family.noun, inner[0].family.noun
    if noun == "Article" and other == "Section":
        return len(inner) < len(outer)  # otherwise the articles are divisions
    if noun == "Section" and other == "Article" and len(inner) > len(outer):
        return not is_first(inner[0]) or outer[-1].index > inner[-1].index
    if noun:
        return outer[-1].index > inner[0].index or (not other and inner[0].family.form != "bold")
    return outer[0].family.form == "bold" and outer[-1].index > inner[-1].index


def _weight(chain: list[SectionOpening], paragraphs: list[Paragraph]) -> int:
    """How strong a claim the chain has to be the document's sections."""
    weight = len(chain)
    if chain[0].family.noun:
        weight *= 3
    elif chain[0].family.form == "bold":
        weight *= 2
    if is_first(chain[0]):
        weight *= 2
    if _is_enacted(chain, paragraphs):
        weight *= 5
    return weight
