"""The one small interface that every model provider implements."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from apps.llm.registry import LOCAL

Thinking = Literal["none", "low", "medium", "high", ""]  # empty for the model's own default
Stop = Literal["done", "refused", "cut", "recited"]  # the last: blocked for reprinting published text
Progress = Callable[[str], None]
CHARACTERS_A_TOKEN = 3.3  # few, so that a prompt surely fits
LEAST_PROFILE_WINDOW = 2_000  # tokens
SMALL_WINDOW = 8_000  # below it, a speech is one sentence


class Price(NamedTuple):
    """What a model costs, in US dollars for a million tokens."""

    input: float
    cache_read: float
    cache_write: float
    output: float

    def of(self, input_tokens: float, output_tokens: float, read: float = 0, written: float = 0) -> float:
        """`read` and `written` are the parts of the input that came from the cache and went into it."""
        plain = max(input_tokens - read - written, 0)
        return (
            plain * self.input
            + read * self.cache_read
            + written * self.cache_write
            + output_tokens * self.output
        ) / 1e6


@dataclass(frozen=True, slots=True)
class ModelSpec:
    """A model and its settings, as a job stores them. It never holds a key."""

    provider: str  # a key of `registry.PROVIDERS`
    model: str
    base_url: str = ""  # empty for the provider's usual address
    window: int = 32_000  # tokens, prompt and reply together
    max_output: int = 4_000  # tokens allowed for thinking, on top of the reply's own
    timeout: float = 120.0
    temperature: float | None = None
    trial: bool = False
    profile: int | None = None
    concurrency: int = 16
    typical_seconds: float = 6.0  # for estimates only
    account_limit: int | None = None  # calls at once, over all jobs and workers
    price: Price | None = None
    thinking: Thinking = ""
    strong_thinking: Thinking = ""
    two_step: bool = False  # it is too small to rate a text itself, and is asked simpler questions

    @classmethod
    def stored(cls, fields: dict[str, Any]) -> "ModelSpec":
        price = fields.get("price")
        return cls(**{**fields, "price": Price(*price) if price else None})

    @property
    def name(self) -> str:
        return f"{self.provider}:{self.model}"

    @property
    def is_local(self) -> bool:
        return self.provider == LOCAL

    def thinking_for(self, tier: str) -> Thinking:
        """A model that is given no room to think is not asked to."""
        thinking = self.strong_thinking if tier == "strong" else self.thinking
        return thinking if self.max_output or thinking == "none" else ""

    def output_limit(self, reply_tokens: int, room: int = 1) -> int:
        """Any hosted model may think first, and thinking counts as output."""
        return (reply_tokens + self.max_output) * room


class Source(NamedTuple):
    """Something that a prompt shows, such as a section, which the call's trace lists."""

    label: str
    section: str = ""  # its key in the print
    address: str = ""  # or else where it can be read


@dataclass(frozen=True, slots=True)
class Prompt:
    """The text of one call, in the three parts that are sent in this order."""

    system: str
    shared: str  # the same for many calls and sent first, so that providers can cache it; may be empty
    task: str
    speaker: str = ""  # a persona's id. Neither this nor the sources are sent.
    sources: tuple[Source, ...] = ()

    @property
    def length(self) -> int:
        return len(self.system) + len(self.shared) + len(self.task)


@dataclass(frozen=True, slots=True)
class Request:
    """A prompt, with the form and the limits of its reply."""

    prompt: Prompt
    schema: dict[str, Any]  # JSON Schema of the reply, as Pydantic writes it; shared, so never changed
    reply_tokens: int  # ample for a good reply; a model that thinks first is allowed `max_output` more
    seed: int
    thinking: Thinking = ""
    room: int = 1  # times the usual tokens and time
    wider_schema: dict[str, Any] | None = None  # which this reply shares with others like it
    likeliest: bool = False  # there is one right answer, so the model should not vary its words


@dataclass(frozen=True, slots=True)
class Reply:
    """What a model sent back, before it is parsed, and the tokens that it used."""

    text: str  # exactly as received
    stop: Stop = "done"
    detail: str = ""  # the provider's own word for a refusal or a cut
    input_tokens: int = 0  # all of them, cached or not
    cached_tokens: int = 0
    output_tokens: int = 0  # thinking included
    cache_write_tokens: int = 0


class TransientError(Exception):
    """Throttling, an outage or a timeout: the same request may work later."""

    def __init__(self, message: str, *, retry_after: float | None = None, throttled: bool = False) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.throttled = throttled


class BlockedError(Exception):
    """A bad key, a spent quota, an unknown model: nothing will work until a person acts."""


class WindowError(BlockedError):
    """A prompt did not fit the model's context window. `window` is what the server takes, if known."""

    def __init__(self, message: str, *, window: int | None = None) -> None:
        super().__init__(message)
        self.window = window


class InterruptedCallError(Exception):
    """The job was halted while this call waited its turn, or to be tried again."""


class Provider(Protocol):
    """A connection to one model. It makes each request once; retries belong to the layer above."""

    async def prepare(self, progress: Progress) -> None:
        """Get ready for the first call, saying how far along that is if it takes long."""

    async def served_window(self) -> int | None:
        """The context window that the server says it has, in tokens."""

    async def complete(self, request: Request) -> Reply: ...

    async def close(self) -> None: ...
