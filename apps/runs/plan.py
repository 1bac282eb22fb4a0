"""From what someone asked for to a checked plan with its estimate. Nothing is stored or sent here."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError

from apps.accounts.models import Workspace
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
from apps.llm.catalogue import choose_model, destination, sibling
from apps.llm.interface import ModelSpec
from apps.personas.models import Pool
from apps.personas.persona import Member
from apps.procedures.forecast import Forecast
from apps.procedures.forms import checked
from apps.procedures.interface import Estimate, Procedure
from apps.procedures.lineup import explained, line_up
from apps.procedures.models import Preset
from apps.procedures.registry import PROCEDURES
from apps.procedures.settings import Settings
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

    preset: Preset
    settings: Settings
    pool: Pool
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


@dataclass(frozen=True)
class RunPlan:
    """A run that is not yet started: its choices, applied to a print, with an estimate."""

    print: Print
    choices: RunChoices

    @cached_property
    def estimate(self) -> Estimate:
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
        return choices.procedure.estimate(setup)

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
            [choices.specs, self.estimate, self.forecast],
        ]


def choose(workspace: Workspace, request: RunRequest, *, any_local: bool = False) -> RunChoices:
    cheap = choose_model(workspace, request.model, any_local=any_local)
    if request.model_id and not cheap.is_local:
        cheap = sibling(cheap, request.model_id)
    strong = (
        choose_model(workspace, request.strong_model, any_local=any_local) if request.strong_model else cheap
    )
    preset = Preset.named(workspace, request.procedure or default_preset(workspace, cheap.trial), "procedure")
    pool = Pool.named(workspace, request.pool or preset.pool or default_pool(workspace, cheap.trial), "pool")
    procedure = PROCEDURES[preset.procedure]
    settings = checked(procedure.settings_type, {**preset.settings, **request.settings})
    chamber, benches, members = line_up(workspace, procedure, settings, pool)
    holdings = holdings_of(workspace, collections_named(workspace, settings.collection_slugs))
    if request.seed is not None and not 0 <= request.seed <= LARGEST_SEED:
        raise ValidationError({"seed": f"The seed must be from 0 to {LARGEST_SEED}."})
    seed = secrets.randbelow(10**6) if request.seed is None else request.seed
    choices = RunChoices(
        preset, settings, pool, chamber, benches, members, {"cheap": cheap, "strong": strong}, seed, holdings
    )
    choices.caps.check(choices.specs.values())
    return choices


def default_preset(workspace: Workspace, trial: bool) -> str:
    return _default(Preset.offered_in(workspace), "compact" if trial else "consensus")


def default_pool(workspace: Workspace, trial: bool) -> str:
    """A weak model does better with personas whose interests are spelled out."""
    return _default(Pool.offered_in(workspace), "general" if trial else "us-adults")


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
