"""Who is at the other end of a WebSocket: the holder of a token, or of a cookie on one of our pages."""

from typing import Any
from urllib.parse import urlsplit

from channels.auth import AuthMiddlewareStack
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer

from apps.accounts.actions import user_of_token


def authenticated(application: Any) -> Any:
    async def identify(scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        user = scope["user"]
        if "authorization" in headers:
            user = await database_sync_to_async(user_of_token)(headers["authorization"])
        elif "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
            user = None  # browsers send cookies on sockets opened by any site
        await application({**scope, "user": user}, receive, send)

    return AuthMiddlewareStack(identify)


class NoSuchSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()
