"""From one run's request and what to vary, to the checked plan of every run."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError

from apps.bills.models import Bill
from apps.journal.actions import LARGEST_SEED
from apps.llm.interface import ModelSpec
from apps.procedures.forecast import Forecast
from apps.runs.plan import MOST_CALLS, RunChoices, RunPlan, RunRequest, choose, plan_run

MOST_RUNS = 50
MOST_VARIED = 20


class EnsembleArm(NamedTuple):
    """One combination of the varied values, with the plan of its runs."""

    name: str
    plan: RunPlan


@dataclass(frozen=True)
class EnsemblePlan:
    """Every run that an ensemble would start: each arm with each seed."""

    arms: Sequence[EnsembleArm]
    seeds: Sequence[int]

    @property
    def size(self) -> int:
        return len(self.arms) * len(self.seeds)

    @property
    def forecast(self) -> Forecast:
        whole = Forecast.of_all([arm.plan.forecast for arm in self.arms] * len(self.seeds))
        # The runs go side by side, but only as far as their accounts, or this machine, allow.
        queues: defaultdict[tuple[str, str], list[float]] = defaultdict(lambda: [0.0, 0.0])
        for arm in self.arms:
            spec = arm.plan.choices.specs["cheap"]
            limit = 1 if spec.is_local else spec.account_limit
            if limit:
                for end, calls in enumerate(arm.plan.forecast.calls):
                    queues[spec.provider, spec.base_url][end] += (
                        len(self.seeds) * calls * spec.typical_seconds / limit
                    )
        shortest, longest = map(max, zip(whole.seconds, (0, 0), *queues.values(), strict=True))
        return whole._replace(seconds=(shortest, longest))

    @property
    def shown(self) -> list[object]:
        return [self.size, *((arm.name, arm.plan.shown) for arm in self.arms)]

    @property
    def destinations(self) -> dict[str, str]:
        return {name: place for arm in self.arms for name, place in arm.plan.choices.destinations.items()}

    @property
    def specs(self) -> list[ModelSpec]:
        return [spec for arm in self.arms for spec in arm.plan.choices.specs.values()]


def plan_ensemble(
    bill: Bill, request: RunRequest, repeats: int, vary: Mapping[str, Sequence[Any]]
) -> EnsemblePlan:
    """`vary` has the values to try for `pool`, `model` or any setting. Every combination is an arm."""
    vary = {name: values for name, values in vary.items() if values}
    if len(vary) > MOST_VARIED:
        raise ValidationError({"vary": f"At most {MOST_VARIED} things can vary at once."})
    size = repeats * math.prod(map(len, vary.values()))
    if not 2 <= size <= MOST_RUNS:
        raise ValidationError(
            {"repeats": f"An ensemble has from 2 to {MOST_RUNS} runs, and this has {size:,}."}
        )
    usual = choose(bill.workspace, request)
    # Fixed now, or a trial model would bring its own defaults and the arms would differ in more than asked.
    request = replace(request, procedure=usual.preset.slug, seed=usual.seed)
    arms: dict[str, EnsembleArm] = {}
    for values in itertools.product(*vary.values()):
        choices = choose(bill.workspace, _varied(request, dict(zip(vary, values, strict=True))))
        _check_it_matters(choices, vary)
        name = ", ".join(_named(choices, each) for each in vary)
        if name in arms:
            raise ValidationError({"vary": f"“{name}” is given twice."})
        arms[name] = EnsembleArm(name, plan_run(bill, choices))
    plan = EnsemblePlan(list(arms.values()), [(usual.seed + n) % (LARGEST_SEED + 1) for n in range(repeats)])
    if (calls := plan.forecast.calls[1]) > MOST_CALLS:
        problem = f"These runs could make {calls:,} calls, and the limit is {MOST_CALLS:,}."
        raise ValidationError({"repeats": f"{problem} Make them fewer or smaller."})
    return plan


def _check_it_matters(choices: RunChoices, varied: Iterable[str]) -> None:
    """Arms that differ only in name would pass chance off as a comparison."""
    procedure = choices.procedure
    idle = set(procedure.adjustable(procedure.settings_type())) - set(procedure.adjustable(choices.settings))
    for name in varied:
        if name == "pool" and not choices.settings.seats_the_pool:
            problem = "Nobody from the pool would sit in these runs, so pools cannot be compared."
            raise ValidationError({"vary": problem})
        if name in idle:
            raise ValidationError({"vary": f"With these settings, “{name}” changes nothing."})


def _varied(request: RunRequest, changes: dict[str, Any]) -> RunRequest:
    if "pool" in changes:
        request = replace(request, pool=str(changes.pop("pool")))
    if "model" in changes:
        request = replace(request, model=str(changes.pop("model")), model_id="")
    return replace(request, settings={**request.settings, **changes})


def _named(choices: RunChoices, varied: str) -> str:
    if varied == "pool":
        return choices.pool.name
    if varied == "model":
        return choices.specs["cheap"].name
    return f"{varied} {choices.settings.model_dump()[varied]}"
