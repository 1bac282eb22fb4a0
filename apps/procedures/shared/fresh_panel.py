"""Finds confirmers for a procedure whose own members are few, and may be all of their pool."""

from collections.abc import Collection, Iterator, Sequence
from typing import TypeVar

from pydantic import Field

from apps.journal.interface import Journal
from apps.personas.balance import balanced_panel
from apps.personas.persona import Member
from apps.procedures.interface import CallBatch, RunSetup
from apps.procedures.settings import A_POOL, Settings
from apps.procedures.shared.confirming import CONTROLS, confirmation_calls, panel_notices
from apps.procedures.shared.controls import FEWEST_FOR_AN_INTERVAL
from apps.procedures.shared.finishing.calls import rare_calls_of_conforming
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.two_panels import largest_stakeholder_panel, stakeholder_panel_calls

RESERVE = "reserve"
TASK = 1_200  # characters in a usual prompt, besides the text


class ConfirmingSettings(Settings):
    """The settings of a procedure that has a fresh panel test its amendments."""

    confirmers: int = Field(
        20,
        ge=0,
        le=1000,
        title="Confirmers",
        description="A fresh panel that tests each amendment against the original. 0 for none.",
    )
    reserve: str = Field(
        "general",
        max_length=50,
        title="Reserve of confirmers",
        description=f"They come from this pool if a named one cannot spare {FEWEST_FOR_AN_INTERVAL}.",
        json_schema_extra=A_POOL,
    )

    @property
    def benches(self) -> dict[str, str]:
        return {name: pool for name, pool in super().benches.items() if self.confirmers or name != RESERVE}

    def unused_benches(self, pool_is_named: bool) -> set[str]:
        """A place's public has its own to spare."""
        return set() if pool_is_named else {RESERVE}


C = TypeVar("C", bound=ConfirmingSettings)


def fresh_panel(journal: Journal, setup: RunSetup[C], choosers: Collection[str]) -> list[Member]:
    """`choosers` has the ids of those who may not sit."""
    eligible = _eligible(setup.members, choosers)
    size = min(setup.settings.confirmers, len(eligible))
    return balanced_panel(eligible, size, journal.random("confirmers")) if size > 1 else []


def fresh_panel_notices(setup: RunSetup[C], panel: Sequence[Member]) -> Iterator[str]:
    yield from panel_notices(setup.settings.confirmers, len(panel))
    if panel and panel[0].bench:
        yield "The run's own pool had too few to spare, so the confirmers came from the reserve."


def _eligible(members: Sequence[Member], choosers: Collection[str]) -> list[Member]:
    """By name too, since one persona may be in two of a run's pools."""
    taken = {member.name for member in members if member.id in choosers}
    fresh = [member for member in members if member.name not in taken]
    own = [member for member in fresh if not member.bench]
    reserve = [member for member in fresh if member.bench == RESERVE]
    return own if len(own) >= FEWEST_FOR_AN_INTERVAL or len(own) >= len(reserve) else reserve


def confirming_calls(
    calls: RatingCalls, setup: RunSetup[C], amendments: int, shared: int
) -> tuple[list[CallBatch], int]:
    """The batches for at most so many amendments, and the rare calls beyond them."""
    size = setup.settings.confirmers
    if not size or not amendments:
        return [], 0
    # Each as printed and as amended, and the package as two more or, at worst, two for each.
    versions = 2 * amendments + 2
    most = 4 * amendments + CONTROLS * amendments
    batches = confirmation_calls(calls, size, versions, shared, TASK)
    raters = size
    if setup.seats_stakeholders:
        batches += stakeholder_panel_calls(calls, size, amendments, shared, TASK)
        raters += largest_stakeholder_panel(size)
    rare = (most - versions) * (raters + 1) + calls.rare_calls(most, most * raters, amendments + 1)
    return batches, rare + rare_calls_of_conforming(setup, amendments, raters)
