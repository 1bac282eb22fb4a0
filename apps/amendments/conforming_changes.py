"""What else in the print may need a conforming change. These are flags for counsel, found by code."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from apps.amendments.alteration import Alteration, live_passages
from apps.amendments.anchors import PrintText
from apps.amendments.draft import ENUMERATOR
from apps.amendments.echoes import Echo, Echoes
from apps.amendments.edits import apply_edits, edits_between
from apps.amendments.print_marks import current_law, printed_pieces
from apps.bills.provisions import cite
from apps.reader.document import Link, Passage, Section, steps_of

ANNOUNCED = "It takes away something that is still announced in"
FITTED_IN = re.compile(r"\(\d+[A-Z]+\)")  # such as (6A), which moves no later number
RUNS_ON = re.compile(r"(?:;|[,;] (?:and|or))$")


class DependentUse(NamedTuple):
    """A passage that uses a term defined, or refers to a provision, elsewhere in the print."""

    section: Section
    passage: Passage
    link: Link


class AffectedPassage(NamedTuple):
    """A passage that may have to change with another."""

    section: Section
    passage: Passage

    @property
    def citation(self) -> str:
        return cite(self.section, self.passage)


class ConformingFlag(NamedTuple):
    """A warning for counsel that an alteration affects other provisions, with a list of them."""

    problem: str
    uses: list[AffectedPassage]  # one for each provision, in the print's order

    @property
    def is_of_renumbering(self) -> bool:
        return self.problem.startswith("Renumbering")


class Dependants:
    """An index of a print's cross-references and defined terms, by the section that each rests on."""

    def __init__(self, text: PrintText) -> None:
        self._text = text
        self._echoes = Echoes(text)
        self._uses: defaultdict[str, list[DependentUse]] = defaultdict(list)
        for section in text.sections.values():
            if not section.is_law:
                continue
            for passage in section.passages:
                for link in passage.links:
                    if text.sections[link.section].is_law:
                        self._uses[link.section].append(DependentUse(section, passage, link))

    def disturbed_by(self, main: Alteration, *further: Alteration) -> list[ConformingFlag]:
        """By one amendment's changes. A passage that another of them deals with is not flagged."""
        found: defaultdict[str, list[DependentUse | Echo]] = defaultdict(list)
        for alteration in (main, *further):
            others = further if alteration is main else (main, *further)
            done = {
                each.id for other in others for each in other.passages(self._text.sections[other.section])
            }
            for problem, uses in self._all(alteration):
                found[problem] += (use for use in uses if use.passage.id not in done)
        return [ConformingFlag(problem, _distinct(uses)) for problem, uses in found.items() if uses]

    def _all(self, alteration: Alteration) -> Iterator[tuple[str, Iterable[DependentUse | Echo]]]:
        section = self._text.sections[alteration.section]
        passages = alteration.passages(section)
        changed = set() if alteration.text else {passage.id for passage in passages}
        whole = alteration.strikes_all_of(section)
        verb = "strikes" if alteration.kind == "strike" else "changes"
        twins = self._echoes.twins_of(alteration)
        outside = [use for use in self._uses[section.key] if use.passage.id not in changed]
        hit = [use for use in outside if whole or changed & set(use.link.passages)]

        if alteration.text:
            yield "It adds to a rule that also stands, in much the same words, in", twins
        else:
            yield f"It {verb} a rule that would stay, in much the same words, in", twins
        yield ANNOUNCED, self._echoes.announcements_of(alteration)
        if _restores_current_law(section, alteration):
            opening = Echo(section, live_passages(section)[0])
            yield "It leaves nothing that changes current law in", [opening]
            yield ANNOUNCED, self._echoes.announcements_of_section(section)
        references = [
            use for use in hit if use.link.kind == "reference" and (whole or _is_upset(use, changed))
        ]
        yield f"It {verb} a provision that is referred to in", references
        for term, uses in _by_term(use for use in hit if use.link.kind == "term").items():
            yield f"It {verb} words that define “{term}”, which is used in", uses

        if alteration.kind == "strike":
            yield "It strikes the only use of a term that is defined in", self._left_unused(passages)
            yield (
                "It strikes the end of a list, which leaves the wrong ending on",
                _left_last(section, passages),
            )

        own = passages[0]
        for link in own.links:
            edited = any(edit.start < link.end and link.start < edit.end for edit in alteration.edits)
            if link.kind == "reference" and edited:
                words = own.text[link.start : link.end]
                yield f"It alters the reference to “{words}” in", [DependentUse(section, own, link)]

        if whole or alteration.kind == "add_section":
            yield "Renumbering the later sections would upset references in", self._to_later_sections(section)
        elif later := _renumbered(section, alteration):
            uses = [
                use for use in outside if use.link.kind == "reference" and later & set(use.link.passages[:1])
            ]
            yield "Renumbering the rest of this list would upset references in", uses

    def _left_unused(self, struck: Sequence[Passage]) -> Iterator[Echo]:
        """The definitions of terms that only these passages use."""
        gone = {passage.id for passage in struck}
        for link in (link for passage in struck for link in passage.links if link.kind == "term"):
            users = {
                use.passage.id
                for use in self._uses[link.section]
                if use.link.kind == "term" and use.link.passages == link.passages
            }
            section = self._text.sections[link.section]
            if users <= gone and section.is_law:
                defining = (each for each in section.passages if each.id in link.passages[:1])
                yield from (Echo(section, each) for each in defining if each.id not in gone)

    def _to_later_sections(self, section: Section) -> Iterator[DependentUse]:
        sections = list(self._text.sections.values())
        for later in sections[sections.index(section) + 1 :]:
            # Numbers such as 101 and 201 start afresh in each title.
            fresh = later.within[:1] != section.within[:1] and (later.number or "").endswith("01")
            if fresh or (later.number or "") in ("1", "I"):
                return
            if later.number:
                yield from (use for use in self._uses[later.key] if use.link.kind == "reference")


