"""Requires a sign-in, and tells a page that is still open when its session has ended."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest
from django.shortcuts import render
from django_htmx.http import HTMX_STOP_POLLING, reselect, reswap, retarget


class SignInRequired(LoginRequiredMiddleware):
    """Django's sign-in middleware, but htmx requests get a banner in place of a redirect."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if not request.headers.get("HX-Request"):
            return super().handle_no_permission(request, view_func)
        # A redirect would draw the sign-in page inside this one, and a reload would lose what was typed.
        answer = render(request, "parts/signed_out.html", status=HTMX_STOP_POLLING)
        return reselect(reswap(retarget(answer, "#banner"), "innerHTML"), "p")
