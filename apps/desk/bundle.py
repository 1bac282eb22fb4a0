"""Amendments that are to go forward together: a package from the desk, or what one run proposed."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from apps.accuracy.card import AccuracyCard
from apps.amendments.alteration import Alteration
from apps.amendments.anchors import PrintText
from apps.amendments.clashes import clashes_in
from apps.amendments.wording.style import WordingStyle
from apps.bills.models import Print
from apps.desk.entries import (
    DeskEntry,
    PanelTest,
    TestHistory,
    entries_of,
    entries_of_run,
    jobs_behind,
    tests_among,
)
from apps.desk.models import Item, Package
from apps.desk.reading_cache import fingerprint, text_of
from apps.procedures.shared.starting_text import starting_section
from apps.runs.models import Run
from apps.runs.work import chamber_of


class Conflict(NamedTuple):
    one: DeskEntry
    other: DeskEntry
    problem: str

    def __str__(self) -> str:
        return f"Amendments {self.one.number} and {self.other.number} {self.problem}."


@dataclass
class Bundle:
    subject: Run | Package
    print: Print
    text: PrintText
    chamber: WordingStyle
    entries: list[DeskEntry]  # in the print's order
    left_out: list[DeskEntry]  # each says why in `set_aside`
    runs: list[Run]

    @classmethod
    def of(cls, subject: Run | Package) -> "Bundle":
        return _of_run(subject) if isinstance(subject, Run) else _of_package(subject)

    @property
    def alterations(self) -> list[Alteration]:
        return [entry.amendment.alteration for entry in self.entries]

    @cached_property
    def conflicts(self) -> list[Conflict]:
        return conflicts_among(self.entries)

    @cached_property
    def score(self) -> TestHistory:
        """A test made elsewhere counts if it was of these very words."""
        own, subject = fingerprint(self.text, self.alterations), self.subject
        tests = tests_among(subject.retests.select_related("job")) if isinstance(subject, Package) else []
        elsewhere = list(self.entries[0].score.tests) if len(self.entries) == 1 else []
        for run in self.runs:
            if run.outcome and run.outcome.package:
                kept = [each.alteration for each in run.outcome.amendments if not each.set_aside]
                text = self.text if run is subject else text_of(run.print_id)
                elsewhere.append(PanelTest(run.outcome.package, fingerprint(text, kept), run, "#package"))
        known = {each.source for each in tests}
        tests += [each for each in elsewhere if each.fingerprint == own and each.source not in known]
        return TestHistory(own, sorted(tests, key=lambda each: each.source.job.created, reverse=True))

    @cached_property
    def card(self) -> AccuracyCard:
        return AccuracyCard.of(*(run.job for run in self.runs), *jobs_behind(self.entries, self.score))


def conflicts_among(entries: list[DeskEntry]) -> list[Conflict]:
    """They must all be on one print."""
    clashes = clashes_in(entries[0].text, [each.amendment.alteration for each in entries]) if entries else []
    return [Conflict(entries[clash.one], entries[clash.other], clash.problem) for clash in clashes]


def conflicts_on_desk(entries: list[DeskEntry], print_: Print) -> list[Conflict]:
    """Among those that are not rejected, and have a place in the print."""
    placed = (each for each in entries if each.print_id == print_.pk)
    return conflicts_among([e for e in placed if e.item and e.item.status != Item.Status.REJECTED])


def _of_run(run: Run) -> Bundle:
    assert run.outcome
    clauses, chamber = run.outcome.starting_text, chamber_of(run.print)
    text = PrintText([starting_section(clauses)]) if clauses else text_of(run.print_id)
    return Bundle(run, run.print, text, chamber, *_parted(entries_of_run(run, text, chamber)), [run])


def _of_package(package: Package) -> Bundle:
    print_ = package.current_print()
    entries = entries_of(package.items.all(), chamber := chamber_of(print_))
    for entry in entries:
        assert entry.item
        if entry.item.status == Item.Status.REJECTED:
            entry.amendment.set_aside = "It was rejected on review."
        elif entry.print_id != print_.pk:
            entry.amendment.set_aside = "It has no place in the current print."
    runs = list({entry.run.pk: entry.run for entry in entries if entry.run}.values())
    return Bundle(package, print_, text_of(print_.pk), chamber, *_parted(entries), runs)


def _parted(entries: list[DeskEntry]) -> tuple[list[DeskEntry], list[DeskEntry]]:
    kept = sorted((each for each in entries if not each.amendment.set_aside), key=lambda each: each.position)
    return kept, [each for each in entries if each.amendment.set_aside]
