"""What a procedure is given and what it registers. Nothing outside its folder knows its name."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field

from apps.amendments.amendment import Amendment
from apps.amendments.confirmation import Confirmation, Verdict
from apps.amendments.wording.chamber import Chamber
from apps.bills.reading.document import Section
from apps.chambers.house import House
from apps.journal.interface import Journal, Tier
from apps.library.interface import Library, NoLibrary
from apps.personas.persona import Member

A_POOL: dict[str, Any] = {"pool": True}  # marks a setting that holds a pool's short name

A_CHAMBER: dict[str, Any] = {"chamber": True}
COLLECTIONS: dict[str, Any] = {"collections": True}


class Settings(BaseModel):
    """Each field's title, description and bounds become its form field."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, serialize_by_alias=True)

    collections: str = Field(
        "",
        max_length=2_000,
        title="Evidence",
        description="Collections from the library that the personas draw on.",
        json_schema_extra=COLLECTIONS,
    )
    context: str = Field(
        "",
        max_length=600,
        title="Context",
        description="Anything else that every persona should be told.",
    )
    max_cost: float | None = Field(
        None,
        ge=0.001,
        le=1_000_000,
        title="Cap on cost, in US dollars",
        description="Work pauses before it could spend more. Empty for no cap.",
    )
    max_calls: int | None = Field(
        None,
        ge=1,
        le=100_000_000,
        title="Cap on calls",
        description="It pauses at this many. Use it for a model with no known price.",
    )
    concurrency: int | None = Field(
        None,
        ge=1,
        le=1000,
        title="Calls at once",
        description="Leave it empty to follow the model's profile.",
    )

    @property
    def collection_slugs(self) -> list[str]:
        return list(dict.fromkeys(self.collections.replace(",", " ").split()))

    @property
    def searches_web(self) -> bool:
        return False

    @property
    def chamber_slug(self) -> str:
        """If it names a chamber, that sits instead of a pool."""
        fields = type(self).model_fields.items()
        return next((getattr(self, name) for name, each in fields if each.json_schema_extra == A_CHAMBER), "")

    @property
    def guests(self) -> list[Member]:
        """Personas that are typed into the settings."""
        return []

    @property
    def benches(self) -> dict[str, str]:
        """The further pools that it seats, by setting."""
        fields = type(self).model_fields.items()
        named = (name for name, each in fields if each.json_schema_extra == A_POOL)
        return {name: getattr(self, name) for name in named if getattr(self, name)}


S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class Setup(Generic[S]):
    title: str
    kind: Literal["bill", "policy", "question"]
    sections: Sequence[Section]
    members: Sequence[Member]  # the run's pool, then any that its settings name
    settings: S
    window: int  # tokens, of the smaller model
    chamber: Chamber
    language: str = ""
    library: Library = field(default_factory=NoLibrary)
    house: House | None = None


class Batch(NamedTuple):
    """Calls of one kind. Lengths are in characters."""

    fewest: int
    most: int
    shared: int  # of the opening that several calls have in common
    task: int
    reply: int  # of a usual one, with no thinking
    sharers: float = 1  # calls to each opening
    tier: Tier = "cheap"


@dataclass(frozen=True)
class Estimate:
    batches: Sequence[Batch]
    fewest_steps: int  # calls that must wait for one another, however many may run at once
    most_steps: int
    sent: str  # what the model will be shown, in a sentence
    elsewhere: str = ""  # what goes to anyone else

    @property
    def fewest_calls(self) -> int:
        return sum(batch.fewest for batch in self.batches)

    @property
    def most_calls(self) -> int:
        return sum(batch.most for batch in self.batches)


class Coverage(BaseModel):
    sections: int  # the document's own numbered sections or, if it has none, its parts
    examined: int
    not_examined: list[str]
    left_out: list[str]  # covers and tables of contents


