"""What amendments to a bill's instructions would do to the law, beyond what the printed bill does."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from apps.amendments.alteration import Alteration
from apps.amendments.edits import RedlinePiece, differences, edits_between, redline
from apps.amendments.marking import MarkedParagraph, excerpt
from apps.law.amended import as_altered
from apps.law.bill_law import BillLaw
from apps.law.changes import Outcome, SectionChange
from apps.law.citations import Citation
from apps.law.comparison import Comparison
from apps.law.instructions import Unread
from apps.law.marked import LawLine, lines_of
from apps.reader.document import Section


class SectionEffect(NamedTuple):
    """A section of law as the amended bill would leave it, marked against the printed bill's."""

    citation: Citation
    rows: list[MarkedParagraph | None]


class LawEffect(NamedTuple):
    """All that some amendments would do to current law."""

    sections: Sequence[SectionEffect] = ()
    failures: Sequence[Outcome] = ()  # of instructions that do not fail in the bill as printed
    unknown: Sequence[Citation] = ()  # not on hand, and the instructions to them are changed

    def __bool__(self) -> bool:
        return any((self.sections, self.failures, self.unknown))


def altered_sections(law: BillLaw, alterations: Sequence[Alteration]) -> list[Section]:
    """An open question's amendments are to a text that is not the print's."""
    sections = filter(None, map(law.sections.get, dict.fromkeys(each.section for each in alterations)))
    ids = {each.passage for each in alterations}
    return [as_altered(each, alterations) for each in sections if any(p.id in ids for p in each.passages)]


def effect_of(law: BillLaw, sections: Sequence[Section], instead_of: Sequence[Section] = ()) -> LawEffect:
    """Of these sections of the bill, against the print's or against `instead_of`."""
    before = law.near(instead_of or [law.sections[each.key] for each in sections])
    after = law.near(sections)
    old, new = _by_key(before), _by_key(after)
    effects, unknown = [], []
    for key in {**old, **new}:
        was, now = old.get(key), new.get(key)
        change = now or was
        assert change
        if change.is_missing and _actions(was) != _actions(now):
            unknown.append(change.citation)
        rows = list(_rows(_left_by(was, now), _left_by(now, was)))
        if any(row.changed for row in rows):
            effects.append(SectionEffect(change.citation, excerpt(rows)))
    known = {_identity(each) for each in _failures(before)}
    return LawEffect(effects, [each for each in _failures(after) if _identity(each) not in known], unknown)


def _by_key(comparison: Comparison) -> dict[tuple[str, str], SectionChange]:
    """A state bill may print parts of one section in several of its own."""
    return {
        (
            each.citation.key,
            each.outcomes[0].instruction.source.section if each.is_from_the_print else "",
        ): each
        for each in comparison.sections
    }


def _actions(change: SectionChange | None) -> list[object]:
    return [(each.instruction.place, each.instruction.action) for each in change.outcomes] if change else []


def _failures(comparison: Comparison) -> Iterator[Outcome]:
    """Not those that fail only for want of the law."""
    for change in comparison.sections:
        for each in change.failures:
            if not change.is_missing or isinstance(each.instruction.action, Unread):
                yield each


def _identity(outcome: Outcome) -> tuple[str, str]:
    return outcome.instruction.source.passages[0], outcome.reason


def _left_by(change: SectionChange | None, other: SectionChange | None) -> list[tuple[str, LawLine]]:
    """Each line's words. With no instruction to it, the section stays as current law."""
    if change:
        return [(line.after, line) for line in lines_of(change.redline) if line.after]
    assert other
    return [(line.before, line) for line in lines_of(other.redline) if line.before]


def _rows(old: list[tuple[str, LawLine]], new: list[tuple[str, LawLine]]) -> Iterator[MarkedParagraph]:
    done = 0
    changes = differences([words for words, _ in old], [words for words, _ in new])
    for start, end, new_start, new_end in [*changes, (len(old), len(old), 0, 0)]:
        for words, line in old[done:start]:
            yield MarkedParagraph([RedlinePiece("kept", words)], line.depth, line.is_head)
        for was, now in zip_longest(old[start:end], new[new_start:new_end]):
            words, line = was[0] if was else "", (now or was)[1]
            pieces = redline(words, edits_between(words, now[0] if now else ""))
            yield MarkedParagraph(pieces, line.depth, line.is_head)
        done = end
