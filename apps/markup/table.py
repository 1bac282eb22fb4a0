"""A bill's filed amendments side by side: what the table, the book and the API all show."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError

from apps.accuracy.card import AccuracyCard
from apps.amendments import money
from apps.amendments.alteration import Alteration
from apps.amendments.amendment import PlacedChange
from apps.amendments.filed.judging import TRY_AGAIN
from apps.amendments.words import spaced
from apps.bills.models import Bill
from apps.desk.bundle import rivals_of
from apps.desk.entries import DeskEntry, entries_of, jobs_behind
from apps.desk.reading_cache import text_of
from apps.desk.reprints import carry_over
from apps.markup.brief import BriefCheck
from apps.markup.effects import SECTION_NUMBER, effect_of, in_words, signed
from apps.markup.intake import current_print, words_digest
from apps.markup.models import Filing
from apps.markup.reprinted import is_printed_already
from apps.markup.voting import VotingOrder, can_both_be_adopted, in_effect, swallows
from apps.runs.work import style_of

POSITIONS = {"open": "Open", "accepted": "Accept", "rejected": "Reject"}


@dataclass(eq=False)
class Row:
    """One filed amendment, and how it stands to the others."""

    filing: Filing
    entry: DeskEntry | None  # None if it has no place in the current print
    order: int | None = None  # in the voting, from 1
    duplicates: list["Row"] = field(default_factory=list)
    clashes: list["Row"] = field(default_factory=list)
    falls_if: list["Row"] = field(default_factory=list)  # any of these, which are voted on first, is adopted
    fells: list["Row"] = field(default_factory=list)
    breaches: list[str] = field(default_factory=list)
    is_unchecked: bool = False  # against the brief's rules, which takes a model

    @cached_property
    def alterations(self) -> list[Alteration]:
        return self.entry.amendment.alterations if self.entry else []

    @property
    def address(self) -> str:
        return self.entry.address if self.entry else self.filing.get_absolute_url()

    @property
    def reason(self) -> str:
        if self.entry:
            return ""
        item = self.filing.item
        return (
            self.filing.reason or (item.anchoring_note if item else "") or "It was placed in another print."
        )

    @cached_property
    def sums(self) -> list[money.SumChange]:
        return money.sum_changes(self.entry.text, self.alterations) if self.entry else []

    @property
    def effect(self) -> str:
        return effect_of(self.entry, self.sums) if self.entry else ""

    @property
    def net_change(self) -> Decimal | None:
        return money.net_change(self.sums)

    @property
    def net_change_shown(self) -> str:
        if self.net_change is None:
            return ""
        return signed(self.net_change, next(each.currency for each in self.sums if each.role != "limit"))

    @property
    def sums_shown(self) -> list[str]:
        return [in_words(each) for each in self.sums]

    @property
    def has_uncounted_sums(self) -> bool:
        return self.entry is not None and money.has_uncounted_sums(self.entry.text, self.alterations)

    @property
    def is_edited(self) -> bool:
        """On the desk, since it was placed."""
        if not self.entry or not self.filing.placed_words:
            return False
        return words_digest(self.entry.text, self.alterations) != self.filing.placed_words

    @cached_property
    def felled_by(self) -> list["Row"]:
        """The adopted amendments that leave no room for it, if it is still to be decided."""
        if self.filing.outcome != Filing.Outcome.PENDING or not self.entry:
            return []
        adopted = (each for each in self.clashes if each.filing.outcome == Filing.Outcome.ADOPTED)
        return [each for each in adopted if not swallows(self.entry.text, self.alterations, each.alterations)]

    @property
    def position(self) -> str:
        return POSITIONS[self.filing.position]

    @property
    def decided_because(self) -> str:
        """The reason that staff gave with their position, if they gave one."""
        item = self.filing.item
        step = item.steps.filter(action=f"{item.status} it").last() if item else None
        return step.text if step else ""

    @property
    def place(self) -> str:
        """An account's long heading is left out, as its effect names it."""
        assert self.entry
        change = self.entry.amendment
        page = change.printed_page or change.page
        parts = [
            change.citation if change.section or not page else "",
            f"page {page}" if page else "",
            f"line {change.line}" if change.line else "",
        ]
        place = ", ".join(filter(None, parts))
        return place[0].upper() + place[1:]

    @property
    def changes_in_context(self) -> list[PlacedChange]:
        """Those that read differently in the bill. New text is the same there as in the amendment."""
        changes = [self.entry.amendment, *self.entry.amendment.conforming] if self.entry else []
        return [each for each in changes if not each.alteration.text]

    @property
    def gain(self) -> float | None:
        test = self.entry.amendment.confirmation if self.entry else None
        return test.gain if test else None


def _by_number(row: Row) -> Any:
    """So that 9 comes before 10, and NC9 before NC10."""
    return [
        (len(part), part) if part.isdecimal() else (0, part) for part in re.split(r"(\d+)", row.filing.number)
    ]


def _by_surname(row: Row) -> str:
    name = re.split(r" of | \(", row.filing.sponsor.casefold())[0].split()
    return " ".join(reversed(name))


