"""Finds, in one print, the section that a position was taken on in another.

Nothing is stored, so a position follows every reprint or corrected reading, and back if one is withdrawn.
"""

import functools
from typing import NamedTuple
from uuid import UUID

from apps.amendments.anchors import PrintText
from apps.amendments.reprint import Reprint, SectionPair
from apps.bills.models import Print
from apps.procedures.letters import WHOLE_BILL


class Carried(NamedTuple):
    """A section's key in the other print, and whether its words differ there."""

    key: str
    reworded: bool = False


def carried(section: str, taken_on: UUID, wanted_in: UUID) -> Carried | None:
    """None if the section is gone, or could be either of two."""
    if section == WHOLE_BILL or taken_on == wanted_in:
        return Carried(section)
    return _partners(taken_on, wanted_in).get(section)


@functools.lru_cache(maxsize=64)
def _partners(old_id: UUID, new_id: UUID) -> dict[str, Carried]:
    """A print never changes, so this can be remembered."""
    old, new = (Print.objects.get(pk=each) for each in (old_id, new_id))
    before, after = PrintText(old.read_sections()), PrintText(new.read_sections())
    if new.translates(old) and new.file == old.file:
        return {key: Carried(key) for key in before.sections if key in after.sections}
    return {
        key: Carried(partner, SectionPair(before.sections[key], after.sections[partner]).state == "changed")
        for key, partner in Reprint(before, after).partners.items()
    }
