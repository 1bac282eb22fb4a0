"""Places the amendments of some papers in a print, and judges whether the papers were written for it.

A line of the wrong print can hold a dollar amount by chance, so no instruction is believed on its own.
Each place that a paper cites is a check on the print, and one that fails counts against all the others.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import PrintText
from apps.amendments.filed.finding import Finder, is_whole
from apps.amendments.filed.grammar import parse
from apps.amendments.filed.instruction import (
    End,
    Instruction,
    MisfitError,
    Point,
    Stretch,
    UnplacedError,
    Where,
    Words,
)
from apps.amendments.filed.naming import amends_an_amendment, other_bill_in, other_print_in
from apps.amendments.filed.paper import FiledAmendment, Paper
from apps.amendments.filed.placing import Placer, Splice
from apps.amendments.filed.splicing import alterations_of, inserted_text

FITS_FOR_A_MISFIT = 3  # members mistype, but not this often
ENOUGH_FITS = 5  # for one file to stand although the others that came with it do not
FEW_FITS = 3
TRY_AGAIN = "Upload the print that it cites, and take the paper in again."
TOO_FEW = "It cites too few places to show which print it was written for. Check that it is this one."


class Change(NamedTuple):
    """What one instruction does, and where."""

    page: int | None
    line: str | None
    old_text: str
    new_text: str


@dataclass
class Placement:
    """A filed amendment with its alterations, or else the reason why it has none."""

    filed: FiledAmendment
    alterations: list[Alteration] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    reason: str = ""
    may_be_chance: bool = False  # its lines fit, but its paper has too few to show that this is its print

    def refuse(self, reason: str) -> None:
        self.alterations, self.changes, self.reason = [], [], reason


class Judgement(NamedTuple):
    """The placements, in the papers' order, and what staff should know of the papers."""

    placements: list[Placement]
    warnings: list[str]


@dataclass
class _Checks:
    """The distinct things that were cited. Ten amendments to one sum are one check, and not ten."""

    fits: set[object] = field(default_factory=set)
    misfits: set[object] = field(default_factory=set)

    @property
    def fail(self) -> bool:
        return len(self.fits) < FITS_FOR_A_MISFIT * len(self.misfits)

    def __str__(self) -> str:
        misfits = len(self.misfits)
        verb = "does" if misfits == 1 else "do"
        return (
            f"{misfits} of the {len(self.fits) + misfits} places that can be checked {verb} not fit this one"
        )


class _Tried(NamedTuple):
    placement: Placement
    needs_this_print: bool  # False if it would be just as right in any print of the bill
    rests_on_lines: bool = False


def place_papers(papers: Sequence[Paper], text: PrintText, names: str = "") -> Judgement:
    """`names` is what the print says of itself, from `names_of`."""
    finder = Finder(text)
    checks = [_Checks() for _ in papers]
    tried = [
        [_try(each, finder, own) for each in paper.amendments]
        for paper, own in zip(papers, checks, strict=True)
    ]
    together = _Checks(
        {each for own in checks for each in own.fits}, {each for own in checks for each in own.misfits}
    )
    warnings: list[str] = []
    for paper, own, found in zip(papers, checks, tried, strict=True):
        failed = own if own.fail else together if together.fail and len(own.fits) < ENOUGH_FITS else None
        said = [*paper.warnings, *_judge(paper, found, failed, names)]
        if len(together.fits) < FEW_FITS:
            for each in found:
                each.placement.may_be_chance = each.rests_on_lines and bool(each.placement.alterations)
        if any(each.placement.may_be_chance for each in found):
            said.append(TOO_FEW)
        warnings += [f"{paper.name}: {each}" if len(papers) > 1 else each for each in said]
    return Judgement([each.placement for found in tried for each in found], warnings)


