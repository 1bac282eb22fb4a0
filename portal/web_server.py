"""The process that serves pages, the API and sockets."""

import asyncio
import os
import socket
from functools import partialmethod
from typing import Any

import psutil
from django.conf import settings

from portal.supervisor import NO_MORE_WORK
from portal.variables import env_int

# Five minutes, by when it has no failed sign-in left to remember.
QUIET_SECONDS = 5 * settings.IDLE_SECONDS


def serve_pages(listener: socket.socket) -> None:
    """The supervisor keeps the listener open, so visitors wait while this process is replaced."""
    # Importing daphne makes an event loop, which the supervisor must not have.
    from daphne.http_protocol import WebRequest
    from daphne.server import Server

    # Twisted would parse every upload in memory, on the event loop, and daphne never uses the result.
    WebRequest.__init__ = partialmethod(WebRequest.__init__, parsePOSTFormSubmission=False)
    _pool_connections()

    from portal.asgi import application

    ending = EndingWhenQuiet(application, listener.getsockname()[1])
    Server(ending, [f"fd:fileno={listener.detach()}"], verbosity=0).run()


class EndingWhenQuiet:
    """ASGI middleware that ends the process once visitors have gone, so that a fresh one takes its place.

    Python never gives back all the memory that a long bill's pages take.
    """

    def __init__(self, application: Any, port: int) -> None:
        self._application = application
        self._port = port
        self._timer: asyncio.TimerHandle | None = None

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        try:
            await self._application(scope, receive, send)
        finally:
            if scope["path"] != "/healthz":  # a monitor is no visitor
                self._look_again_in(QUIET_SECONDS)

    def _look_again_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._end_unless_in_use)

    def _end_unless_in_use(self) -> None:
        """It runs on the event loop, so no connection is accepted meanwhile."""
        connections = psutil.Process().net_connections("tcp")
        if any(each.raddr and each.laddr.port == self._port for each in connections):
            self._look_again_in(settings.IDLE_SECONDS)
        else:
            os.killpg(0, NO_MORE_WORK)


def _pool_connections() -> None:
    """Each request has a thread of its own. Workers fork, so they must not have a pool."""
    database = settings.DATABASES["default"]
    if "postgresql" in database["ENGINE"]:
        most = env_int("PLENUM_CONNECTIONS", 20, "connections", least=2, most=1000)
        database["CONN_MAX_AGE"] = 0
        database["OPTIONS"]["pool"] = {"min_size": 2, "max_size": most, "timeout": 10}
