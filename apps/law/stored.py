"""A workspace's laws as a shelf, and its prints set against them."""

import functools
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple
from uuid import UUID

from apps.bills.models import Print
from apps.law.bill_law import BillLaw
from apps.law.citations import Citation, law_key
from apps.law.models import Law, StoredLawSection
from apps.law.shelf import HeldSections, Listing
from apps.law.styles import Instructions
from apps.law.text import LawSection, Origin
from apps.reader.document import Section


class LawOnHand(NamedTuple):
    """A law that has been read. It never changes, so a list of these says all that a comparison rests on."""

    id: UUID
    as_of: date | None


def laws_on_hand(workspace_id: int) -> tuple[LawOnHand, ...]:
    """The latest first. One with no date counts from the day that it was added."""
    laws = Law.objects.filter(workspace_id=workspace_id, status=Law.Status.READY)
    rows = laws.values_list("pk", "as_of", "created")
    ordered = sorted(rows, key=lambda row: (row[1] or row[2].date(), row[2]), reverse=True)
    return tuple(LawOnHand(pk, as_of) for pk, as_of, _ in ordered)


class StoredShelf:
    """Where several laws have a section, the latest is taken."""

    def __init__(self, workspace_id: int, laws: Sequence[LawOnHand]) -> None:
        self._workspace_id = workspace_id
        self._dates = dict(laws)
        self._order = {law.id: at for at, law in enumerate(laws)}
        self._sections: dict[str, LawSection | None] = {}

    def section(self, citation: Citation) -> LawSection | None:
        if self._dates and citation.key not in self._sections:
            self._sections[citation.key] = self._latest(citation.key)
        return self._sections.get(citation.key)

    def _latest(self, key: str) -> LawSection | None:
        rows = [
            row
            for row in StoredLawSection.objects.filter(key=key, law__workspace=self._workspace_id)
            if row.law_id in self._order
        ]
        if not rows:
            return None
        latest = min(rows, key=lambda row: self._order[row.law_id])
        return LawSection(
            Citation(*latest.citation),
            latest.text,
            tuple(latest.divisions),
            Origin(*latest.origin),
            self._dates[latest.law_id],
            has_a_twin=sum(row.law_id == latest.law_id for row in rows) > 1,
        )

    def contents(self, law: str) -> Sequence[Listing]:
        rows = StoredLawSection.objects.filter(law__in=self._order, law_key=law_key(law)).defer("text")
        oldest_first = sorted(rows, key=lambda row: (-self._order[row.law_id], row.pk))
        latest = {row.key: row for row in oldest_first}
        return [
            Listing(Citation(*row.citation), tuple(row.divisions), Origin(*row.origin))
            for row in latest.values()
        ]


def place_of(print_: Print) -> str:
    return print_.bill.identity_in(print_).place


def law_of(print_: Print) -> BillLaw:
    """Against the law that is on hand now."""
    workspace_id = print_.bill.workspace_id
    return _against(print_.pk, place_of(print_), workspace_id, laws_on_hand(workspace_id))


def held_law(print_: Print) -> BillLaw:
    """Against a copy of the law on hand, for a job, which cannot ask the database as it goes."""
    law = law_of(print_)
    return law.against(HeldSections(law.consulted))


@functools.lru_cache(maxsize=2)
def _against(print_id: UUID, place: str, workspace_id: int, laws: tuple[LawOnHand, ...]) -> BillLaw:
    return _alone(print_id, place).against(StoredShelf(workspace_id, laws))


@functools.lru_cache(maxsize=2)
def _alone(print_id: UUID, place: str) -> BillLaw:
    return BillLaw(Print.objects.get(pk=print_id).read_sections(), place, HeldSections())


def amends_law(print_: Print, section: Section) -> bool:
    """Quick, since the rest of the bill says only which law is meant."""
    return bool(Instructions([section], place_of(print_)).all)
