"""One print of a bill, set against the law on hand."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from apps.law.changes import Outcome, SectionChange
from apps.law.citations import Citation
from apps.law.comparison import Comparison, compare
from apps.law.instructions import Instruction, Renumber
from apps.law.resolving import Resolver
from apps.law.shelf import Shelf
from apps.law.styles import Instructions
from apps.law.text import LawSection
from apps.reader.document import Section


class Amending(NamedTuple):
    """A section of law, and those of the instructions to it that some part of the bill gives."""

    change: SectionChange
    outcomes: list[Outcome]

    @property
    def instructions(self) -> set[Instruction]:
        return {each.instruction for each in self.outcomes}

    @property
    def failures(self) -> list[Outcome]:
        return [each for each in self.change.failures if each in self.outcomes]

    @property
    def others(self) -> list[Outcome]:
        """The instructions to it in the rest of the bill."""
        return [each for each in self.change.outcomes if each not in self.outcomes]


class BillLaw:
    """Nothing is worked out until it is asked for. `place` is the bill's jurisdiction."""

    def __init__(self, sections: Sequence[Section], place: str, shelf: Shelf) -> None:
        self.sections = {section.key: section for section in sections}
        self.place, self._shelf = place, shelf

    @cached_property
    def instructions(self) -> Instructions:
        return Instructions(list(self.sections.values()), self.place)

    def against(self, shelf: Shelf) -> "BillLaw":
        """The same bill and other law, without reading its instructions again."""
        law = BillLaw(list(self.sections.values()), self.place, shelf)
        law.instructions = self.instructions
        return law

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.instructions.all, self._shelf, self._resolver)

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self.instructions.all, self._shelf)

    @property
    def consulted(self) -> list[LawSection]:
        """All of the law on hand that the comparison rests on, and not only what it changes."""
        cited = [
            each.law.citation for each in self.comparison.sections if each.law and not each.is_from_the_print
        ]
        for each in self.instructions.all:
            if each.place.code:
                cited.append(each.place.code)
            if isinstance(each.action, Renumber):
                cited.append(Citation(each.place.law, each.action.number))
        return list(filter(None, map(self._shelf.section, {each.key: each for each in cited}.values())))

    def as_amended(self, sections: Sequence[Section]) -> Comparison:
        """The whole comparison, with these sections of the bill in place of those printed."""
        return compare(self._instructions_with(sections), self._shelf, self._resolver)

    def near(self, sections: Sequence[Section], *, stop_there: bool = False) -> Comparison:
        """As `as_amended`, but only of the law that these sections amend, as printed or as they now read.

        With `stop_there`, the bill's later sections are left out.
        """
        keys = {section.key for section in sections}
        instructions = self._instructions_with(sections)
        while stop_there and instructions and instructions[-1].source.section not in keys:
            instructions.pop()
        own = [each for each in (*self.instructions.all, *instructions) if each.source.section in keys]
        cited = {self._resolver.citation_of(each.place).key for each in own}
        beside = {
            outcome.instruction
            for change in self.comparison.sections
            if change.citation.key in cited
            or any(o.instruction.source.section in keys for o in change.outcomes)
            for outcome in change.outcomes
        }
        # A section that another gives up its number to may rest on that.
        wanted = [
            each
            for each in instructions
            if each.source.section in keys or each in beside or isinstance(each.action, Renumber)
        ]
        return compare(wanted, self._shelf, self._resolver)

    def _instructions_with(self, sections: Sequence[Section]) -> list[Instruction]:
        given: dict[str, list[Instruction]] = {key: [] for key in self.sections}
        for each in self.instructions.all:
            given[each.source.section].append(each)
        given |= {section.key: self.instructions.of_amended(section) for section in sections}
        return [each for instructions in given.values() for each in instructions]

    @cached_property
    def _by_section(self) -> dict[str, list[SectionChange]]:
        found: dict[str, list[SectionChange]] = {}
        for change in self.comparison.sections:
            for key in {each.instruction.source.section for each in change.outcomes}:
                found.setdefault(key, []).append(change)
        return found

    def amended_by(self, key: str, passages: Collection[str] | None = None) -> list[Amending]:
        """What one section of the bill amends, or some of its passages do."""
        return amended_by(self._by_section.get(key, ()), key, passages)


def amended_by(
    changes: Iterable[SectionChange], key: str, passages: Collection[str] | None = None
) -> list[Amending]:
    def is_given(outcome: Outcome) -> bool:
        source = outcome.instruction.source
        return source.section == key and (
            passages is None or any(each in passages for each in source.passages)
        )

    found = (Amending(change, list(filter(is_given, change.outcomes))) for change in changes)
    return [each for each in found if each.outcomes]
