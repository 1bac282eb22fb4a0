"""Carries the SDKs' requests over aiohttp, which takes half the CPU of their default client.

The `DefaultAioHttpClient` of the anthropic and openai SDKs is as fast: about 1 ms of process time a call for
both, against 2 ms on plain httpx2 (anthropic 2.25, 100 calls at a time to a loopback server). It is not used
because:

- a reply that is not HTTP escapes it as aiohttp's own error, which holds the headers and so the key;
- it sends calls for 127.0.0.1 through `http_proxy`, so text meant for a local server would leave the machine;
- Gemini's provider would have to load another company's SDK to get it.
"""

import asyncio
import errno
import functools
import os
import ssl
import urllib.request

import aiohttp
import httpx2


class Transport(httpx2.AsyncBaseTransport):
    """An httpx2 transport for whole requests and replies.

    It has no timeout and no cap on connections: the provider times each call, and the limiter counts them.
    """

    def __init__(self, address: httpx2.URL) -> None:
        self._tls = _tls(*map(os.environ.get, ("SSL_CERT_FILE", "SSL_CERT_DIR")))
        self._proxy = _proxy_for(address)
        self._turn = asyncio.Lock()
        self._session: aiohttp.ClientSession | None = None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if self._session is None:  # it must be made on the event loop
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, ssl=self._tls),
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(),
                auto_decompress=False,
                proxy=self._proxy,
            )
        try:
            async with self._session.request(
                request.method,
                str(request.url),
                headers=request.headers.multi_items(),
                data=request.content,
                allow_redirects=False,
            ) as reply:
                body = httpx2.ByteStream(await reply.read())
        except (aiohttp.ClientError, OSError) as error:
            # Some of aiohttp's messages hold the request's headers, and so the key.
            cause = error.strerror if isinstance(error, OSError) else None
            if isinstance(error, OSError) and error.errno == errno.ECONNREFUSED:
                cause = "nothing is running at that address"
            raise httpx2.NetworkError(cause or "the connection was lost", request=request) from None
        # Replies go on one at a time, so that each frees its slot before the others are parsed.
        async with self._turn:
            await asyncio.sleep(0)
        return httpx2.Response(reply.status, headers=reply.raw_headers, stream=body)

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()


@functools.cache
def _tls(*certificates: str | None) -> ssl.SSLContext:
    """Shared among jobs, since loading the certificates takes as long as a dozen calls."""
    return httpx2.create_ssl_context()


def _proxy_for(address: httpx2.URL) -> str | None:
    """httpx2 leaves the system's proxy settings to a custom transport."""
    if address.host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(address.host):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def http_client(address: httpx2.URL, timeout: float) -> httpx2.AsyncClient:
    # A redirect would carry the bill, and some keys, to an address nobody chose.
    return httpx2.AsyncClient(transport=Transport(address), timeout=timeout, follow_redirects=False)
