"""A letter's text and a position's place, as pages show them."""

from collections.abc import Iterable
from itertools import pairwise

from django.utils.html import format_html, format_html_join

from apps.bills.models import Print
from apps.letters.carrying import carried
from apps.letters.models import Letter, Position
from apps.letters.tally import WHOLE_BILL_LABEL


def marked_text(letter: Letter, positions: Iterable[Position]) -> str:
    """As HTML, with its quotations marked, and a form letter's words set apart from the sender's own."""
    quoted = [(each.start, each.end) for each in positions]

    def marked(start: int, end: int) -> str:
        words = letter.text[start:end]
        if any(first <= start < last for first, last in quoted):
            return format_html("<mark>{}</mark>", words)
        if letter.form_id and not any(first <= start < last for first, last in letter.own_words):
            return format_html('<span class="from-the-form">{}</span>', words)
        return words

    edges = sorted({0, len(letter.text), *(edge for span in (*quoted, *letter.own_words) for edge in span)})
    return format_html_join("", "{}", ((marked(*span),) for span in pairwise(edges)))


def place_in(print_: Print, position: Position) -> str:
    """Its section's name in that print or, if it is gone, in the one that it was taken on."""
    if not position.section:
        return "Not placed" if position.doubt else WHOLE_BILL_LABEL
    place = carried(position.section, position.print_id, print_.pk)
    if place is None:
        label = position.print.sections.values_list("label", flat=True).get(key=position.section)
        return f"{label} of {position.print}, which was not found in the current print"
    label = print_.sections.values_list("label", flat=True).get(key=place.key)
    return f"{label}, since reworded" if place.reworded else label
