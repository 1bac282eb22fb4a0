"""An HTTP client whose cost per call does not grow with the number of calls in flight."""

import urllib.request

import httpx2


class Lanes(httpx2.AsyncBaseTransport):
    """One single-connection pool per call in flight, reused afterwards.

    A shared pool scans all its connections whenever a request starts or ends, which is quadratic in a round.
    """

    def __init__(self, address: httpx2.URL) -> None:
        self._tls = httpx2.create_ssl_context()
        self._proxy = _proxy_for(address)
        self._all: list[httpx2.AsyncHTTPTransport] = []
        self._idle = [self._add()]  # now, so that the imports it needs stay off the event loop

    def _add(self) -> httpx2.AsyncHTTPTransport:
        lane = httpx2.AsyncHTTPTransport(verify=self._tls, proxy=self._proxy)
        self._all.append(lane)
        return lane

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        lane = self._idle.pop() if self._idle else self._add()
        try:
            response = await lane.handle_async_request(request)
            try:
                await response.aread()
            finally:
                await response.aclose()
            return response
        finally:
            self._idle.append(lane)

    async def aclose(self) -> None:
        for lane in self._all:
            await lane.aclose()


def _proxy_for(address: httpx2.URL) -> str | None:
    """httpx2 leaves the system's proxy settings to a custom transport."""
    if address.host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(address.host):
        return None
    proxies = urllib.request.getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def http_client(address: httpx2.URL, timeout: float) -> httpx2.AsyncClient:
    # A redirect would carry the bill, and some keys, to an address nobody chose.
    return httpx2.AsyncClient(transport=Lanes(address), timeout=timeout, follow_redirects=False)
