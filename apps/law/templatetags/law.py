"""The parts of other apps' pages that show current law."""

from collections.abc import Sequence

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from apps.amendments.alteration import Alteration
from apps.bills.models import Print
from apps.law.effects import LawEffect, altered_sections, effect_of
from apps.law.execution.redline import Piece
from apps.law.instructions import Source
from apps.law.stored import amends_law, law_of
from apps.law.summary import amended_laws

register = template.Library()
register.filter(amends_law)
register.simple_tag(amended_laws)

TAGS = {"struck": "del", "inserted": "ins"}


@register.simple_tag
def law_effect(print_: Print, alterations: Sequence[Alteration]) -> LawEffect:
    law = law_of(print_)
    return effect_of(law, altered_sections(law, alterations))


@register.filter
def place_in_the_bill(source: Source) -> str:
    where = [
        source.citation,
        f"page {source.page}" if source.page else "",
        f"line {source.line}" if source.line else "",
    ]
    return ", ".join(filter(None, where))


@register.simple_tag
def source_url(print_: Print, source: Source) -> str:
    passage = source.passages[0]
    return f"{reverse('section', args=[print_.pk, source.section])}?at={passage}#{passage}"


@register.simple_tag
def marked_law(pieces: Sequence[Piece], print_: Print | None = None) -> SafeString:
    """Given a print, each change links to the words of the bill that make it."""
    return format_html_join("", "{}", ((_marked(each, print_),) for each in pieces))


def _marked(piece: Piece, print_: Print | None) -> str:
    if not piece.by:
        return piece.text
    words = format_html("<{0}>{1}</{0}>", TAGS[piece.kind], piece.text)
    if not print_ or not piece.text.strip():
        return words
    source = piece.by.source
    return format_html(
        '<a href="{}" title="{}">{}</a>', source_url(print_, source), place_in_the_bill(source), words
    )
