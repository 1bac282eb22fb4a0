"""Draws a passage's words. It is not a template, since any white space would show in the bill's text."""

from django import template
from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join

from apps.bills.display import ShownPassage, Stretch
from apps.bills.models import Print
from apps.reader.document import CELL_BREAK, Link

register = template.Library()


@register.simple_tag
def passage_words(shown: ShownPassage, print_: Print) -> str:
    """The bars between a row's cells are there but unseen, since select.js counts every character."""
    if not shown.columns:
        return _words(shown.stretches, print_)
    cells: list[list[Stretch]] = [[] for _ in range(shown.columns)]
    column = 0
    for stretch in shown.stretches:
        cells[column].append(stretch)
        if stretch.parts_cells:
            column += stretch.text.count(CELL_BREAK.strip())
    return format_html_join(
        "", '<span class="table-cell">{}</span>', ((_words(each, print_),) for each in cells)
    )


def _words(stretches: list[Stretch], print_: Print) -> str:
    return format_html_join("", "{}", ((_marked(stretch, print_),) for stretch in stretches))


def _marked(stretch: Stretch, print_: Print) -> str:
    if stretch.struck:
        return format_html('<del class="gone">{}</del>', stretch.text)
    if stretch.parts_cells:
        return format_html('<span class="unseen">{}</span>', stretch.text)
    html = escape(stretch.text)
    if mend := stretch.mend:
        html = format_html(
            '<span class="mended" title="Mended by staff. Read as “{}”">{}</span>', mend.was, html
        )
    if stretch.cited:
        html = format_html("<mark>{}</mark>", html)
    if stretch.inserted:
        html = format_html("<ins>{}</ins>", html)
    if link := stretch.link:
        html = format_html('<a class="{}" href="{}">{}</a>', link.kind, _address(link, print_), html)
    return html


def _address(link: Link, print_: Print) -> str:
    section = reverse("section", args=[print_.pk, link.section])
    if not link.passages:
        return section
    return f"{section}?at={link.passages[0]}#{link.passages[0]}"
