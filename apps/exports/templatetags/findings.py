"""The template tag with which a finished run's page opens."""

from typing import Any

from django import template

from apps.exports.contents import Contents
from apps.exports.first_page import FirstPage
from apps.runs.models import Run

register = template.Library()


@register.inclusion_tag("exports/findings.html")
def findings(run: Run) -> dict[str, Any]:
    """The same as are on its memo's first page."""
    return {"page": FirstPage(Contents.of(run))}
