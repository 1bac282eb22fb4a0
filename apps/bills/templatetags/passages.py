"""Draws a passage's words. It is not a template, since any white space would show in the bill's text."""

from collections.abc import Iterable

from django import template
from django.urls import reverse
from django.utils.html import escape, format_html, format_html_join

from apps.bills.display import Stretch
from apps.bills.models import Print
from apps.reader.document import Link

register = template.Library()


@register.simple_tag
def passage_words(stretches: Iterable[Stretch], print_: Print) -> str:
    return format_html_join("", "{}", ((_marked(stretch, print_),) for stretch in stretches))


def _marked(stretch: Stretch, print_: Print) -> str:
    if stretch.struck:
        return format_html('<del class="gone">{}</del>', stretch.text)
    html = escape(stretch.text)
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
