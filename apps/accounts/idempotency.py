"""A request that is sent twice starts one thing."""

import json
from collections.abc import Callable
from typing import TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Model
from django.http import HttpRequest, QueryDict
from django.shortcuts import get_object_or_404
from rest_framework.request import Request

from apps.accounts.models import Receipt
from apps.accounts.stored_secrets import digest

M = TypeVar("M", bound=Model)


def once(request: HttpRequest | Request, model: type[M], start: Callable[[], M]) -> M:
    """Calls `start` or, if this request was sent before, returns what it started then.

    A script names its request in a header. A form needs none: its CSRF token differs on every page.
    """
    given = request.data if isinstance(request, Request) else request.POST
    content = dict(given.lists()) if isinstance(given, QueryDict) else given
    asked = digest(json.dumps(content, default=str))
    key = request.headers.get("Idempotency-Key")
    if not key and "csrfmiddlewaretoken" in given:
        key = asked
    if not key:
        return start()
    with transaction.atomic():
        # A second request waits here until the first has committed.
        receipt, new = Receipt.objects.get_or_create(
            pk=digest(f"{request.user.pk} {request.path} {key}"), defaults={"asked": asked}
        )
        if new:
            started = start()
            receipt.started = str(started.pk)
            receipt.save(update_fields=["started"])
            return started
    if receipt.asked != asked:
        raise ValidationError("This Idempotency-Key was used for a different request. Send a new one.")
    return get_object_or_404(model, pk=receipt.started)
