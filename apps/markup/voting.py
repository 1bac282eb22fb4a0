"""The order in which a chamber takes amendments, and which of them fall when another is adopted."""

from collections.abc import Sequence

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import PrintText
from apps.amendments.clashes import clashes_in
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
        offset = first.edits[0].start if first.edits else 0
        within = (
            self._sections[section.key],
            is_new,
            strikes_all,
            place,
            bool(first.text),
            first.kind == "strike",
            offset,
        )
        if not self._is_westminster:
            return within
        return section.kind == "front", section.kind == "schedule", is_new != self._is_report_stage, *within

    def _reach(self, alterations: Sequence[Alteration]) -> int:
        """The words that it strikes and inserts, which is as near as code comes to how far it reaches."""
        pieces = (piece for each in alterations for piece in each.redline(self._text.sections[each.section]))
        return sum(len(piece.text.split()) for piece in pieces if piece.kind != "kept")


def swallows(text: PrintText, later: Sequence[Alteration], earlier: Sequence[Alteration]) -> bool:
    """Whether they clash only in that the later strikes a provision which the earlier has changed.

    A chamber may still strike what it has amended, so the later does not fall.
    """
    if not any(each.kind == "strike" for each in later):
        return False
    both = [*later, *earlier]
    return all(
        both[clash.one].kind == "strike" and _is_inside(text, both[clash.other], both[clash.one])
        for clash in clashes_in(text, both, len(later))
    )


def in_effect(text: PrintText, alterations: Sequence[Alteration]) -> list[Alteration]:
    """Without those that are inside a provision which another strikes."""
    gone = set()
    for clash in clashes_in(text, alterations):
        for outer, inner in ((clash.one, clash.other), (clash.other, clash.one)):
            if alterations[outer].kind == "strike" and _is_inside(
                text, alterations[inner], alterations[outer]
            ):
                gone.add(inner)
    return [each for number, each in enumerate(alterations) if number not in gone]


def _is_inside(text: PrintText, inner: Alteration, strike: Alteration) -> bool:
    section = text.sections[strike.section]
    own, struck = ({each.id for each in one.passages(section)} for one in (inner, strike))
    return own < struck if inner.kind == "strike" else own <= struck
