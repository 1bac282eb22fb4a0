"""Reasons not to carry out an instruction that fits, or not to call a section complete."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from apps.law.changes import Outcome, SectionChange
from apps.law.citations import DASHES, SECTION_NUMBER
from apps.law.execution.parts import name_of
from apps.law.execution.redline import Splice
from apps.law.instructions import Append, Insert, Instruction, Move, Redesignate, Replace, Unread
from apps.law.outline import Unit, outline_of
from apps.law.text import HEADING_END

_AT_ONCE = re.compile(r"as if|(?:on|upon|as of) (?:the date of )?(?:the )?enactment(?: of this \w+)?$", re.I)
_STUB = re.compile(rf".\[?§[^{HEADING_END}]{{0,40}}\b(?:Repealed|Omitted|Transferred|Renumbered|Reserved)\b")


def is_a_stub(text: str) -> bool:
    """The Code keeps a line in the place of a section that is gone."""
    return bool(_STUB.match(text))


def held_back(change: SectionChange, instruction: Instruction) -> str:
    """Why an instruction that may well fit must wait on those before it."""
    if is_a_stub(change.redline.text):
        return "The law on hand says that this section is no longer in force."
    for earlier in (each.instruction for each in change.outcomes if each.reason):
        relabels = isinstance(earlier.action, Redesignate | Move) or (
            isinstance(earlier.action, Unread) and re.search("designat|transfer", earlier.source.words)
        )
        if relabels and instruction.place.path[: len(earlier.place.path)] == earlier.place.path:
            return f"It relies on the labels that {earlier.source.citation} gives, which was not carried out."
    applied = [each.instruction for each in change.outcomes if not each.reason]
    if _is_put_off(instruction) and any(each.when != instruction.when for each in applied):
        return f"It takes effect later than the changes shown: “{instruction.when}”."
    return ""


def _is_put_off(instruction: Instruction) -> bool:
    return bool(instruction.when) and not _AT_ONCE.search(instruction.when)


def staged(change: SectionChange, instruction: Instruction, splices: Sequence[Splice]) -> str:
    """A drafter who changes words that the same section inserts means another date, or the old words."""
    is_said = any(part.is_new for part in instruction.place.path)
    if is_said or not isinstance(instruction.action, Replace) or not splices:
        return ""
    ends = [at for each in splices for at in (each.start, each.end - 1) if each.start < each.end]
    makers = {change.redline.maker_of(at) for at in ends}
    maker = makers.pop() if len(makers) == 1 else None
    if not maker or not isinstance(maker.action, Replace | Insert | Append):
        return ""
    if maker.source.section != instruction.source.section or "as amended" in instruction.source.words:
        return ""
    return f"It would change words that {maker.source.citation} inserts, so it may be meant for a later date."


def mark_doubtful(changes: Sequence[SectionChange], unplaced: Sequence[Outcome]) -> None:
    """An instruction whose place is not known may be to any section whose number it mentions."""
    lost = list(unplaced)
    for change in changes:
        if change.is_missing:
            lost += [
                o
                for o in change.outcomes
                if not change.citation.law or isinstance(o.instruction.action, Unread)
            ]
    for instruction, reason, _ in lost:
        own_words = re.sub(r"“[^”]*”|by (?:sub)?section \S+|\(\w+\)", "", instruction.source.words)
        mentioned = set(re.findall(SECTION_NUMBER, own_words.translate(DASHES)))
        for change in changes:
            numbers = {change.citation.section, *(each.instruction.place.section for each in change.outcomes)}
            is_there = any(each.instruction.source == instruction.source for each in change.outcomes)
            if mentioned & numbers and not change.is_missing and not is_there:
                change.outcomes.append(Outcome(instruction, f"{reason} It may be to this section."))


def mark_doubled_labels(change: SectionChange) -> None:
    """Such as a new subsection (c) beside the old one. Most often the law on hand is later than the bill."""
    if change.failures or change.is_from_the_print or not change.law or not change.redline.text:
        return
    before = Counter(unit.path for unit in _units(outline_of(change.law.text)))
    seen: dict[tuple[Unit | None, str], Unit] = {}
    for unit in _units(outline_of(change.redline.text)):
        twin = seen.setdefault((unit.parent, unit.label), unit)
        if twin is unit or not unit.label or before[unit.path] > 1:
            continue
        makers = [change.redline.maker_of(each.start + 2) for each in (unit, twin)]
        if (maker := makers[0] or makers[1]) and makers[0] is not makers[1]:
            reason = f"It is shown, but it leaves two units that are each {name_of(unit)}."
            change.outcomes.append(Outcome(maker, reason, is_finding=True))


def _units(unit: Unit) -> Iterator[Unit]:
    for child in unit.children:
        yield child
        yield from _units(child)
