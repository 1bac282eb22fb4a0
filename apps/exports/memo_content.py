"""What the memo says and in what order. Every judgement in it is made here, by rule, from stored figures."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from apps.amendments.confirmation import GroupGain
from apps.amendments.marking import MarkedParagraph, excerpt, marked
from apps.desk.bundle import Bundle
from apps.desk.entries import DeskEntry, PanelTest, entries_of
from apps.desk.models import Item, Retest, Step
from apps.procedures.forms import described
from apps.procedures.shared.impact.note import NOTE_EVENT
from apps.render.charts import Bar, bar_chart
from apps.runs.models import Run

LEADING = 4  # amendments that have a page each; the rest are in an annex
GROUPS_AT_EACH_END = 4
CHARTED = 12
VERDICT_ORDER = ("confirmed", "unconfirmed", "untested", "harmful")


class GroupGains(NamedTuple):
    """The groups that fared worst and best, how many there are in all, and their chart."""

    shown: Sequence[GroupGain]
    of: int
    chart: str


class Memo:
    """The content of the memo, as its templates read it."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self.whole: PanelTest | None = bundle.score.current
        if self.whole and self.whole.confirmation.gain is None:
            self.whole = None

    @cached_property
    def ranked(self) -> list[DeskEntry]:
        """By verdict, and then by the low end of the gain's interval."""

        def rank(entry: DeskEntry) -> tuple[int, float]:
            test = entry.amendment.confirmation
            low = (test.low or 0) if test else 0
            return VERDICT_ORDER.index(entry.amendment.verdict), -low

        return sorted(self._bundle.entries, key=rank)

    @property
    def leading(self) -> list[DeskEntry]:
        return self.ranked[:LEADING]

    @property
    def further(self) -> list[DeskEntry]:
        return sorted(self.ranked[LEADING:], key=lambda entry: entry.position)

    @property
    def finding(self) -> str:
        """The leading run's verdict on the whole text, if that was this print."""
        if self._bundle.card.reason_for_no_advice:
            return ""
        run = next(iter(self._bundle.runs), None)
        return run.outcome.finding if run and run.outcome and run.print_id == self._bundle.print.pk else ""

    @property
    def recommendation(self) -> str:
        if reason := self._bundle.card.reason_for_no_advice:
            return f"None is given, since {reason}."
        if not self.ranked:
            return self._without_amendments()
        confirmed, unconfirmed, untested, harmful = (self._numbers_with(each) for each in VERDICT_ORDER)
        whole = self.whole.confirmation if self.whole else None
        of_the_whole = whole.verdict_today if whole else None
        if of_the_whole == "harmful":
            return "Do not take these amendments forward together: a fresh panel found the whole harmful."
        if of_the_whole == "confirmed" and untested and not unconfirmed and not harmful:
            return (
                f"Take the package whole: a fresh panel confirmed it, but never saw {_named(untested)} alone."
            )
        advice = []
        if confirmed:
            advice.append(f"take forward {_named(confirmed)}, which a fresh panel confirmed")
        if unconfirmed:
            advice.append(f"hold back {_named(unconfirmed)}, which showed no reliable gain")
        if untested:
            advice.append(
                f"test {_named(untested)} before relying on {'them' if len(untested) > 1 else 'it'}"
            )
        if harmful:
            advice.append(f"drop {_named(harmful)}, which a fresh panel found harmful")
        sentence = "; ".join(advice)
        return f"{sentence[0].upper()}{sentence[1:]}."

    def _numbers_with(self, verdict: str) -> list[int]:
        return [entry.number for entry in self.ranked if _verdict_today(entry) == verdict]

    def _without_amendments(self) -> str:
        """Only a run's memo can have none. It advises leaving the text only if a panel chose to."""
        outcome = self.runs[0]["outcome"]
        reason, text_won = outcome.unamended
        if not outcome.amendable:
            return ""
        if outcome.amendments:
            reason, text_won = "A fresh panel found every amendment harmful.", True
        if self.finding:
            return f"No amendment is proposed. {reason}".strip()
        if self.incomplete:
            doubt = "The work is too incomplete to say that the text should stand."
            return f"No amendment is proposed. {reason} {doubt}"
        if text_won:
            return f"Leave the text as it stands. {reason}"
        return f"No amendment is proposed. {reason} That does not show that the text should stand."

    @property
    def checks(self) -> Iterator[str]:
        """What a reader should check before relying on the memo."""
        entries = self._bundle.entries
        if flagged := _named([each.number for each in entries if each.conforming_flags]):
            yield f"Other passages may need conforming changes for {flagged}."
        tests = (each.amendment.confirmation for each in entries)
        yield from dict.fromkeys(test.doubt for test in tests if test and test.doubt)
        uncontrolled = [each.number for each in entries if _verdict_today(each) != each.amendment.verdict]
        if uncontrolled:
            yield f"The test of {_named(uncontrolled)} had no controls, which confirming now takes."
        if stale := _named([each.number for each in entries if each.score.outdated]):
            yield f"The text has changed since the last test of {stale}."
        undecided = [each.number for each in entries if each.item and each.item.status == Item.Status.OPEN]
        if undecided:
            yield f"Nobody has yet accepted {_named(undecided)} on review."
        if self._bundle.print.withdrawn:
            yield "This print has been withdrawn."
        elif self._bundle.print.superseded:
            yield "The bill has a later print."
        notes = len(self._bundle.print.warnings) + sum(len(each["outcome"].notices) for each in self.runs)
        if notes:
            yield f"“Method and limits” has {notes} note{pluralize(notes)} on the reading and the run."

    @property
    def incomplete(self) -> bool:
        print_ = self._bundle.print
        gaps = (each["outcome"].coverage.not_examined or each["outcome"].undecided for each in self.runs)
        return any(gaps) or print_.pages_read < (print_.pages or 0)

    @property
    def reviewers(self) -> str:
        entries = self._bundle.entries
        accepted = [each.item for each in entries if each.item and each.item.status == Item.Status.ACCEPTED]
        steps = Step.objects.filter(item__in=accepted, action="accepted it").select_related("actor")
        last_to_accept = {step.item_id: str(step.actor) for step in steps}
        names = get_text_list(sorted(set(last_to_accept.values())), "and")
        if not accepted:
            return ""
        if len(accepted) < len(entries):
            return f"{names} ({len(accepted)} of {len(entries)} amendments)"
        return str(names)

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
        keys = dict.fromkeys(each.section for each in alterations)
        return [excerpt(list(marked(self._bundle.text.sections[key], alterations))) for key in keys]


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


def _named(numbers: Sequence[int]) -> str:
    """Such as "amendments 1 and 3". Empty if there are none."""
    if len(numbers) > 2 * LEADING:
        return f"{len(numbers)} amendments"
    named = get_text_list([str(number) for number in sorted(numbers)], "and")
    return f"amendment{pluralize(len(numbers))} {named}" if numbers else ""


def _verdict_today(entry: DeskEntry) -> str:
    test = entry.amendment.confirmation
    return test.verdict_today if test else entry.amendment.verdict
