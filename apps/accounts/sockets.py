"""Who is at the other end of a WebSocket: the holder of a token, or of a cookie on one of our pages."""

from functools import partial
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, parse_cookie

from apps.accounts.actions import user_of_token
from apps.accounts.models import User


def authenticated(application: Any) -> Any:
    """Gives the scope `identify`, to be asked again and again: a token is revoked, and a session ends."""

    async def identified(scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        await application({**scope, "identify": partial(_user_of, headers)}, receive, send)

    return identified


def _user_of(headers: dict[str, str]) -> User | None:
    if "authorization" in headers:
        return user_of_token(headers["authorization"])
    if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
        return None  # browsers send cookies on sockets opened by any site
    request, key = HttpRequest(), parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    return user if isinstance(user := get_user(request), User) else None


class NoSuchSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()
