"""What a procedure is given, what it implements and what it returns. Other apps know it only by these."""

import inspect
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar, get_args

from pydantic import BaseModel, ConfigDict

from apps.amendments.amendment import Amendment
from apps.amendments.confirmation import Confirmation, Verdict
from apps.amendments.counsel import CounselPass
from apps.amendments.wording.style import WordingStyle
from apps.chambers.head_count import SimulatedCount
from apps.chambers.snapshot import ChamberSnapshot
from apps.evidence.interface import Library, NoLibrary
from apps.journal.interface import Journal, Tier
from apps.law.bill_law import BillLaw
from apps.personas.persona import Member
from apps.personas.stakeholders import Stakeholders
from apps.procedures.letters import WHOLE_BILL, Leaning, Letters
from apps.procedures.settings import S
from apps.reader.document import Section
from apps.reader.languages import NAMES


@dataclass(frozen=True)
class RunSetup(Generic[S]):
    """All that a procedure is given to work on: the text, the personas, the settings and the evidence."""

    title: str
    kind: Literal["bill", "policy", "question"]
    sections: Sequence[Section]
    members: Sequence[Member]  # the run's pool, then any that its settings name
    settings: S
    window: int  # tokens, of the smaller model
    style: WordingStyle  # in which amendments are worded
    language: str = ""
    library: Library = field(default_factory=NoLibrary)
    chamber: ChamberSnapshot | None = None  # only if its settings name one
    two_step_tiers: frozenset[Tier] = frozenset()  # as the journal will have them, for estimates
    law: BillLaw | None = None  # the text against current law, if it amends any
    letters: Letters = field(default_factory=Letters)  # real ones, as they stood at the start
    place: str = ""  # where the text would be law, if that is known
    seats_stakeholders: bool = False  # no pool was named, so the groups in the notes get seats

    @property
    def written_in(self) -> str:
        """The language that models are told to write in, if any."""
        return NAMES.get(self.language, "the text's own language") if self.settings.bills_language else ""


class CallBatch(NamedTuple):
    """A group of calls of one kind, in an estimate. Lengths are in characters."""

    fewest: int
    most: int
    shared: int  # of the opening that several calls have in common
    task: int
    reply: int  # of a usual one, with no thinking
    sharers: float = 1  # calls to each opening
    tier: Tier = "cheap"


@dataclass(frozen=True)
class Estimate:
    """The calls that a procedure expects to make, and what it will send to whom."""

    batches: Sequence[CallBatch]
    fewest_steps: int  # calls that must wait for one another, however many may run at once
    most_steps: int
    sent: str  # what the model will be shown, in a sentence
    elsewhere: str = ""  # what goes to anyone else
    rare_calls: int = 0  # beyond the batches, if all that can go awry does; too unlikely to price

    @property
    def fewest_calls(self) -> int:
        return sum(batch.fewest for batch in self.batches)

    @property
    def most_calls(self) -> int:
        """No run asks more, not counting the repairs of malformed replies."""
        return sum(batch.most for batch in self.batches) + self.rare_calls


class Coverage(BaseModel):
    """How much of the text a run examined."""

    sections: int  # the document's own numbered sections or, if it has none, its parts
    examined: int
    not_examined: list[str]
    left_out: list[str]  # covers and tables of contents


class Unamended(NamedTuple):
    """The reason why a run has no amendment."""

    reason: str = ""
    text_won: bool = False  # wherever it was deliberated, the text was rated against changes and kept


class Outcome(BaseModel):
    """The result of a run, as far as every procedure has it."""

    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)
    covered_as: ClassVar[str] = "read or summarised"

    coverage: Coverage
    amendments: list[Amendment]
    package: Confirmation | None = None  # of the amendments not set aside, together
    undecided: list[str]  # provisions that were deliberated without a quorum
    notices: list[str]
    reservations: list[str] = []  # those of the notices that bear on whether to act
    finding: str = ""  # its verdict on the whole, if it reaches one, as worded by code
    summary: str = ""  # of the bill, by the strong model
    gist: str = ""  # what the bill does, in a sentence or two
    gainers: list[str] = []  # the groups who gain most by the bill as printed, by its notes
    losers: list[str] = []
    stakeholders: Stakeholders | None = None  # None if the run seated none
    counsel: CounselPass | None = None
    starting_text: list[str] | None = None
    agreed_text: list[str] | None = None

    def add_reservations(self, sentences: Iterable[str]) -> None:
        """Notices that must also be on the memo's first page."""
        for sentence in sentences:
            self.notices.append(sentence)
            self.reservations.append(sentence)

    @property
    def choosers(self) -> set[str]:
        """The ids of those who shaped or chose the amendments, and so may not test them."""
        return set()

    @property
    def amendable(self) -> bool:
        """An issue that was debated with no text is not."""
        return bool(self.coverage.sections)

    @property
    def unamended(self) -> Unamended:
        """Worked out from the record, so that a failed call or a rule is never told as the panel's view."""
        return Unamended()

    @property
    def verdicts(self) -> dict[str, int]:
        found = Counter(amendment.verdict for amendment in self.amendments)
        return {verdict: found[verdict] for verdict in get_args(Verdict) if found[verdict]}


class RawRating(NamedTuple):
    """One persona's answer on one version of a text, as a row for exports."""

    stage: str
    subject: str
    text: str  # which version was rated
    rater: str  # an id in the run's pool
    rating: float | None
    answer: Literal["rated", "could not tell", "no answer"] = "rated"
    reason: str = ""


