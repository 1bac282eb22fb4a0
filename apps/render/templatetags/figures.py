"""Template filters for figures, and the tag that gives a chart's address."""

from collections.abc import Mapping

from django import template

from apps.render.charts import embedded
from apps.render.figures import dollars, percent
from apps.render.views import address_of

register = template.Library()
register.filter("dollars", dollars)
register.filter("percent", percent)


@register.filter
def signed(value: float | None) -> str:
    """A score or rating to two places, with a true minus sign."""
    if not isinstance(value, int | float):
        return "none"
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"


@register.filter
def points(share: float) -> str:
    return f"{share * 100:.1f}"


@register.filter
def at(mapping: Mapping[str, object], key: str) -> object:
    return mapping.get(key)


@register.simple_tag(takes_context=True)
def chart_source(context: template.Context, spec: str) -> str:
    """A document has no request, and may fetch nothing."""
    return address_of(spec) if "request" in context else embedded(spec)
