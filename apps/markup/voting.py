"""The order in which a chamber takes amendments, and which of them fall when another is adopted."""

from collections.abc import Sequence

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import PrintText
from apps.amendments.clashes import clashes_in
from apps.amendments.edits import Edit
from apps.amendments.wording.style import WordingStyle

FURTHEST_FIRST = ("european_parliament", "tweede_kamer")


class VotingOrder:
    """One chamber's practice. A special rule or a programme motion can set any other order."""

    def __init__(self, text: PrintText, style: WordingStyle, *, is_report_stage: bool = False) -> None:
        self._text = text
        self._is_westminster = style.name == "uk"
        self._is_furthest_first = style.name in FURTHEST_FIRST
        self._is_report_stage = is_report_stage
        self._sections = {key: place for place, key in enumerate(text.sections)}

    @property
    def description(self) -> str:
        if self._is_furthest_first:
            return "In the order of the text, and within a provision the furthest-reaching first."
        if self._is_westminster and self._is_report_stage:
            return "In the order of Report: new clauses, clauses, new schedules, schedules."
        if self._is_westminster:
            return "In the order of Committee: clauses, new clauses, schedules, new schedules."
        return "In the order of the text. Changes to a section come before a motion to strike it."

    def key(self, alterations: Sequence[Alteration]) -> tuple[int, ...]:
        """An amendment is taken where its first change stands."""
        first = min(alterations, key=lambda each: self._text.order[each.passage])
        section = self._text.sections[first.section]
        place, is_new = self._text.order[first.passage], first.kind == "add_section"
        if self._is_furthest_first:
            return place, bool(first.text), -self._reach(alterations)
        strikes_all = first.strikes_all_of(section)
        # Words are perfected before a longer stretch around them is replaced.
        offsets = (first.edits[0].end, -first.edits[0].start) if first.edits else (0, 0)
        within = (
            self._sections[section.key],
            is_new,
            strikes_all,
            place,
            bool(first.text),
            first.kind == "strike",
            *offsets,
        )
        if not self._is_westminster:
            return within
        return section.kind == "front", section.kind == "schedule", is_new != self._is_report_stage, *within

    def _reach(self, alterations: Sequence[Alteration]) -> int:
        """The words that it strikes and inserts, which is as near as code comes to how far it reaches."""
        pieces = (piece for each in alterations for piece in each.redline(self._text.sections[each.section]))
        return sum(len(piece.text.split()) for piece in pieces if piece.kind != "kept")


def falls(text: PrintText, later: Sequence[Alteration], adopted: Sequence[Alteration]) -> bool:
    """Whether an adopted amendment leaves no room for a later one."""
    clashes = clashes_in(text, [*later, *adopted], len(later), in_turn=True)
    return bool(clashes) and not swallows(text, later, adopted)


def can_both_be_adopted(text: PrintText, one: Sequence[Alteration], other: Sequence[Alteration]) -> bool:
    """In one order or the other."""
    return not falls(text, one, other) or not falls(text, other, one)


def swallows(text: PrintText, later: Sequence[Alteration], earlier: Sequence[Alteration]) -> bool:
    """Whether they clash only in that the later strikes more than the earlier has changed.

    A chamber may still strike what it has amended, so the later does not fall.
    """
    if not any(_is_inside(text, inner, outer) for outer in later for inner in earlier):
        return False
    both = [*later, *earlier]
    return all(
        _is_inside(text, both[clash.other], both[clash.one])
        for clash in clashes_in(text, both, len(later), in_turn=True)
    )


def in_effect(text: PrintText, alterations: Sequence[Alteration]) -> list[Alteration]:
    """Without those that are inside what another strikes."""
    gone = set()
    for clash in clashes_in(text, alterations, in_turn=True):
        for outer, inner in ((clash.one, clash.other), (clash.other, clash.one)):
            if _is_inside(text, alterations[inner], alterations[outer]):
                gone.add(inner)
    return [each for number, each in enumerate(alterations) if number not in gone]


def _is_inside(text: PrintText, inner: Alteration, outer: Alteration) -> bool:
    if outer.kind == inner.kind == "reword" and outer.passage == inner.passage:
        return all(any(_is_longer(around, edit) for around in outer.edits) for edit in inner.edits)
    if outer.kind != "strike" or outer.section != inner.section:
        return False
    section = text.sections[outer.section]
    own, struck = ({each.id for each in one.passages(section)} for one in (inner, outer))
    return own < struck if inner.kind == "strike" else own <= struck


def _is_longer(around: Edit, edit: Edit) -> bool:
    holds_it = around.start <= edit.start and edit.end <= around.end
    return holds_it and around.end - around.start > edit.end - edit.start + 1  # by more than a space
