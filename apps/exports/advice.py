"""The memo's recommendation. It follows by rule from the stored verdicts, and no model words it."""

from collections.abc import Sequence
from functools import cached_property

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from apps.desk.bundle import Bundle
from apps.desk.entries import DeskEntry, PanelTest

LEADING = 4  # amendments that have a page each; the rest are in an annex
VERDICT_ORDER = ("confirmed", "unconfirmed", "untested", "harmful")


class Advice:
    """The amendments in order of merit, and what to do with them."""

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
        return sorted(self.ranked[:LEADING], key=lambda entry: entry.number)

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
                f"Take the package whole: a fresh panel confirmed it, but never saw {named(untested)} alone."
            )
        advice = []
        if len(confirmed) == len(self.ranked) > 1 and of_the_whole == "unconfirmed":
            advice.append(
                f"choose among {named(confirmed)}, which a fresh panel confirmed only one at a time"
            )
        elif confirmed:
            advice.append(f"take forward {named(confirmed)}, which a fresh panel confirmed")
        if unconfirmed:
            advice.append(f"hold back {named(unconfirmed)}, which showed no reliable gain")
        if untested:
            advice.append(f"test {named(untested)} before relying on {'them' if len(untested) > 1 else 'it'}")
        if harmful:
            advice.append(f"drop {named(harmful)}, which a fresh panel found harmful")
        sentence = "; ".join(advice)
        return f"{sentence[0].upper()}{sentence[1:]}."

    def _numbers_with(self, verdict: str) -> list[int]:
        return [entry.number for entry in self.ranked if verdict_today(entry) == verdict]

    def _without_amendments(self) -> str:
        """Only a run's memo can have none. It advises leaving the text only if a panel chose to."""
        outcome = self._bundle.runs[0].outcome
        assert outcome
        reason, text_won = outcome.unamended
        if not outcome.amendable:
            return ""
        if any(each.verdict != "harmful" for each in outcome.amendments):
            reason, text_won = "Those that were not found harmful breach the brief.", False
            if not outcome.verdicts.get("harmful"):
                reason = "Every one that was drafted breaches the brief."
        elif outcome.amendments:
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
    def incomplete(self) -> bool:
        print_ = self._bundle.print
        outcomes = (run.outcome for run in self._bundle.runs if run.outcome)
        gaps = (each.coverage.not_examined or each.undecided for each in outcomes)
        return any(gaps) or print_.pages_read < (print_.pages or 0)


def named(numbers: Sequence[int]) -> str:
    """Such as "amendments 1 and 3". Empty if there are none."""
    if len(numbers) > 2 * LEADING:
        return f"{len(numbers)} amendments"
    named = get_text_list([str(number) for number in sorted(numbers)], "and")
    return f"amendment{pluralize(len(numbers))} {named}" if numbers else ""


def verdict_today(entry: DeskEntry) -> str:
    test = entry.amendment.confirmation
    return test.verdict_today if test else entry.amendment.verdict