def _is_upset(use: DependentUse, changed: set[str]) -> bool:
    """A reference to a list holds when one item changes, and a long title's when the section still stands."""
    return use.link.passages[0] in changed and use.section.kind != "front"


def _restores_current_law(section: Section, alteration: Alteration) -> bool:
    """Whether it undoes the only change that the section makes."""
    marked = [each for each in section.passages if each.struck or each.inserted]
    if not alteration.edits or [each.id for each in marked] != [alteration.passage]:
        return False
    reworded = apply_edits(marked[0].text, alteration.edits)
    return not edits_between(reworded, current_law(printed_pieces(marked[0])))


def _left_last(section: Section, struck: Sequence[Passage]) -> Iterator[Echo]:
    """The item before them, if it runs on and they ended the sentence."""
    passages = live_passages(section)
    earlier = passages[: passages.index(struck[0])]
    if earlier and RUNS_ON.search(earlier[-1].text) and struck[-1].text.endswith("."):
        yield Echo(section, earlier[-1])


def _renumbered(section: Section, alteration: Alteration) -> set[str]:
    """The passages after it in the list that it adds an item to or takes one from."""
    passages = alteration.passages(section)
    if not ENUMERATOR.match(passages[0].text if alteration.kind == "strike" else alteration.text):
        return set()
    if FITTED_IN.match(alteration.text):
        return set()
    later = live_passages(section)[live_passages(section).index(passages[-1]) + 1 :]
    steps = steps_of((later[0] if later and alteration.text else passages[0]).label)
    return {each.id for each in later if steps and steps_of(each.label)[: len(steps) - 1] == steps[:-1]}


def _by_term(uses: Iterable[DependentUse]) -> dict[str, list[DependentUse]]:
    """A plural or a capital makes no new term."""
    names: dict[str, str] = {}
    found = defaultdict(list)
    for use in uses:
        words = use.passage.text[use.link.start : use.link.end]
        found[names.setdefault(words.casefold().removesuffix("s"), words)].append(use)
    return found


def _distinct(uses: Iterable[DependentUse | Echo]) -> list[AffectedPassage]:
    affected = (AffectedPassage(use.section, use.passage) for use in uses)
    return list({(each.section.key, each.citation): each for each in affected}.values())