# Each gives None for a row that has no such value, and those come last either way.
SORTS: dict[str, Callable[[Row], Any]] = {
    "order": lambda row: row.order,
    "number": lambda row: _by_number(row) if row.filing.number else None,
    "sponsor": lambda row: _by_surname(row) or None,
    "money": lambda row: row.net_change,
    "flags": lambda row: (len(row.breaches), len(row.clashes) + len(row.duplicates)),
    "test": lambda row: row.gain,
    "position": lambda row: row.filing.position,
    "outcome": lambda row: row.filing.outcome,
}


class Markup:
    """All of a bill's filed amendments, against its current print. `rows` are in voting order."""

    def __init__(self, bill: Bill) -> None:
        self.bill, self.print = bill, current_print(bill)
        carry_over(bill)
        self.text, self.style = text_of(self.print.pk), style_of(self.print)
        filings = list(bill.filings.select_related("item", "placed_by", "decided_on"))
        items = [each.item for each in filings if each.item and each.is_placed_in(self.print)]
        entries = dict(zip(items, entries_of(items, self.style), strict=True))
        rows = [Row(each, entries.get(each.item) if each.item else None) for each in filings]
        intakes = bill.intakes.filter(pk__in=bill.filings.values("intake"))
        unfinished = {row.filing.intake_id for row in rows if not row.entry}
        said = ((each, warning) for each in intakes for warning in each.warnings)
        standing = (warning for each, warning in said if each.pk in unfinished or TRY_AGAIN not in warning)
        self.warnings = list(dict.fromkeys(standing))
        is_report_stage = any(each.is_report_stage for each in intakes)
        self.voting = VotingOrder(self.text, self.style, is_report_stage=is_report_stage)
        self.placed = sorted(
            (row for row in rows if row.entry), key=lambda row: self.voting.key(row.alterations)
        )
        self.unplaced = [row for row in rows if not row.entry]
        self.rows = self.placed + self.unplaced
        self.brief = BriefCheck(bill, self.text)
        for order, row in enumerate(self.placed, 1):
            assert row.entry
            row.order = order
            row.breaches, row.is_unchecked = self.brief.of(row.entry)
        self._find_duplicates()
        self._find_clashes()

    def sorted_by(self, sort: str) -> list[Row]:
        """A name in `SORTS`, with a minus before it for the largest first."""
        value = SORTS.get(sort.removeprefix("-"), SORTS["order"])
        known = sorted(
            (row for row in self.rows if value(row) is not None), key=value, reverse=sort.startswith("-")
        )
        return known + [row for row in self.rows if value(row) is None]

    @cached_property
    def card(self) -> AccuracyCard:
        return AccuracyCard.of(*jobs_behind([row.entry for row in self.placed if row.entry]))

    @property
    def is_tested(self) -> bool:
        return any(row.gain is not None for row in self.placed)

    @property
    def unchecked(self) -> int:
        return sum(row.is_unchecked and row.filing.outcome == Filing.Outcome.PENDING for row in self.rows)

    @property
    def adopted(self) -> list[Row]:
        return [row for row in self.rows if row.filing.outcome == Filing.Outcome.ADOPTED]

    @cached_property
    def printed_already(self) -> list[Row]:
        """Adopted on an earlier print, and so not to be made a second time in this one."""
        return [row for row in self.adopted if is_printed_already(row.filing, self.print)]

    def as_adopted(self) -> list[Alteration]:
        """Raises ValidationError unless all that was adopted can be made."""
        rows = [row for row in self.adopted if row not in self.printed_already]
        if missing := [str(row.filing) for row in rows if not row.entry]:
            raise ValidationError(
                f"The bill as amended would lack {', '.join(missing)}. Place whatever was adopted first."
            )
        for row in rows:
            for other in set(row.clashes) & set(rows):
                if not can_both_be_adopted(self.text, row.alterations, other.alterations):
                    raise ValidationError(
                        f"{row.filing} and {other.filing} are both adopted, but clash. Edit one of them."
                    )
        return in_effect(self.text, [each for row in rows for each in row.alterations])

    def _find_duplicates(self) -> None:
        alike = defaultdict(list)
        for row in self.placed:
            alike[frozenset(map(_substance, row.alterations))].append(row)
        for rows in alike.values():
            for row in rows:
                row.duplicates = [each for each in rows if each is not row]

    def _find_clashes(self) -> None:
        by_item: dict[UUID | None, Row] = {row.filing.item_id: row for row in self.placed}
        rivals = rivals_of([row.filing.item for row in self.placed if row.filing.item], [], in_turn=True)
        for item_id, others in rivals.items():
            row = by_item[item_id]
            row.clashes = sorted((by_item[each.pk] for each in others), key=lambda each: each.order or 0)
        in_play = {
            row for row in self.placed if row.filing.outcome == Filing.Outcome.PENDING and not row.felled_by
        }
        for row in self.placed:
            for earlier in row.clashes if row in in_play else ():
                if (earlier.order or 0) > (row.order or 0):
                    break
                if earlier in in_play and not swallows(self.text, row.alterations, earlier.alterations):
                    row.falls_if.append(earlier)
                    earlier.fells.append(row)


def _substance(alteration: Alteration) -> object:
    """The same for two that differ only in spacing, quotation marks or the number of a new section."""
    edits = tuple((edit.start, edit.end, spaced(edit.new)) for edit in alteration.edits)
    added = spaced(SECTION_NUMBER.sub("", alteration.text))
    return alteration.kind, alteration.passage, alteration.through, edits, added
