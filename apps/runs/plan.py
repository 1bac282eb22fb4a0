"""From what someone asked for to a checked plan with its estimate. Nothing is stored or sent here."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError

from apps.accounts.models import Workspace
from apps.amendments.draft import Draft
from apps.bills.actions import LONGEST_QUESTION
from apps.bills.models import Bill, Print
from apps.chambers.snapshot import ChamberSnapshot
from apps.evidence import web
from apps.evidence.actions import collections_named
from apps.evidence.interface import DocumentSnapshot, Holdings
from apps.evidence.models import holdings_of
from apps.evidence.retrieval import open_to_the_web
from apps.journal.actions import LARGEST_SEED, Caps
from apps.journal.admission import admit
from apps.journal.interface import Tier
from apps.law.bill_law import BillLaw
from apps.law.stored import law_of, laws_on_hand
from apps.letters.freezing import letters_for_a_run
from apps.llm.catalogue import choose_model, destination, sibling
from apps.llm.interface import ModelSpec
from apps.personas.models import Pool
from apps.personas.persona import Member
from apps.personas.publics import Public, public_of
from apps.procedures.forecast import Forecast
from apps.procedures.forms import checked
from apps.procedures.interface import Estimate, Procedure, RunSetup
from apps.procedures.lineup import explained, line_up
from apps.procedures.models import Preset
from apps.procedures.registry import PROCEDURES
from apps.procedures.settings import Settings
from apps.procedures.shared.working_text import WorkingText
from apps.reader.document import NOT_LAW
from apps.runs.bill_defaults import usual_settings
from apps.runs.models import RoomPreview
from apps.runs.work import setup_of

MOST_CALLS = 2_000_000


@dataclass(frozen=True)
class RunRequest:
    """What someone asks of a run, by short names. Whatever is left empty takes its default."""

    procedure: str = ""
    pool: str = ""
    model: str = ""
    model_id: str = ""  # another model at the same profile's address
    strong_model: str = ""
    settings: Mapping[str, Any] = field(default_factory=dict)
    seed: int | None = None


@dataclass(frozen=True)
class RunChoices:
    """A request once it is checked, with the preset, personas, models and evidence that it names."""

    request: RunRequest
    preset: Preset
    settings: Settings
    place: str
    pool: Pool | Public
    chamber: ChamberSnapshot | None  # if one sits instead of the pool
    benches: dict[str, Pool]  # by the setting that names each
    members: list[Member]  # of them all
    specs: dict[Tier, ModelSpec]
    seed: int
    holdings: Holdings

    @property
    def procedure(self) -> Procedure[Any, Any]:
        return PROCEDURES[self.preset.procedure]

    @property
    def seats_stakeholders(self) -> bool:
        """A pool that the request or the preset names sits as it is."""
        return self.procedure.seats_stakeholders and not (self.request.pool or self.preset.pool)

    @property
    def seated(self) -> str:
        """The name of the chamber or the pool that deliberates."""
        return (self.chamber or self.pool).name

    @property
    def sources(self) -> str:
        if self.chamber:
            return self.chamber.source
        others = ((name, pool) for name, pool in self.benches.items() if pool != self.pool)
        return " ".join(
            [self.pool.credit, *(f"{name.capitalize()}: {pool}. {pool.credit}" for name, pool in others)]
        )

    @property
    def unreadable(self) -> list[DocumentSnapshot]:
        """Documents restricted to nobody who could take part, perhaps by a slip in a name."""
        names = {name for member in self.members for name in member.names}
        return [document for document in self.holdings.papers if not document.open_to(names)]

    @property
    def concurrency(self) -> int:
        cheap = self.specs["cheap"]
        if cheap.is_local:
            return cheap.concurrency
        return self.settings.concurrency or cheap.concurrency

    @property
    def caps(self) -> Caps:
        """Those that were asked for. The plan has the ones that the run gets."""
        return Caps(self.settings.max_cost, self.settings.max_calls)

    @property
    def trial(self) -> bool:
        return any(spec.trial for spec in self.specs.values())

    @property
    def destinations(self) -> dict[str, str]:
        return {spec.name: destination(spec) for spec in self.specs.values()}


class LawCoverage(NamedTuple):
    """Counts of a run's provisions: all, those that amend other law, and those whose law is not on hand."""

    provisions: int
    amending: int
    lacking: int


