"""From a baseline, arms and bills to the checked plan of every run. Nothing is stored or sent here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean

from django.core.exceptions import ValidationError

from apps.bills.models import Bill
from apps.experiments import plan as ensembles
from apps.experiments.ab.size import SizeCheck
from apps.experiments.ab.snapshot import BASELINE, SECOND_BASELINE, ArmSnapshot
from apps.experiments.models import Arm
from apps.journal.actions import LARGEST_SEED, Caps
from apps.procedures.forecast import Forecast
from apps.runs.plan import MOST_CALLS, RunChoices, RunPlan, RunRequest, choose, plan_run
from apps.text.shortening import shortened

MOST_RUNS = 1_000
MOST_BILLS = 20
MOST_ARMS = 10
MOST_REPEATS = 50
AT_ONCE = 24  # runs
NOT_FOR_AN_ARM = (*Caps._fields, "context", "chamber")


@dataclass(frozen=True)
class ExperimentPlan:
    """Every run that an experiment would start, with their estimate and shared caps."""

    name: str
    arms: Sequence[ArmSnapshot]
    plans: Sequence[Sequence[RunPlan]]  # by bill, then by arm
    repeats: int
    given_caps: Caps

    @property
    def caps(self) -> Caps:
        """On all its runs together."""
        return self.given_caps.or_else(self.forecast.caps)

    @property
    def size(self) -> int:
        return len(self.plans) * len(self.arms) * self.repeats

    @property
    def shown(self) -> list[object]:
        each = [plan.shown for plans in self.plans for plan in plans]
        return [self.name, self.arms, self.repeats, self.caps, each]

    @property
    def choices(self) -> RunChoices:
        return self.plans[0][0].choices

    @property
    def usual(self) -> dict[str, float]:
        """The estimate of cost has a wide top, which few runs come near."""
        cost, calls = fmean(self.forecast.cost or [0]), self.forecast.calls[1]
        return {"max_cost": cost / self.size, "max_calls": calls / self.size}

    @property
    def size_check(self) -> SizeCheck:
        baseline, *arms = (each.choices.procedure.measures(each.choices.settings) for each in self.plans[0])
        return SizeCheck(len(self.plans), self.repeats, sum(len(baseline & own) for own in arms))

    def seed(self, bill: int, repeat: int) -> int:
        """Each pair has its own, so that pairs are independent."""
        return (self.choices.seed + repeat * len(self.plans) + bill) % (LARGEST_SEED + 1)

    @cached_property
    def forecast(self) -> Forecast:
        every = [ensembles.EnsembleArm("", plan) for plans in self.plans for plan in plans]
        whole = ensembles.EnsemblePlan(every, range(self.repeats)).forecast
        alone = Forecast.of_all(each.plan.forecast for each in every).seconds
        waves = math.ceil(self.size / AT_ONCE)
        return whole._replace(
            seconds=(max(whole.seconds[0], waves * alone[0]), max(whole.seconds[1], waves * alone[1]))
        )


def snapshot_of(arm: Arm) -> ArmSnapshot:
    return ArmSnapshot(name=arm.name, mechanics=arm.mechanics, context=arm.context)


def plan_experiment(
    bills: Sequence[Bill],
    request: RunRequest,
    arms: Sequence[Arm],
    repeats: int,
    *,
    noise: bool = False,
    name: str = "",
) -> ExperimentPlan:
    """The request is the baseline's, and its caps are the whole experiment's."""
    snapshots = [BASELINE, *map(snapshot_of, arms)]
    if noise:
        snapshots.append(SECOND_BASELINE)
    if not 1 <= len(bills) <= MOST_BILLS:
        raise ValidationError({"bills": f"Choose from 1 to {MOST_BILLS} bills."})
    if not 2 <= len(snapshots) <= MOST_ARMS + 1:
        raise ValidationError({"arms": f"Choose from 1 to {MOST_ARMS} arms, counting any second baseline."})
    size = len(bills) * len(snapshots) * repeats
    if len(bills) * repeats < 2 or size > MOST_RUNS:
        raise ValidationError(
            {"repeats": f"An experiment needs two runs of each arm, and has at most {MOST_RUNS:,} in all."}
        )
    workspace = bills[0].workspace
    usual = choose(workspace, request)
    request = replace(request, procedure=usual.preset.slug, seed=usual.seed)
    plans: list[list[RunPlan]] = [[] for _ in bills]
    for snapshot in snapshots:
        context = " ".join(filter(None, (usual.settings.context, snapshot.context)))
        settings = {
            **usual.settings.model_dump(),  # whole, so that no bill brings a brief or a chamber of its own
            **snapshot.mechanics,
            "context": context,
            **dict.fromkeys(Caps._fields),
        }
        where = f"With the arm “{snapshot.name}”"
        try:
            choices = choose(workspace, replace(request, settings=settings))
            for own, bill in zip(plans, bills, strict=True):
                where = f"With the arm “{snapshot.name}”, on {bill.title[:80]}"
                own.append(plan_run(bill, choices))
        except ValidationError as error:
            raise ValidationError(f"{where}: {error.messages[0]}") from error
    name = name or f"{usual.preset}: {', '.join(each.name for each in snapshots[1:])}"
    plan = ExperimentPlan(shortened(name, 150), snapshots, plans, repeats, usual.caps)
    if (calls := plan.forecast.calls[1]) > MOST_CALLS:
        raise ValidationError(
            {"repeats": f"These {size} runs could make {calls:,} calls, and the limit is {MOST_CALLS:,}."}
        )
    return plan
