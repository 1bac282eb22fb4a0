"""Real letters on the pages of apps that lie below this one."""

from typing import Any

from django import template

from apps.bills.models import Print
from apps.letters.display import place_in
from apps.letters.models import Position
from apps.letters.tally import Tally

register = template.Library()

BESIDE_A_SECTION = 6


@register.inclusion_tag("letters/beside_section.html")
def letters_on(print_: Print, key: str) -> dict[str, Any]:
    if not print_.bill.letters.exists():
        return {}
    tally = Tally(print_, only=key)
    section = tally.on(key)
    return {
        "bill": print_.bill,
        "tally": tally,
        "section": section,
        "leading": section.positions[:BESIDE_A_SECTION] if section else [],
        "is_current": print_ == print_.bill.ready_print(),
    }


@register.filter
def placed_in(position: Position, print_: Print) -> str:
    return place_in(print_, position)
