"""What the memo says after its first page, and in what order."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from apps.amendments.confirmation import GroupGain
from apps.amendments.marking import MarkedParagraph, excerpt, marked
from apps.desk.bundle import Bundle
from apps.desk.entries import DeskEntry, entries_of
from apps.desk.models import Item, Retest
from apps.exports.advice import Advice
from apps.procedures.forms import described
from apps.procedures.shared.impact.note import NOTE_EVENT
from apps.render.charts import Bar, bar_chart
from apps.runs.models import Run

GROUPS_AT_EACH_END = 4
CHARTED = 12


class GroupGains(NamedTuple):
    """The groups that fared worst and best, how many there are in all, and their chart."""

    shown: Sequence[GroupGain]
    of: int
    chart: str


class Memo:
    """The evidence and the annexes of the memo, as its templates read it."""

    def __init__(self, bundle: Bundle, advice: Advice) -> None:
        self._bundle = bundle
        self.whole, self.ranked = advice.whole, advice.ranked
        self.leading, self.further = advice.leading, advice.further

    @cached_property
    def runs(self) -> list[dict[str, Any]]:
        return [
            {
                "run": run,
                "outcome": run.outcome,
                "settings": described(run.current_settings),
                "display": run.display,
            }
            for run in self._bundle.runs
        ]

    @property
    def ways_of_asking(self) -> set[str]:
        """How the panels behind it were asked. A job from before impact notes is in neither way."""
        jobs = [run.job for run in self._bundle.runs] + [retest.job for retest in self.retests]
        noted = (job for job in jobs if job.events.filter(kind=NOTE_EVENT).exists())
        return {"two steps" if job.in_two_steps else "direct" for job in noted}

    @property
    def retests(self) -> list[Retest]:
        tests = (self.whole, *(entry.score.current for entry in self._bundle.entries))
        return list(dict.fromkeys(test.source for test in tests if test and isinstance(test.source, Retest)))

    @cached_property
    def rejected(self) -> list[tuple[DeskEntry, str]]:
        """The amendments that were left out, each with the reason."""
        bundle = self._bundle
        entries = list(bundle.left_out)
        if not isinstance(bundle.subject, Run):
            outside = bundle.subject.bill.items.filter(status=Item.Status.REJECTED).exclude(
                packages=bundle.subject
            )
            entries += entries_of(outside, bundle.style)
        return [(entry, _why_left_out(entry)) for entry in entries]

    @property
    def tested(self) -> list[DeskEntry]:
        return [
            each for each in self.ranked if (test := each.amendment.confirmation) and test.gain is not None
        ]

    @property
    def gains_chart(self) -> str:
        tests = [(f"Amendment {each.number}", each.amendment.confirmation) for each in self.tested[:CHARTED]]
        if self.whole and len(self.ranked) > 1:
            tests.append(("All together", self.whole.confirmation))
        bars = [Bar(name, t.gain or 0, (t.low or 0, t.high or 0)) for name, t in tests if t]
        return bar_chart(bars, x="Gain, with its 95% interval") if bars else ""

    @property
    def groups(self) -> dict[int, GroupGains]:
        """By amendment, and under 0 for the whole."""
        tests = {each.number: each.amendment.confirmation for each in self.leading}
        tests[0] = self.whole.confirmation if self.whole else None
        return {number: _group_gains(test.groups) for number, test in tests.items() if test and test.groups}

    @property
    def redline(self) -> list[list[MarkedParagraph | None]]:
        alterations = self._bundle.alterations
        return [excerpt(list(marked(each, alterations))) for each in self._bundle.amended_sections.values()]


def _group_gains(groups: Sequence[GroupGain]) -> GroupGains:
    shown = list(groups)
    if len(shown) > 2 * GROUPS_AT_EACH_END:
        del shown[GROUPS_AT_EACH_END:-GROUPS_AT_EACH_END]
    bars = [Bar(f"{each.group[:1].upper()}{each.group[1:]} ({each.raters})", each.gain) for each in shown]
    return GroupGains(shown, len(groups), bar_chart(bars, x="Gain"))


def _why_left_out(entry: DeskEntry) -> str:
    if entry.item and entry.item.status == Item.Status.REJECTED:
        step = entry.item.steps.filter(action="rejected it").last()
        return f"{step}. {step.text}".strip() if step else ""
    return entry.amendment.set_aside
