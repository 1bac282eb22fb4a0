"""The `why` tag, which links a finding to the call that it came from."""

import functools
from urllib.parse import quote
from uuid import UUID

from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def why(context: template.Context, *parts: object, text: str = "why?") -> str:
    """A link to the call whose key the parts make or, if that ends in a slash, to all under it.

    The job is `traced`, or else the `run`. A document has no such links.
    """
    job = context.get("traced") or context.get("run")
    key = "".join(map(str, parts))
    if "request" not in context or not job or not key:
        return ""
    if key.endswith("/"):
        return format_html('<a href="{}">{}</a>', reverse("calls", args=[job.pk], query={"under": key}), text)
    return format_html('<a class="why" href="{}">{}</a>', _calls_of(job.pk) + quote(key), text)


@functools.lru_cache(maxsize=64)
def _calls_of(job_id: UUID) -> str:
    """A page has hundreds of these links, and `reverse` took a fifth of its time."""
    return reverse("call", args=[job_id, "key"]).removesuffix("key")
