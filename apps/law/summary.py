"""The laws that a bill amends, each with how much of it is on hand and where to get the rest."""

import functools
from datetime import date
from typing import NamedTuple
from uuid import UUID

from apps.bills.models import Print
from apps.law.changes import SectionChange
from apps.law.citations import Publisher, code_title, law_key, publisher_of
from apps.law.comparison import Comparison
from apps.law.stored import LawOnHand, law_of, laws_on_hand, place_of


class AmendedLaw(NamedTuple):
    """One law, with counts of the sections that the bill would change in it."""

    name: str
    publisher: Publisher
    sections: int
    missing: int
    unfinished: int  # on hand, with some instruction that was not carried out
    as_of: date | None  # of the oldest text
    is_from_the_print: bool
    is_new: bool  # it only gains sections, so none need be on hand


def by_law(comparison: Comparison) -> list[list[SectionChange]]:
    """The Code's titles in order, and then the Acts."""
    groups: dict[str, list[SectionChange]] = {}
    for change in comparison.sections:
        groups.setdefault(law_key(change.citation.law), []).append(change)
    return sorted(groups.values(), key=lambda group: _order(group[0].citation.law))


def _order(law: str) -> tuple[bool, str]:
    return not code_title(law), code_title(law).zfill(3) + law


def summed_up(changes: list[SectionChange], place: str) -> AmendedLaw:
    law = changes[0].citation.law
    return AmendedLaw(
        name=law or "A law that the bill does not name",
        publisher=publisher_of(law, place),
        sections=len(changes),
        missing=sum(each.is_missing for each in changes),
        unfinished=sum(bool(each.failures) and not each.is_missing for each in changes),
        as_of=min((each.law.as_of for each in changes if each.law and each.law.as_of), default=None),
        is_from_the_print=all(each.is_from_the_print for each in changes),
        is_new=all(each.is_new for each in changes),
    )


def amended_laws(print_: Print) -> list[AmendedLaw]:
    return _amended_laws(print_.pk, place_of(print_), laws_on_hand(print_.bill.workspace_id))


@functools.lru_cache(maxsize=256)  # it is small, and a long bill takes seconds to compare
def _amended_laws(print_id: UUID, place: str, laws: tuple[LawOnHand, ...]) -> list[AmendedLaw]:
    comparison = law_of(Print.objects.select_related("bill").get(pk=print_id)).comparison
    return [summed_up(changes, place) for changes in by_law(comparison)]
