"""One fresh panel tests each filed amendment on its own, as one job with one estimate and one cap."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError

from apps.amendments.alteration import Alteration
from apps.amendments.draft import Draft
from apps.amendments.net_changes import drafts_with
from apps.bills.models import Bill
from apps.desk.entries import DeskEntry, entries_of
from apps.desk.models import Retest
from apps.desk.reprints import carry_over
from apps.desk.retesting import RetestPlan, Selection, seating
from apps.journal.interface import JobFailedError, Journal, Work, together
from apps.journal.models import Job
from apps.markup.brief import rules_of
from apps.markup.intake import current_print
from apps.markup.models import Filing
from apps.procedures.interface import CallBatch, Estimate
from apps.procedures.settings import Settings
from apps.procedures.shared.finishing.explaining import as_proposed
from apps.procedures.shared.rating.direct import OPINION
from apps.procedures.shared.staff_brief import Screened, StaffBrief
from apps.runs.work import style_of

KIND = "markup test"


def still_to_be_decided(bill: Bill) -> Selection:
    print_ = current_print(bill)
    carry_over(bill)
    return Selection(bill, list(bill.items.filter(print=print_, filing__outcome=Filing.Outcome.PENDING)))


class MarkupTestPlan(RetestPlan):
    """A test of all the placed amendments that are still to be decided."""

    kind = KIND

    @cached_property
    def entries(self) -> list[DeskEntry]:
        assert isinstance(self.subject, Selection)
        if not self.subject.items:
            raise ValidationError("No filed amendment is both placed and still to be decided.")
        return entries_of(self.subject.items, style_of(self.subject.items[0].print))

    @cached_property
    def _parts(self) -> dict[str, list[list[Draft]] | str]:
        """By fingerprint, so that duplicates are tested once: the texts to rate, or why there are none."""
        found: dict[str, list[list[Draft]] | str] = {}
        for entry in self.entries:
            try:
                found[entry.fingerprint] = self.parts_for([entry])
            except ValidationError as error:
                found[entry.fingerprint] = error.messages[0]
        return found

    @property
    def tested(self) -> list[DeskEntry]:
        return [each for each in self.entries if isinstance(self._parts[each.fingerprint], list)]

    @property
    def left_out(self) -> list[tuple[DeskEntry, str]]:
        return [(each, why) for each in self.entries if isinstance(why := self._parts[each.fingerprint], str)]

    @property
    def rules(self) -> dict[str, Any]:
        return rules_of(self.subject.bill)

    @property
    def shown(self) -> list[object]:
        return [*super().shown, self.rules]

    def estimate(self) -> Estimate:
        testable = [each for each in self._parts.values() if isinstance(each, list)]
        if not testable:
            raise ValidationError(f"None of them can be tested. {self.left_out[0][1]}")
        parts = [part for each in testable for part in each]
        estimate = self.estimate_for(parts)
        if not self.rules:
            return estimate
        length = self.shared_length(parts)
        screening = CallBatch(
            len(testable), len(testable), length, length + len(str(self.rules)), OPINION, tier="strong"
        )
        return replace(estimate, batches=[*estimate.batches, screening])

    def stored(self) -> dict[str, Any]:
        each = {
            str(entry.item.pk): {
                "fingerprint": entry.fingerprint,
                "alterations": [one.model_dump(mode="json") for one in entry.amendment.alterations],
            }
            for entry in self.tested
            if entry.item
        }
        return {"alterations": [], "each": each, "brief": self.rules}


def load(job: Job) -> Work:
    retest = Retest.objects.select_related("print__bill", "pool").get(pk=job.pk)
    seat = seating(retest, job)
    changes = {
        each["fingerprint"]: [Alteration.model_validate(one) for one in each["alterations"]]
        for each in retest.each.values()
    }

    async def work(journal: Journal) -> dict[str, Any]:
        panels, text = seat(journal)
        brief = StaffBrief(Settings(**retest.brief), text.provisions)

        async def screen(words: str) -> Screened:
            drafts = drafts_with(text.provisions, changes[words])
            printed = Draft.of(drafts[0].provision)
            return await brief.screen(journal, f"screen/{words[:16]}", text, printed, as_proposed(drafts))

        results = await panels.test({words[:16]: own for words, own in changes.items()})
        # Too few answers are no result, and a call that failed clears nothing.
        rated = {words: each for words, each in zip(changes, results, strict=True) if each.gain is not None}
        if not rated:
            raise JobFailedError("Too few personas rated both versions of any amendment.")
        findings = await together(map(screen, changes), at_once=journal.concurrency)
        return {
            "confirmations": {words: each.model_dump(mode="json") for words, each in rated.items()},
            "breaches": {
                words: each.breach for words, each in zip(changes, findings, strict=True) if each.checked
            },
        }

    return work
