"""The one small interface that every model provider implements."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

ProviderName = Literal["anthropic", "gemini", "openai", "local"]
Progress = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class ModelSpec:
    """All that a job keeps about a model. It never holds a key."""

    provider: ProviderName
    model: str
    base_url: str = ""  # empty for the provider's usual address
    window: int = 32_000  # tokens, prompt and reply together
    max_output: int = 4_000
    timeout: float = 120.0
    temperature: float | None = None
    trial: bool = False
    profile: int | None = None
    concurrency: int = 16
    typical_seconds: float = 6.0  # for estimates only

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}"


@dataclass(frozen=True, slots=True)
class Prompt:
    system: str
    shared: str  # the same for many calls and sent first, so that providers can cache it; may be empty
    task: str


@dataclass(frozen=True, slots=True)
class Request:
    prompt: Prompt
    schema: dict[str, Any]  # JSON Schema of the reply, as Pydantic writes it; shared, so never changed
    reply_tokens: int  # ample for a good reply; a model that thinks first is allowed `max_output` more
    seed: int


@dataclass(frozen=True, slots=True)
class Reply:
    text: str  # exactly as received
    stop: Literal["done", "refused", "cut"] = "done"
    detail: str = ""  # the provider's own word for a refusal or a cut
    input_tokens: int = 0  # all of them, cached or not
    cached_tokens: int = 0
    output_tokens: int = 0  # thinking included


class TransientError(Exception):
    """Throttling, an outage or a timeout: the same request may work later."""

    def __init__(self, message: str, *, retry_after: float | None = None, throttled: bool = False) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.throttled = throttled


class BlockedError(Exception):
    """A bad key, a spent quota, an unknown model: nothing will work until a person acts."""


class Provider(Protocol):
    """Sends one request and classifies what came back. Retries and repairs belong to the layer above."""

    async def prepare(self, progress: Progress) -> None:
        """Get ready for the first call, saying how far along that is if it takes long."""

    async def complete(self, request: Request) -> Reply: ...

    async def close(self) -> None: ...