def _judge(paper: Paper, tried: list[_Tried], failed: _Checks | None, names: str) -> list[str]:
    """Takes back each placement that the paper as a whole puts in doubt. Returns the warnings."""
    warnings = []
    for placement, needs_this_print, _ in tried:
        heading = placement.filed.heading
        if bill := other_bill_in(heading, paper.front, names):
            warnings.append(f"It has amendments to {bill}, which is not this bill.")
            placement.refuse(f"It amends {bill}, which is not this bill.")
        elif amends_an_amendment(heading, names):
            placement.refuse("Its heading says that it amends another amendment, and not the bill.")
        elif not needs_this_print:
            continue
        elif print_ := other_print_in(f"{paper.front}\n{heading}", names):
            warnings.append(f"It cites {print_}. {TRY_AGAIN}")
            placement.refuse(f"Its pages and lines are those of {print_}, which is not this print.")
        elif failed and len(failed.fits) + len(failed.misfits) > 1:
            warnings.append(f"It seems to cite another print: {failed}. {TRY_AGAIN}")
            own = placement.reason or "It may fit this one only by chance."
            placement.refuse(f"Its paper seems to cite another print. {own}")
    return list(dict.fromkeys(warnings))


def _try(filed: FiledAmendment, finder: Finder, checks: _Checks) -> _Tried:
    """Every instruction is tried, even after one has failed, as each is a check on the paper."""
    placement, placer = Placement(filed), Placer(finder)
    try:
        instructions = parse(filed.text, finder.labels)
    except UnplacedError as error:
        placement.refuse(str(error))
        return _Tried(placement, needs_this_print=False)
    splices: list[Splice] = []
    problems = []
    for instruction in instructions:
        try:
            own = placer.splices(instruction)
        except UnplacedError as error:
            problems.append(str(error))
            if isinstance(error, MisfitError):
                checks.misfits.add(_cited(instruction))
            continue
        if _is_a_check(instruction, own[0]):
            checks.fits.add(_cited(instruction))
        splices += own
        placement.changes.append(_change(instruction, own))
    try:
        if problems:
            raise UnplacedError(" ".join(dict.fromkeys(problems)))
        placement.alterations = alterations_of(finder.text, splices)
    except UnplacedError as error:
        placement.refuse(str(error))
    unproven = [each for each in instructions if not _proves_itself(each, finder)]
    return _Tried(placement, bool(unproven), any(_cites_a_line(each) for each in unproven))


def _cited(instruction: Instruction) -> object:
    return instruction.where, instruction.target


def _anchor(instruction: Instruction) -> object:
    target = instruction.target
    return target.of if isinstance(target, Point) else target


def _cites_a_line(instruction: Instruction) -> bool:
    anchor = _anchor(instruction)
    places = (instruction.where, anchor.start if isinstance(anchor, Stretch) else anchor)
    return any(isinstance(each, Where) and each.line for each in places)


def _is_a_check(instruction: Instruction, splice: Splice) -> bool:
    """Whether it could well have failed in another print. Most prints have a line 9, and a section 3."""
    anchor = _anchor(instruction)
    if isinstance(anchor, Stretch):
        quotes = isinstance(anchor.start, Words) or isinstance(anchor.end, Words)
        return quotes or all(is_whole(run) for run in splice.runs)
    if isinstance(anchor, Where):
        return bool(anchor.line) and splice.is_provision
    return isinstance(anchor, Words) or bool(instruction.where.line)


def _proves_itself(instruction: Instruction, finder: Finder) -> bool:
    """It goes at the bill's end, or quotes words that the whole print has only once."""
    anchor = _anchor(instruction)
    if isinstance(anchor, End):
        return not instruction.where.divisions
    return isinstance(anchor, Words) and bool(anchor.text) and finder.stands_once(anchor.text)


def _change(instruction: Instruction, splices: list[Splice]) -> Change:
    splice = splices[0]
    run = splice.runs[0]
    follows = splice.is_insertion and not splice.leans_forward
    span = (run.locator.end_place(run.first) if follows else run.locator.place(run.first)).span
    # “Each place it appears” strikes the same words several times.
    struck = splices[:1] if isinstance(instruction.target, Words) else splices
    old = " ".join(run.words for each in struck for run in each.runs).strip()
    return Change(span.page, span.line, old, inserted_text(splices[-1]))
