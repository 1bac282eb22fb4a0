"""What a stand-in's script may return, besides a dict to be sent as the JSON reply."""

from dataclasses import dataclass, field

FAULTS = ("bad_key", "quota", "throttled", "overloaded", "server_error", "unknown_model", "too_long", "drop")
FAULTS += ("grammars", "recitation")  # which not every provider has


@dataclass(frozen=True)
class Raw:
    """A finished reply with exactly this text."""

    text: str


@dataclass(frozen=True)
class Refusal:
    pass


@dataclass(frozen=True)
class Cut:
    """A reply that ran into the token limit after this text."""

    text: str


@dataclass(frozen=True)
class Fault:
    kind: str
    retry_after: float | None = None

    def __post_init__(self):
        if self.kind not in FAULTS:
            raise ValueError(f"{self.kind!r} is not one of {FAULTS}")


@dataclass(frozen=True)
class Http:
    """A whole response, sent as it is. A body that is not text is sent as JSON."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)
