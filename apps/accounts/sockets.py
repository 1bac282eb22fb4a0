"""Who is at the other end of a WebSocket: the holder of a token, or of a cookie on one of our pages."""

from typing import Any
from urllib.parse import urlsplit

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.http import HttpRequest, parse_cookie
from django.utils import timezone

from apps.accounts.actions import user_of_token
from apps.accounts.models import ApiToken, User
from apps.accounts.stored_secrets import digest


def authenticated(application: Any) -> Any:
    """ASGI middleware that puts a `Caller` in each socket's scope."""

    async def identified(scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        await application({**scope, "caller": Caller(headers)}, receive, send)

    return identified


class Caller:
    """The token or session behind a socket. Ask it for its user again and again, as either can end."""

    def __init__(self, headers: dict[str, str]) -> None:
        self._token = headers.get("authorization")
        # Browsers send cookies on sockets opened by any site.
        foreign = "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
        cookies = {} if foreign else parse_cookie(headers.get("cookie", ""))
        self._session = cookies.get(settings.SESSION_COOKIE_NAME)
        self.credential = digest(self._token.rpartition(" ")[2]) if self._token else self._session

    def user(self) -> User | None:
        if self._token is not None:
            return user_of_token(self._token)
        request = HttpRequest()
        request.session = SessionStore(self._session)
        user = get_user(request)
        return user if isinstance(user, User) else None


def credentials() -> set[str]:
    """Every session key and token hash that is in force."""
    sessions = Session.objects.filter(expire_date__gt=timezone.now()).values_list("pk", flat=True)
    return {*sessions, *ApiToken.objects.values_list("digest", flat=True)}


class NoSuchSocket(AsyncWebsocketConsumer):
    """The consumer for any other path, which refuses the connection."""

    async def connect(self) -> None:
        await self.close()