class Utterance(NamedTuple):
    """One thing that was said aloud, with the name of its speaker."""

    speaker: str
    text: str


class ComparableResult(NamedTuple):
    """A run's result in the terms that an experiment compares."""

    decision: str | None  # in a word or two; None if it reached none
    motions: float | None = None  # each is the share that was accepted, of those decided
    amendments: float | None = None
    bill: float | None = None


DEBATE_MEASURES = ("throughput", "responsiveness")  # taken of any procedure that has a `transcript`


class SectionFindings(NamedTuple):
    """A run's view of the bill and of its sections, which the bill's page sets beside other runs'."""

    favours: bool | None = None  # the bill as a whole; None if it gave no verdict on that
    weighed: frozenset[str] = frozenset()  # the keys of the sections where it decided for or against a change


class PanelView(NamedTuple):
    """What a simulated panel made of a section as printed, or of the bill, to set beside real letters."""

    side: Leaning
    counted: str = ""  # such as “stakeholders 1 for, 3 against”
    after_letters: bool = True  # it gave this view after hearing any letters that the run had


class Display(Protocol):
    """A run as its templates see it. Each procedure has its own, with at least a headline."""

    @property
    def headline(self) -> str:
        """What is happening, in a sentence."""


class HeadlineDisplay(NamedTuple):
    """The display of a procedure that has no templates of its own."""

    headline: str


# For its page; for an amendment; for the memo; and under its finding, in both.
TEMPLATES = ("live", "scripts", "evidence", "findings", "alternatives", "method", "annex", "headline")
OutcomeT = TypeVar("OutcomeT", bound=Outcome)
RunEvent = tuple[str, dict[str, Any]]  # its kind and its data


class Procedure(ABC, Generic[S, OutcomeT]):
    """A way of deliberating on a text.

    Its folder, which has its name, holds its prompts, its `presets.toml` and any of the `TEMPLATES`.
    """

    name: str
    title: str
    aim = ""  # what an analyst would choose it for, in their words
    seats_stakeholders = False  # if no pool is named
    scale = ""  # a sentence on its own ratings, unless they run from −1 to +1
    settings_type: type[S]
    outcome_type: type[OutcomeT]

    @property
    def presets(self) -> Path:
        return Path(inspect.getfile(type(self))).with_name("presets.toml")

    @property
    def templates(self) -> dict[str, tuple[str, str]]:
        return {each: (f"{self.name}/{each}.html", "parts/nothing.html") for each in TEMPLATES}

    def adjustable(self, settings: S) -> tuple[str, ...]:
        """The settings that may change during a run, or in a fork."""
        return ()

    def kept_by_fork(self, outcome: OutcomeT, point: str) -> Callable[[str], bool]:
        """A test of whether a fork at that point keeps a key. Raises LookupError for no such point."""
        raise LookupError(point)

    def check(self, settings: S, pool: Sequence[Member]) -> None:
        """Raises SettingError if these settings cannot work with such a pool."""

    @abstractmethod
    def estimate(self, setup: RunSetup[S]) -> Estimate:
        """Raises SettingError if these settings cannot work with this text."""

    @abstractmethod
    async def run(self, journal: Journal, setup: RunSetup[S]) -> OutcomeT: ...

    def full_result(self, result: dict[str, Any], parts: Mapping[str, Any]) -> dict[str, Any]:
        """The stored result, with the detail that the run kept apart put back."""
        return result

    def live(self, events: Iterable[RunEvent], part: str, outcome: OutcomeT | None) -> dict[str, Any]:
        """The live page's context, with `stage` as a sentence. Raises LookupError for no such part."""
        if part:
            raise LookupError(part)
        display = self.display_from_outcome(outcome) if outcome else self.display_from_events(events)
        return {"display": display, "stage": display.headline}

    def display_from_events(self, events: Iterable[RunEvent]) -> Display:
        """What its `live` template is given as `display`, until there is an outcome."""
        headlines = [data["headline"] for _, data in events if "headline" in data]
        return HeadlineDisplay(headlines[-1] if headlines else "")

    def display_from_outcome(self, outcome: OutcomeT) -> Display:
        """What all its templates are given as `display`, once there is an outcome."""
        return HeadlineDisplay(outcome.finding)

    def ratings(self, outcome: OutcomeT) -> Iterator[RawRating]:
        """Every one in a whole result, but for the confirmers'."""
        return iter(())

    @abstractmethod
    def comparable_result(self, outcome: OutcomeT) -> ComparableResult:
        """The result in the few terms in which experiments compare runs."""

    def measures(self, settings: S) -> set[str]:
        """What an experiment can measure in such runs, so that it can say beforehand how many it needs."""
        return {*DEBATE_MEASURES, "motions", "amendments", "bill"}

    def section_findings(self, outcome: OutcomeT) -> SectionFindings:
        """Its verdict on the bill and the sections that it weighed, for the bill's page."""
        return SectionFindings()

    def head_count(self, outcome: OutcomeT) -> SimulatedCount | None:
        """Its voters' terms for passing the bill. None if no chamber voted."""
        return None

    def panel_views(self, outcome: OutcomeT) -> dict[str, PanelView]:
        """By a section's key. Unless it rates sections, it has at most its verdict on the whole."""
        favours = self.section_findings(outcome).favours
        if favours is None:
            return {}
        if not favours:
            return {WHOLE_BILL: PanelView("against")}
        return {WHOLE_BILL: PanelView("change" if outcome.amendments else "for")}

    def transcript(self, outcome: OutcomeT) -> list[Utterance]:
        """What was said aloud, in order. Empty if its personas never hear one another."""
        return []
