"""The public for a run that names no pool: the people of the bill's own place, or else of no place."""

import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from django.conf import settings

from apps.accounts.models import Workspace
from apps.personas.models import Pool
from apps.personas.persona import Member
from apps.personas.synthetic import generate
from apps.reader.identity import US_STATES

SIZE = 3_000
RAKING_PASSES = 20
CENSUS = "the U.S. Census Bureau's 2024 American Community Survey"
NO_OPINIONS = "They have circumstances but no recorded opinions."
PLACELESS = "Placeless adults"


@dataclass(frozen=True)
class Public:
    """Personas that are made when they are needed. It stands where a `Pool` would."""

    place: str  # empty for people with none
    credit: str

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return f"{self.place} adults" if self.place else PLACELESS

    def members(self) -> list[Member]:
        return list(_people_of(self.place))


def public_of(workspace: Workspace, place: str) -> Pool | Public:
    """A workspace's own pool for that place comes before the site's, and that before the census tables."""
    pools = [each for each in Pool.offered_in(workspace).values() if each.is_for(place)]
    if pools:
        return max(pools, key=lambda pool: pool.workspace_id is not None)
    if place in US_STATES:
        return Public(place, f"{_how_drawn(place)} {NO_OPINIONS}")
    why = f"Plenum has no census data for {place}" if place else "The bill's place is not known"
    mix = f"Their mix of ages, work and homes is borrowed from {CENSUS}, and they stand for no population."
    return Public("", f"{why}, so these synthetic adults live nowhere in particular. {mix}")


def _how_drawn(state: str) -> str:
    drawn = f"Synthetic adults in {state} households, drawn from {CENSUS}"
    if own := _state_figures().get(state):
        traits = ", ".join(own["shares"])
        return f"{drawn} and weighted to the state's own {traits}, from {own['records']:,} records."
    return f"{drawn}. It had too few records from the state, so they follow its region and the nation."


@functools.cache
def _state_figures() -> dict[str, dict[str, Mapping[str, Mapping[str, float]]]]:
    path = settings.SHIPPED_DATA / "pools" / "us-states.json"
    return dict(json.loads(path.read_text(encoding="utf-8"))["states"])


@functools.lru_cache(maxsize=8)
def _people_of(place: str) -> Sequence[Member]:
    people = generate(settings.SHIPPED_DATA / "pools" / "us-adults.json", SIZE, place)
    own = _state_figures().get(place)
    return raked(people, own["shares"]) if own else people


def raked(people: Sequence[Member], shares: Mapping[str, Mapping[str, float]]) -> list[Member]:
    """With weights under which each trait has these shares."""
    import numpy as np  # it starts threads, and the supervisor loads this module

    weights = np.ones(len(people))
    values = {trait: np.array([each.attributes.get(trait, "") for each in people]) for trait in shares}
    for _ in range(RAKING_PASSES):
        for trait, wanted in shares.items():
            for value, share in wanted.items():
                group = values[trait] == value
                if group.any():
                    weights[group] *= share * len(people) / weights[group].sum()
    return [replace(each, weight=round(float(w), 4)) for each, w in zip(people, weights, strict=True)]
