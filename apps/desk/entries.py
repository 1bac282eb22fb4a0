"""Amendments as the desk and the exports show them: worded for today's chamber, with their evidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from apps.amendments.amendment import Amendment, amendment_of
from apps.amendments.anchors import PrintText
from apps.amendments.confirmation import Confirmation
from apps.amendments.conforming_changes import ConformingFlag
from apps.amendments.marking import MarkedParagraph, marked
from apps.amendments.wording.style import WordingStyle
from apps.desk.models import Item, Retest
from apps.desk.reading_cache import dependants_in, fingerprint, text_of
from apps.journal.models import Job, Result
from apps.runs.models import Run


class PanelTest(NamedTuple):
    confirmation: Confirmation
    fingerprint: str
    source: Run | Retest
    anchor: str = ""  # on a run's page

    @property
    def address(self) -> str:
        return self.source.get_absolute_url() + self.anchor

    @property
    def trial(self) -> bool:
        return self.source.job.trial


@dataclass
class TestHistory:
    fingerprint: str
    tests: Sequence[PanelTest]  # the newest first

    @property
    def of_these_words(self) -> list[PanelTest]:
        return [each for each in self.tests if each.fingerprint == self.fingerprint]

    @property
    def current(self) -> PanelTest | None:
        """The newest, not the best."""
        return next(iter(self.of_these_words), None)

    @property
    def outdated(self) -> PanelTest | None:
        return None if self.current else next(iter(self.tests), None)


@dataclass
class DeskEntry:
    number: int
    amendment: Amendment  # with the verdict of its current test, if it has one
    text: PrintText
    print_id: UUID | None  # None for the mediator's draft of an answer
    score: TestHistory
    address: str
    run: Run | None = None
    origin: Amendment | None = None  # as that run left it
    edited: bool = False  # since then
    item: Item | None = None

    @property
    def position(self) -> tuple[int, bool, int]:
        alteration = self.amendment.alteration
        return self.text.order[alteration.passage], bool(alteration.text), self.amendment.cited[0]

    @cached_property
    def disturbances(self) -> list[ConformingFlag]:
        return dependants_in(self.text).disturbed_by(self.amendment.alteration)

    @cached_property
    def rows(self) -> list[MarkedParagraph]:
        alteration = self.amendment.alteration
        return [row for row in marked(self.text.sections[alteration.section], [alteration]) if row.changed]


def jobs_behind(entries: Sequence[DeskEntry], *scores: TestHistory) -> list[Job]:
    """Those that proposed them, and those whose tests stand."""
    tests = (score.current for score in (*scores, *(entry.score for entry in entries)))
    proposing = (entry.run.job for entry in entries if entry.run)
    return [*proposing, *(test.source.job for test in tests if test)]


def entries_of_run(run: Run, text: PrintText, chamber: WordingStyle) -> list[DeskEntry]:
    assert run.outcome
    found = []
    for number, origin in enumerate(run.outcome.amendments, 1):
        score = TestHistory(fingerprint(text, [origin.alteration]), _tested_in(run, text, origin, number))
        worded = amendment_of(text.locator(origin.alteration.section), origin.alteration, chamber)
        worded.set_aside = origin.set_aside
        print_id = None if run.outcome.starting_text else run.print_id
        address = f"{run.get_absolute_url()}#amendment-{number}"
        found.append(DeskEntry(number, _judged(worded, score), text, print_id, score, address, run, origin))
    return found


def entries_of(items: Iterable[Item], chamber: WordingStyle) -> list[DeskEntry]:
    items = list(items)
    runs = Run.objects.select_related("job").in_bulk({item.run_id for item in items if item.run_id})
    retests = list(
        Retest.objects.filter(print__bill__in={item.bill_id for item in items}).select_related("job")
    )
    _load_results(list(runs.values()), retests)
    texts = {key: text_of(key) for key in {each.print_id for each in (*items, *runs.values())}}  # type: ignore[attr-defined]
    found = []
    for item in items:
        text, alteration = texts[item.print_id], item.alteration
        run, origin, own = runs.get(item.run_id), None, fingerprint(text, [alteration])
        tests = tests_among(each for each in retests if each.item_id == item.pk or each.fingerprint == own)
        if run and run.outcome and item.number_in_run:
            origin = run.outcome.amendments[item.number_in_run - 1]
            tests += _tested_in(run, texts[run.print_id], origin, item.number_in_run)
        edited = bool(run and origin and fingerprint(texts[run.print_id], [origin.alteration]) != own)
        worded, score = (
            amendment_of(text.locator(alteration.section), alteration, chamber),
            TestHistory(own, tests),
        )
        worded.statement = item.statement or worded.statement
        address = item.get_absolute_url()
        found.append(
            DeskEntry(
                item.number,
                _judged(worded, score),
                text,
                item.print_id,
                score,
                address,
                run,
                origin,
                edited,
                item,
            )
        )
    return found


def tests_among(retests: Iterable[Retest]) -> list[PanelTest]:
    return [PanelTest(each.confirmation, each.fingerprint, each) for each in retests if each.confirmation]


def _load_results(runs: list[Run], retests: list[Retest]) -> None:
    """In one query, where each would make its own."""
    jobs = [each.pk for each in runs] + [each.pk for each in retests]
    found = dict(Result.objects.filter(job__in=jobs).values_list("job_id", "data"))
    for run in (each for each in runs if each.pk in found):
        run.outcome = run.procedure.outcome_type.model_validate(found[run.pk])
    for retest in retests:
        retest.confirmation = Confirmation.model_validate(found[retest.pk]) if retest.pk in found else None


def _tested_in(run: Run, text: PrintText, origin: Amendment, number: int) -> list[PanelTest]:
    if origin.confirmation is None:
        return []
    return [
        PanelTest(origin.confirmation, fingerprint(text, [origin.alteration]), run, f"#amendment-{number}")
    ]


def _judged(amendment: Amendment, score: TestHistory) -> Amendment:
    if score.current:
        amendment.confirmation = score.current.confirmation
        amendment.verdict = amendment.confirmation.verdict
    return amendment
