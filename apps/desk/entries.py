"""Amendments as the desk and the exports show them: worded in the bill's style, with their tests."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from apps.amendments.alteration import Alteration
from apps.amendments.amendment import Amendment, amendment_of
from apps.amendments.anchors import PrintText
from apps.amendments.confirmation import Confirmation
from apps.amendments.conforming_changes import AffectedPassage, ConformingFlag
from apps.amendments.marking import MarkedParagraph, marked
from apps.amendments.wording.style import WordingStyle
from apps.desk.models import Item, Retest
from apps.desk.reading_cache import dependants_in, fingerprint, text_of
from apps.journal.models import Job, Result
from apps.runs.models import Run


class PanelTest(NamedTuple):
    """One panel's test of some words, made in a run or in a re-test."""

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
    """The tests of an amendment or a package, and which of them were of its present words."""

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
        """The newest test of earlier words, if the present ones have none."""
        return None if self.current else next(iter(self.tests), None)


@dataclass
class DeskEntry:
    """An amendment as it is shown: worded, with its tests and where it came from."""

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
    stated_by: str = ""  # whoever on the staff wrote its statement

    @property
    def position(self) -> tuple[int, bool, int]:
        alteration = self.amendment.alteration
        return self.text.order[alteration.passage], bool(alteration.text), self.amendment.cited[0]

    @cached_property
    def conforming_flags(self) -> list[ConformingFlag]:
        main, *further = self.amendment.alterations
        flags = dependants_in(self.text).disturbed_by(main, *further)
        if further and self.item and self.item.conforming_in_doubt:
            sections = [(self.text.sections[each.section], each) for each in further]
            changed = [AffectedPassage(section, each.passages(section)[0]) for section, each in sections]
            flags.insert(0, ConformingFlag("It was reworded after its changes were written for", changed))
        return flags

    @cached_property
    def rows(self) -> list[MarkedParagraph]:
        alterations = self.amendment.alterations
        sections = (self.text.sections[key] for key in dict.fromkeys(each.section for each in alterations))
        return [row for section in sections for row in marked(section, alterations) if row.changed]

    @property
    def fingerprint(self) -> str:
        return self.score.fingerprint

    @property
    def effect(self) -> str:
        """What it does, in plain words. Empty if neither staff nor a model have said."""
        if self.stated_by:
            return self.amendment.statement
        return self.amendment.explanation.effect if self.amendment.explanation else ""


def jobs_behind(entries: Sequence[DeskEntry], *scores: TestHistory) -> list[Job]:
    """The jobs that proposed these amendments, and those whose tests still stand."""
    tests = (score.current for score in (*scores, *(entry.score for entry in entries)))
    proposing = (entry.run.job for entry in entries if entry.run)
    return [*proposing, *(test.source.job for test in tests if test)]


def worded(text: PrintText, alterations: Sequence[Alteration], style: WordingStyle) -> Amendment:
    """The main alteration and those that go with it, as a clerk would word them for this print."""
    main, *conforming = alterations
    amendment = amendment_of(text.locator(main.section), main, style)
    amendment.conform(text, conforming, style)
    return amendment


def entries_of_run(run: Run, text: PrintText, style: WordingStyle) -> list[DeskEntry]:
    assert run.outcome
    found = []
    for number, origin in enumerate(run.outcome.amendments, 1):
        score = TestHistory(fingerprint(text, origin.alterations), _tests_in_run(run, text, origin, number))
        amendment = worded(text, origin.alterations, style)
        amendment.explain(origin.explanation, style)
        amendment.set_aside = origin.set_aside
        print_id = None if run.outcome.starting_text else run.print_id
        address = f"{run.get_absolute_url()}#amendment-{number}"
        found.append(
            DeskEntry(number, _with_verdict(amendment, score), text, print_id, score, address, run, origin)
        )
    return found


def entries_of(items: Iterable[Item], style: WordingStyle) -> list[DeskEntry]:
    items = list(items)
    runs = Run.objects.select_related("job").in_bulk({item.run_id for item in items if item.run_id})
    retests = list(
        Retest.objects.filter(print__bill__in={item.bill_id for item in items}).select_related("job", "print")
    )
    _load_results(list(runs.values()), retests)
    print_ids = {item.print_id for item in items} | {run.print_id for run in runs.values()}
    texts = {print_id: text_of(print_id) for print_id in print_ids}
    return [_entry_of(item, runs.get(item.run_id), retests, texts, style) for item in items]


def _entry_of(
    item: Item, run: Run | None, retests: list[Retest], texts: dict[UUID, PrintText], style: WordingStyle
) -> DeskEntry:
    text = texts[item.print_id]
    own = fingerprint(text, item.alterations)
    tests = [
        PanelTest(retest.confirmations[words], words, retest)
        for retest in retests
        for words in dict.fromkeys([own, retest.words_tested_of(item)])
        if words in retest.confirmations
    ]
    origin = None
    edited = False
    if run and run.outcome and item.number_in_run:
        origin = run.outcome.amendments[item.number_in_run - 1]
        tests += _tests_in_run(run, texts[run.print_id], origin, item.number_in_run)
        edited = fingerprint(texts[run.print_id], origin.alterations) != own
    score = TestHistory(own, tests)
    amendment = worded(text, item.alterations, style)
    if origin and not edited:
        amendment.explain(origin.explanation, style)
    elif not origin and amendment.conforming:  # a member's further changes matter as much as the first
        amendment.statement = " ".join(worded(text, [each], style).statement for each in item.alterations)
    amendment.statement = item.statement or amendment.statement
    return DeskEntry(
        number=item.number,
        amendment=_with_verdict(amendment, score),
        text=text,
        print_id=item.print_id,
        score=score,
        address=item.get_absolute_url(),
        run=run,
        origin=origin,
        edited=edited,
        item=item,
        stated_by="staff" if item.statement else "",
    )


def tests_among(retests: Iterable[Retest]) -> list[PanelTest]:
    return [PanelTest(each.confirmation, each.fingerprint, each) for each in retests if each.confirmation]


def _load_results(runs: list[Run], retests: list[Retest]) -> None:
    """In one query, where each would make its own."""
    jobs = [each.pk for each in runs] + [each.pk for each in retests]
    found = dict(Result.objects.filter(job__in=jobs).values_list("job_id", "data"))
    for run in runs:
        if run.pk in found:
            run.outcome = run.procedure.outcome_type.model_validate(found[run.pk])
    for retest in retests:
        retest.result = found.get(retest.pk) or {}


def _tests_in_run(run: Run, text: PrintText, origin: Amendment, number: int) -> list[PanelTest]:
    if origin.confirmation is None:
        return []
    return [
        PanelTest(origin.confirmation, fingerprint(text, origin.alterations), run, f"#amendment-{number}")
    ]


def _with_verdict(amendment: Amendment, score: TestHistory) -> Amendment:
    if score.current:
        amendment.confirmation = score.current.confirmation
        amendment.verdict = amendment.confirmation.verdict
    return amendment
