"""Amendments that are to go forward together: a package from the desk, or what one run proposed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from apps.accuracy.card import AccuracyCard
from apps.amendments.alteration import Alteration
from apps.amendments.amendment import alterations_kept
from apps.amendments.anchors import PrintText
from apps.amendments.clashes import Kind, clashes_in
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
from apps.reader.document import Section
from apps.runs.models import Run
from apps.runs.work import style_of


class Conflict(NamedTuple):
    """Two amendments that cannot both be made, and why."""

    one: DeskEntry
    other: DeskEntry
    problem: str

    def __str__(self) -> str:
        return f"Amendments {self.one.number} and {self.other.number} {self.problem}."


@dataclass
class Bundle:
    """The amendments of a package or of a run, ready to be shown, tested or exported together."""

    subject: Run | Package
    print: Print
    text: PrintText
    style: WordingStyle
    entries: list[DeskEntry]  # in the print's order
    left_out: list[DeskEntry]  # each says why in `set_aside`
    runs: list[Run]

    @classmethod
    def of(cls, subject: Run | Package) -> "Bundle":
        return _of_run(subject) if isinstance(subject, Run) else _of_package(subject)

    @property
    def alterations(self) -> list[Alteration]:
        return [each for entry in self.entries for each in entry.amendment.alterations]

    @property
    def amended_sections(self) -> dict[str, Section]:
        """The sections that it changes, by key, in the print's order."""
        touched = {each.section for each in self.alterations}
        return {key: section for key, section in self.text.sections.items() if key in touched}

    @cached_property
    def conflicts(self) -> list[Conflict]:
        return conflicts_among(self.entries)

    @cached_property
    def score(self) -> TestHistory:
        """The tests of the whole bundle. One made elsewhere counts if it was of these very words."""
        own = fingerprint(self.text, self.alterations)
        subject = self.subject
        tests = tests_among(subject.retests.select_related("job")) if isinstance(subject, Package) else []
        elsewhere = list(self.entries[0].score.tests) if len(self.entries) == 1 else []
        for run in self.runs:
            if run.outcome and run.outcome.package:
                kept = alterations_kept(run.outcome.amendments)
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
    if not entries:
        return []
    owners = [place for place, entry in enumerate(entries) for _ in entry.amendment.alterations]
    clashes = clashes_in(entries[0].text, [each for entry in entries for each in entry.amendment.alterations])
    problems = {(owners[each.one], owners[each.other]): each.problem for each in reversed(clashes)}
    return [
        Conflict(entries[one], entries[other], problem) for (one, other), problem in sorted(problems.items())
    ]


def rivals_of(
    items: Sequence[Item], others: Sequence[Item], *, in_turn: bool = False
) -> dict[UUID, dict[Item, Kind]]:
    """For each of `items`, by its id: those among both lists that it clashes with. All are on one print.

    Nothing is worded, and the others are not compared with one another, so it is quick for hundreds.
    """
    found: dict[UUID, dict[Item, Kind]] = {item.pk: {} for item in items}
    if not items:
        return found
    owned = [(item, each) for item in (*items, *others) for each in item.alterations]
    first = sum(item.pk in found for item, _ in owned)
    for clash in clashes_in(text_of(items[0].print_id), [each for _, each in owned], first, in_turn=in_turn):
        one, other = owned[clash.one][0], owned[clash.other][0]
        found[one.pk].setdefault(other, clash.kind)
        if other.pk in found:
            found[other.pk].setdefault(one, clash.kind)
    return found


def conflicts_on_desk(entries: list[DeskEntry], prints: Iterable[Print]) -> list[Conflict]:
    """On each of the prints, among the amendments that have a place in it and are not rejected."""
    standing = [each for each in entries if each.item and each.item.status != Item.Status.REJECTED]
    conflicts = []
    for print_ in prints:
        conflicts += conflicts_among([each for each in standing if each.print_id == print_.pk])
    return conflicts


def _of_run(run: Run) -> Bundle:
    assert run.outcome
    clauses = run.outcome.starting_text
    style = style_of(run.print)
    text = PrintText([starting_section(clauses)]) if clauses else text_of(run.print_id)
    kept, left_out = _kept_and_left_out(entries_of_run(run, text, style))
    return Bundle(run, run.print, text, style, kept, left_out, [run])


def _of_package(package: Package) -> Bundle:
    print_ = package.current_print()
    style = style_of(print_)
    entries = entries_of(package.items.all(), style)
    for entry in entries:
        assert entry.item
        if entry.item.status == Item.Status.REJECTED:
            entry.amendment.set_aside = "It was rejected on review."
        elif entry.print_id != print_.pk:
            entry.amendment.set_aside = "It has no place in the current print."
    runs = list({entry.run.pk: entry.run for entry in entries if entry.run}.values())
    kept, left_out = _kept_and_left_out(entries)
    return Bundle(package, print_, text_of(print_.pk), style, kept, left_out, runs)


def _kept_and_left_out(entries: list[DeskEntry]) -> tuple[list[DeskEntry], list[DeskEntry]]:
    kept = sorted((each for each in entries if not each.amendment.set_aside), key=lambda each: each.position)
    return kept, [each for each in entries if each.amendment.set_aside]