class Outcome(BaseModel):
    """What every procedure's result has."""

    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    coverage: Coverage
    amendments: list[Amendment]
    package: Confirmation | None = None  # of the amendments not set aside, together
    undecided: list[str]  # provisions that were deliberated without a quorum
    notices: list[str]
    finding: str = ""  # its verdict on the whole, if it reaches one, as worded by code
    summary: str = ""  # of the bill, by the strong model
    starting_text: list[str] | None = None
    agreed_text: list[str] | None = None

    @property
    def choosers(self) -> set[str]:
        """The ids of those who shaped or chose the amendments, and so may not test them."""
        return set()

    @property
    def amendable(self) -> bool:
        """An issue that was debated with no text is not."""
        return bool(self.coverage.sections)

    @property
    def verdicts(self) -> dict[str, int]:
        found = Counter(amendment.verdict for amendment in self.amendments)
        return {verdict: found[verdict] for verdict in get_args(Verdict) if found[verdict]}


class RawRating(NamedTuple):
    stage: str
    subject: str
    text: str  # which version was rated
    rater: str  # an id in the run's pool
    rating: float | None
    answer: Literal["rated", "could not tell", "no answer"] = "rated"
    reason: str = ""


class Utterance(NamedTuple):
    speaker: str
    text: str


class Summing(NamedTuple):
    """What an experiment compares."""

    decision: str | None  # in a word or two; None if it reached none
    motions: float | None = None  # each is the share that was accepted, of those decided
    amendments: float | None = None
    bill: float | None = None


def share(accepted: Sequence[bool]) -> float | None:
    return sum(accepted) / len(accepted) if accepted else None


class SettingError(ValueError):
    def __init__(self, setting: str, message: str) -> None:
        super().__init__(message)
        self.setting = setting


OutcomeT = TypeVar("OutcomeT", bound=Outcome)
Told = tuple[str, dict[str, Any]]  # an event's kind and data


class Procedure(ABC, Generic[S, OutcomeT]):
    """The folder that has its name holds its templates: `live` and `scripts` for its page, `evidence` for an
    amendment, and `findings`, `alternatives`, `method` and `annex` for the memo.
    """

    name: str
    title: str
    scale = ""  # a sentence on its own ratings, unless they run from −1 to +1
    settings_type: type[S]
    outcome_type: type[OutcomeT]

    def adjustable(self, settings: S) -> tuple[str, ...]:
        """The settings that may change during a run, or in a fork."""
        return ()

    def before(self, outcome: OutcomeT, point: str) -> Callable[[str], bool]:
        """Whether a key is untouched by a fork at that point. Raises LookupError for no such point."""
        raise LookupError(point)

    @abstractmethod
    def check(self, settings: S, pool: Sequence[Member]) -> None:
        """Raises SettingError if these settings cannot work with such a pool."""

    @abstractmethod
    def estimate(self, setup: Setup[S]) -> Estimate:
        """Raises SettingError if these settings cannot work with this text."""

    @abstractmethod
    async def run(self, journal: Journal, setup: Setup[S]) -> OutcomeT: ...

    def whole(self, result: dict[str, Any], parts: Mapping[str, Any]) -> dict[str, Any]:
        """The stored result, with the detail that the run kept apart put back."""
        return result

    @abstractmethod
    def live(self, events: Iterable[Told], part: str, outcome: OutcomeT | None) -> dict[str, Any]:
        """The live page's context, with `stage` as a sentence. Raises LookupError for no such part."""

    @abstractmethod
    def explain(self, outcome: OutcomeT) -> object:
        """What its templates for an amendment and for the memo are given as `board`."""

    @abstractmethod
    def ratings(self, outcome: OutcomeT) -> Iterator[RawRating]:
        """Every one in a whole result, but for the confirmers'."""

    @abstractmethod
    def summing(self, outcome: OutcomeT) -> Summing: ...

    def transcript(self, outcome: OutcomeT) -> list[Utterance]:
        """What was said aloud, in order. Empty if its personas never hear one another."""
        return []
