from collections.abc import Mapping

from django import template

from apps.render.figures import dollars

register = template.Library()
register.filter("dollars", dollars)


@register.filter
def signed(value: float | None) -> str:
    """A score or rating to two places, with a true minus sign."""
    if not isinstance(value, int | float):
        return "none"
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"


@register.filter
def at(mapping: Mapping[str, object], key: str) -> object:
    return mapping.get(key)