@dataclass(frozen=True)
class RunPlan:
    """A run that is not yet started: its choices, applied to a print, with an estimate."""

    print: Print
    choices: RunChoices

    @cached_property
    def setup(self) -> RunSetup[Any]:
        choices = self.choices
        setup = setup_of(
            self.print,
            self.print.bill.title,
            choices.members,
            choices.settings,
            choices.specs,
            choices.holdings,
            choices.chamber,
        )
        setup = replace(setup, law=self.law, letters=letters_for_a_run(self.print))
        return replace(setup, place=choices.place, seats_stakeholders=choices.seats_stakeholders)

    @cached_property
    def law(self) -> BillLaw | None:
        """None if the print amends no law."""
        law = law_of(self.print) if self.print.bill.kind != Bill.Kind.QUESTION else None
        return law if law and law.comparison.sections else None

    @cached_property
    def law_coverage(self) -> LawCoverage:
        text = WorkingText.of(self.setup, self.setup.sections)
        amending = sum(bool(text.law.amending(Draft.of(each))) for each in text.provisions)
        return LawCoverage(len(text.provisions), amending, len(text.law.lacking(text.provisions)))

    @cached_property
    def estimate(self) -> Estimate:
        return self.choices.procedure.estimate(self.setup)

    @property
    def preview_terms(self) -> dict[str, str]:
        """All that a room preview's questions rest on, besides the print and the models."""
        return {"title": self.setup.title, "place": self.setup.place, "language": self.setup.written_in}

    def latest_preview(self) -> RoomPreview | None:
        """Of those that ask just what this run would."""
        alike = self.print.room_previews.filter(**self.preview_terms).select_related("job")
        return next((each for each in alike if each.job.specs == self.choices.specs), None)

    @cached_property
    def preview(self) -> RoomPreview | None:
        return self.latest_preview() if self.choices.seats_stakeholders else None

    @cached_property
    def forecast(self) -> Forecast:
        return Forecast.of(self.estimate, self.choices.specs, self.choices.concurrency)

    @property
    def caps(self) -> Caps:
        return self.choices.caps.or_else(self.forecast.caps)

    @property
    def shown(self) -> list[object]:
        """All that a review of it rests on. Not the seed, which is drawn anew unless one was given."""
        choices = self.choices
        return [
            [self.print.pk, self.print.bill.title],
            [choices.preset.slug, choices.preset.name, choices.settings],
            [choices.seated, choices.sources, choices.members, choices.chamber, choices.holdings],
            [self.law and laws_on_hand(self.print.bill.workspace_id)],
            self.setup.letters,
            [choices.specs, self.estimate, self.forecast],
            [choices.place, choices.seats_stakeholders, self.preview and self.preview.stakeholders],
        ]


def choose(workspace: Workspace, request: RunRequest, *, any_local: bool = False) -> RunChoices:
    """As far as that can be done with no bill. `plan_run` then adds the bill's brief and its place."""
    cheap = choose_model(workspace, request.model, any_local=any_local)
    if request.model_id and not cheap.is_local:
        cheap = sibling(cheap, request.model_id)
    strong = (
        choose_model(workspace, request.strong_model, any_local=any_local) if request.strong_model else cheap
    )
    preset = Preset.named(workspace, request.procedure or default_preset(workspace, cheap.trial), "procedure")
    if request.seed is not None and not 0 <= request.seed <= LARGEST_SEED:
        raise ValidationError({"seed": f"The seed must be from 0 to {LARGEST_SEED}."})
    seed = secrets.randbelow(10**6) if request.seed is None else request.seed
    return _choices(workspace, request, preset, {"cheap": cheap, "strong": strong}, seed, None)


def _choices(
    workspace: Workspace,
    request: RunRequest,
    preset: Preset,
    specs: dict[Tier, ModelSpec],
    seed: int,
    bill: Bill | None,
) -> RunChoices:
    place = bill.identity.place if bill else ""
    named = request.pool or preset.pool
    pool = Pool.named(workspace, named, "pool") if named else public_of(workspace, place)
    procedure = PROCEDURES[preset.procedure]
    settings = checked(procedure.settings_type, {**usual_settings(preset, bill), **request.settings})
    # Settings can be checked against the bill's public only once the bill is known.
    chamber, benches, members = line_up(workspace, settings, pool, bool(named))
    if named or bill:
        with explained():
            procedure.check(settings, members)
    holdings = holdings_of(workspace, collections_named(workspace, settings.collection_slugs))
    choices = RunChoices(
        request, preset, settings, place, pool, chamber, benches, members, specs, seed, holdings
    )
    choices.caps.check(specs.values())
    return choices


def default_preset(workspace: Workspace, trial: bool) -> str:
    return _default(Preset.offered_in(workspace), "compact" if trial else "consensus")


def plan_run(bill: Bill, choices: RunChoices) -> RunPlan:
    print_ = bill.latest_print()
    if print_.status == Print.Status.READING:
        raise ValidationError({"bill": "This bill is still being read. Try again once it is ready."})
    if print_.status == Print.Status.FAILED:
        raise ValidationError({"bill": f"{print_.file_name} could not be read. {print_.error}"})
    if (
        bill.kind == Bill.Kind.QUESTION
        and sum(len(s.text) for s in print_.read_sections()) > LONGEST_QUESTION
    ):
        raise ValidationError({"bill": f"An open question is at most {LONGEST_QUESTION:,} characters long."})
    if bill.kind == Bill.Kind.BILL and not print_.sections.exclude(kind__in=NOT_LAW).exists():
        raise ValidationError({"bill": f"Nothing in {print_} was read as law. Correct the reading first."})
    choices = _choices(bill.workspace, choices.request, choices.preset, choices.specs, choices.seed, bill)
    check_web(bill, choices.settings)
    admit(bill.workspace, bill.about, choices.specs.values())
    plan = RunPlan(print_, choices)
    with explained():
        calls = plan.estimate.most_calls
    if calls > MOST_CALLS:
        problem = f"This run could make {calls:,} calls, and the limit is {MOST_CALLS:,}. Make it smaller."
        raise ValidationError({"settings": problem})
    return plan


def check_web(bill: Bill, settings: Settings) -> None:
    if settings.searches_web and not open_to_the_web(bill.pk):
        raise ValidationError({"web": web.CLOSED})


def _default(offered: Mapping[str, object], usual: str) -> str:
    return usual if usual in offered else next(iter(offered), usual)
