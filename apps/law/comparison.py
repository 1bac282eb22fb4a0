"""Carries out a bill's instructions on the law on hand, in the bill's order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from apps.law import cautions
from apps.law.changes import Outcome, SectionChange
from apps.law.citations import Citation, code_title
from apps.law.execution.new_text import whole_section
from apps.law.execution.operations import Operation
from apps.law.execution.parts import DoesNotFitError, MissingWordsError, PartFinder, UnclearLawError
from apps.law.execution.redline import Redline, Splice
from apps.law.execution.words import WordFinder
from apps.law.instructions import (
    Enact,
    Insert,
    Instruction,
    Layout,
    Parts,
    Renumber,
    Replace,
    Reprint,
    Target,
    Unread,
    Words,
)
from apps.law.resolving import Resolver
from apps.law.shelf import Shelf
from apps.law.text import LawSection

CLERICAL = "It changes a table of contents, or the heading of a chapter or the like, and no section."
THROUGHOUT = "It is to a whole chapter or law, and is shown only in those of its sections that are on hand."
NO_LAW_NAMED = "The bill does not say which law it means."
REWORDED = (
    "The Code rewords an Act's references and dates, so the bill may be right. The Act itself would show."
)
_EDITORS_REWORD = re.compile(
    r"(?i:\bsec(?:tions?\b|\.)|title\b|chapter|part\b|enactment)|\bAct\b|U\.S\.C|^\d{1,4}[A-Z]*(?:\(|,|$)"
)


@dataclass
class Comparison:
    """All that a bill would do to current law."""

    sections: list[SectionChange] = field(default_factory=list)  # in the order that the bill comes to them
    elsewhere: list[Outcome] = field(default_factory=list)  # instructions to no one section


def compare(
    instructions: Sequence[Instruction], shelf: Shelf, resolver: Resolver | None = None
) -> Comparison:
    execution = _Execution(instructions, shelf, resolver or Resolver(instructions, shelf))
    for instruction in instructions:
        execution.carry_out(instruction)
    comparison = execution.comparison
    unplaced = [each for each in comparison.elsewhere if each.reason not in (CLERICAL, THROUGHOUT)]
    cautions.mark_doubtful(comparison.sections, unplaced)
    for change in comparison.sections:
        cautions.mark_doubled_labels(change)
    return comparison


class _Execution:
    """The law as the instructions so far have left it."""

    def __init__(self, instructions: Sequence[Instruction], shelf: Shelf, resolver: Resolver) -> None:
        self.comparison = Comparison()
        self._shelf, self._resolver = shelf, resolver
        self._current: dict[str, SectionChange | None] = {}  # None for a number that was given up
        self._siblings: dict[object, list[Instruction]] = {}
        for each in instructions:
            self._siblings.setdefault((each.source.section, each.place), []).append(each)

    def carry_out(self, instruction: Instruction) -> None:
        place, action = instruction.place, instruction.action
        if isinstance(action, Reprint):
            self.comparison.sections.append(_as_printed(instruction, action))
        elif place.is_in_contents:
            self.comparison.elsewhere.append(Outcome(instruction, CLERICAL))
        elif isinstance(action, Enact):
            self._enact(instruction, action.new)
        elif (citation := self._citation_of(instruction)).section:
            change = self._change_of(citation)
            change.outcomes.append(self._outcome(change, instruction))
            for lettered in self._lettered_after(citation) if place.with_lettered else ():
                change = self._change_of(lettered)
                change.outcomes.append(self._outcome(change, instruction))
        else:
            self._throughout(instruction)

    def _lettered_after(self, citation: Citation) -> list[Citation]:
        held = (each.citation for each in self._shelf.contents(citation.law))
        return [each for each in held if re.match(rf"{re.escape(citation.section)}\D", each.section)]

    def _citation_of(self, instruction: Instruction) -> Citation:
        own = Citation(instruction.place.law, instruction.place.section)
        held = self._current.get(own.key)
        has_its_own = instruction.place.code and instruction.place.code.section
        return (
            own
            if held and not held.is_missing and not has_its_own
            else self._resolver.citation_of(instruction.place)
        )

    def _change_of(self, citation: Citation) -> SectionChange:
        change = self._current.get(citation.key)
        if change is None:
            law = None if citation.key in self._current else self._shelf.section(citation)
            change = SectionChange(law.citation if law else citation, law, Redline(law.text if law else ""))
            self._current[citation.key] = change
            self.comparison.sections.append(change)
        return change

    def _outcome(self, change: SectionChange, instruction: Instruction) -> Outcome:
        action = instruction.action
        if isinstance(action, Unread):
            return Outcome(instruction, action.reason)
        if change.is_missing:
            reason = f"{change.citation} is not on hand." if change.citation.law else NO_LAW_NAMED
            return Outcome(instruction, reason)
        if change.law and change.law.has_a_twin:
            return Outcome(
                instruction, f"The law on hand has more than one section {change.citation.section}."
            )
        is_renumbered = any(isinstance(each.instruction.action, Renumber) for each in change.outcomes)
        if not is_renumbered and (problem := self._resolver.slip_in(instruction.place, change.citation)):
            return Outcome(instruction, problem, is_finding=True)
        if reason := cautions.held_back(change, instruction):
            return Outcome(instruction, reason)
        try:
            if instruction.place.problem or not change.redline.text:
                raise DoesNotFitError(
                    instruction.place.problem or "The bill has already repealed this section."
                )
            if isinstance(action, Renumber):
                self._renumber(change, instruction, action.number)
            else:
                operation = Operation(change.redline, instruction.place.path, self._claimed(instruction))
                splices = operation.splices(action)
                if reason := cautions.staged(change, instruction, splices):
                    return Outcome(instruction, reason)
                change.redline.apply(splices, instruction)
        except MissingWordsError as error:
            is_reworded = code_title(change.citation.law) and not code_title(instruction.place.law)
            if is_reworded and _EDITORS_REWORD.search(error.words):
                return Outcome(instruction, f"{error} {REWORDED}")
            return Outcome(instruction, str(error), is_finding=True)
        except DoesNotFitError as error:
            return Outcome(instruction, str(error), is_finding=not isinstance(error, UnclearLawError))
        return Outcome(instruction)

    def _claimed(self, instruction: Instruction) -> list[Target]:
        siblings = self._siblings[instruction.source.section, instruction.place]
        later = siblings[siblings.index(instruction) + 1 :] if instruction in siblings else []
        return [each.action.target for each in later if isinstance(each.action, Replace)]

    def _enact(self, instruction: Instruction, new: str) -> None:
        citation = Citation(instruction.place.law, instruction.place.section)
        change = self._change_of(citation)
        if change.redline.text and not cautions.is_a_stub(change.redline.text):
            reason = f"The bill adds a section {citation.section}, and there already is one."
            change.outcomes.append(Outcome(instruction, reason, is_finding=True))
            return
        if change.is_missing and change.outcomes:  # the old section of that number, which is not on hand
            self._current[citation.key] = None
            change = self._change_of(citation)
        change.is_new = change.law is None
        number = f"§ {citation.section}." if code_title(citation.law) else ""
        change.redline.apply([Splice(0, len(change.redline.text), whole_section(new, number))], instruction)
        change.outcomes.append(Outcome(instruction))

    def _renumber(self, change: SectionChange, instruction: Instruction, number: str) -> None:
        old = Citation(instruction.place.law, instruction.place.section)
        new = old._replace(section=number)
        # An Act's section keeps its number in the Code, which only the Code's editors can change.
        if change.citation.key == old.key:
            taken = self._current[new.key] if new.key in self._current else self._shelf.section(new)
            if isinstance(taken, LawSection) or (taken and taken.redline.text):
                raise DoesNotFitError(f"There already is a section {number}.")
            if found := re.search(
                r"\d[\w–-]*", change.redline.text[: PartFinder(change.redline).root.label_end]
            ):
                change.redline.apply([Splice(*found.span(), number)], instruction)
            change.citation = new
        self._current[old.key], self._current[new.key] = None, change

    def _throughout(self, instruction: Instruction) -> None:
        """An instruction to a whole chapter or law. No section that it may touch is called complete."""
        action, place = instruction.action, instruction.place
        if isinstance(action, Layout) or any(part.kind == "heading" for part in place.path):
            self.comparison.elsewhere.append(Outcome(instruction, CLERICAL))
            return
        words = action.target if isinstance(action, Replace | Insert) else None
        repeals = isinstance(action, Replace) and words == Parts() and not place.path
        is_exact = repeals or (isinstance(words, Words) and words.every and not place.path)
        for citation, is_sure in self._resolver.members(place) if repeals or isinstance(words, Words) else ():
            if (repeals and is_sure) or (isinstance(words, Words) and self._has(citation, words)):
                change = self._change_of(citation)
                reason = "The instruction is to a whole chapter or law, and may change this section too."
                fits = is_sure and is_exact
                here = replace(instruction, action=Replace(Parts())) if repeals else instruction
                change.outcomes.append(self._outcome(change, here) if fits else Outcome(instruction, reason))
        reason = THROUGHOUT
        if not is_exact:
            reason = action.reason if isinstance(action, Unread) else "It names no section."
        self.comparison.elsewhere.append(Outcome(instruction, reason))

    def _has(self, citation: Citation, words: Words) -> bool:
        held = self._current.get(citation.key)
        law = None if held or citation.key in self._current else self._shelf.section(citation)
        redline = held.redline if held else Redline(law.text if law else "")
        first_word = max(re.findall(r"\w+", words.text), key=len, default="")
        if not redline.text or first_word not in redline.text:
            return False
        parts = PartFinder(redline)
        return bool(WordFinder(parts).occurrences(replace(words, edge=""), parts.whole))


def _as_printed(instruction: Instruction, action: Reprint) -> SectionChange:
    citation = Citation(instruction.place.law, instruction.place.section)
    redline = Redline.of_pieces(action.pieces, instruction)
    before = "".join(piece.text for piece in redline.pieces if piece.kind != "inserted")
    is_new = not re.search(r"\w", before)
    law = None if is_new else LawSection(citation, before)
    return SectionChange(
        citation, law, redline, is_new, is_from_the_print=True, outcomes=[Outcome(instruction)]
    )
