"""What the providers reached over HTTP have in common."""

import asyncio
import re
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import ClassVar

import httpx2

from apps.llm.interface import BlockedError, ModelSpec, Progress, Reply, Request, Thinking, TransientError
from apps.llm.providers.failures import Failure, classify, quote
from apps.llm.providers.transport import http_client
from apps.llm.registry import PROVIDERS

# The SDKs do not validate a reply, so a body of the wrong shape surfaces as any of these.
GARBAGE = (ValueError, TypeError, AttributeError, LookupError)
OUTPUT_LIMIT = re.compile(r"max_?(completion_|output_?)?tokens|in the completion", re.IGNORECASE)
# OpenAI's models take no temperature while they think, and the profile's temperature comes first.
NO_THINKING = re.compile(r"effort|think|temperature", re.IGNORECASE)


class HostedProvider(ABC):
    """The base of a provider that is reached over HTTP.

    A subclass sets `public_name`, `public_address` and `connection_error`, and implements `send`.
    """

    public_name: ClassVar[str]  # what messages call the service at `public_address`
    public_address: ClassVar[str]
    connection_error: ClassVar[type[Exception]]  # what its SDK raises when it cannot reach the server
    # Settings that not every model takes, each with the words by which a server refuses it.
    optional_settings: ClassVar[dict[str, re.Pattern[str]]] = {}

    def __init__(self, spec: ModelSpec, key: str) -> None:
        self.spec = spec
        self.key = key.strip()
        self.address = spec.base_url.strip() or self.public_address
        url = self._parse_address()
        self.public = url.host == httpx2.URL(self.public_address).host
        self.service = self.public_name if self.public else f"The server at {url.netloc.decode()}"
        if not self.key and (self.public or not PROVIDERS[spec.provider].self_hostable):
            raise BlockedError(f"No API key is set for {self.public_name}. Set one, then resume.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise BlockedError(f"The API key for {self.public_name} has stray characters. Paste it again.")
        self.http = http_client(url, spec.timeout)
        self.refused: set[str] = set()  # those of the optional settings that this server does not take
        self._refused_thinking: set[Thinking] = set()

    def _parse_address(self) -> httpx2.URL:
        try:
            url = httpx2.URL(self.address)
        except httpx2.InvalidURL:
            url = httpx2.URL()
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            raise BlockedError(
                f"The address for {self.spec.name} is not valid. It should look like {self.public_address}."
            )
        return url

    @abstractmethod
    async def send(self, request: Request) -> Reply | Failure:
        """Makes one request through `self.http`, with the SDK's own retries off."""

    async def prepare(self, progress: Progress) -> None:
        """A hosted model is always loaded."""
        return

    async def served_window(self) -> int | None:
        """The large providers refuse a prompt that is too long, and say why."""
        return None

    async def complete(self, request: Request) -> Reply:
        timeout = self.spec.timeout * request.room
        # Causes are dropped from tracebacks, as an SDK's error may quote the key or the prompt.
        try:
            # The SDKs time each read, not the whole call.
            async with asyncio.timeout(timeout):
                outcome = await self._send_without_refused_settings(request)
        except (TimeoutError, self.connection_error) as error:
            raise TransientError(self._unreachable(error, timeout)) from None
        except GARBAGE:
            raise TransientError(
                f"{self.service} sent something that is not a model's reply. Check the address."
            ) from None
        if isinstance(outcome, Failure):
            return classify(outcome, service=self.service, model=self.spec.model, key=self.key)
        return outcome

    async def _send_without_refused_settings(self, request: Request) -> Reply | Failure:
        """Sends again with less, if the server rejects the request for something that it can do without."""
        while True:
            if request.thinking in self._refused_thinking:
                request = replace(request, thinking="")
            sent = {name: words for name, words in self.optional_settings.items() if name not in self.refused}
            outcome = await self.send(request)
            if not isinstance(outcome, Failure) or outcome.status not in (400, 422):
                return outcome
            if named := [name for name, words in sent.items() if words.search(outcome.message)]:
                self.refused.add(named[0])
            elif request.room > 1 and OUTPUT_LIMIT.search(outcome.message):
                request = replace(request, room=request.room - 1)
            elif request.thinking and NO_THINKING.search(outcome.message):
                self._refused_thinking.add(request.thinking)
            else:
                return outcome

    def _unreachable(self, error: BaseException, timeout: float) -> str:
        causes = (error, error.__cause__)
        if any(isinstance(cause, TimeoutError | httpx2.TimeoutException) for cause in causes):
            return f"{self.service} did not answer within {timeout:g} seconds."
        reason = quote(str(error.__cause__ or error), self.key) or "connection lost"
        return f"{self.service} could not be reached ({reason})."

    async def close(self) -> None:
        await self.http.aclose()
