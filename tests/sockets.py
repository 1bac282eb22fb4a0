"""Opens the site's WebSockets in this process."""

import asyncio
import contextlib

from channels.testing import WebsocketCommunicator

from portal.asgi import application


@contextlib.asynccontextmanager
async def connected(path, token=None, **headers):
    """Yields the socket, or None if it is refused."""
    headers = {"host": "localhost"} | headers | ({"authorization": f"Token {token}"} if token else {})
    socket = WebsocketCommunicator(application, path, [(k.encode(), v.encode()) for k, v in headers.items()])
    accepted, _ = await socket.connect(timeout=30)
    try:
        yield socket if accepted else None
    finally:
        await socket.disconnect(timeout=30)


def opens(path, **how):
    async def attempt():
        async with connected(path, **how) as socket:
            return socket is not None

    return asyncio.run(attempt())
