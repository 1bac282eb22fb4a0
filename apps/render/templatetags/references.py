"""The template tag that cites a source by its number."""

from django import template
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def ref(context: template.Context, *parts: object) -> str:
    """A short reference to the path that the parts make. Pages have links instead, so there it is nothing."""
    references = context.get("references")
    if not references or not parts[0]:
        return ""
    number = references.number("".join(map(str, parts)))
    return format_html('\u00a0<a class="ref" href="{0}{1}">[{1}]</a>', references.address, number)
