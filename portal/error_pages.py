"""Answers an outage with its cause, instead of a server error."""

import logging
import sys

from django.core.exceptions import ImproperlyConfigured
from django.db import DataError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from apps.accounts.outages import FULL, outage_behind

log = logging.getLogger(__name__)

NUL = "The request holds a NUL character, which cannot be stored or looked for."
PROXIES = "PLENUM_PROXIES is more than the proxies that this request came through. Ask a site admin."


class OutageMiddleware(MiddlewareMixin):
    """Middleware that turns an outage, or a known fault in a request, into a plain answer."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, DataError) and "NUL" in str(error):
            return _answer(request, NUL, 400)
        if isinstance(error, ImproperlyConfigured) and "PROXY_COUNT" in str(error):
            return _answer(request, PROXIES, 500)
        if outage := outage_behind(error):
            log.warning(outage)
            return _refusal(request, outage)
        return None


def server_error(request: HttpRequest) -> HttpResponse:
    """Also reached from other middleware, which reads the session and an upload before any view does."""
    error = sys.exception()
    if error and (outage := outage_behind(error)):
        return _refusal(request, outage)
    return _answer(request, "Plenum hit a fault of its own. Its log has the cause.", 500)


def _refusal(request: HttpRequest, outage: str) -> HttpResponse:
    advice = "Ask a site admin to free some space." if outage == FULL else "Try again in a minute."
    return _answer(request, f"{outage} {advice}", 507 if outage == FULL else 503)


def _answer(request: HttpRequest, detail: str, status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=status)
    return HttpResponse(render_to_string("500.html", {"detail": detail}), status=status)
