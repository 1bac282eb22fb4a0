"""Confirms the amendments of a procedure whose own members are few, and may be all of their pool."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, TypeVar

from pydantic import Field

from apps.amendments.amendment import Amendment
from apps.amendments.confirmation import Confirmation
from apps.personas.balance import balanced_panel
from apps.personas.persona import Member
from apps.procedures.interface import CallBatch, RunSetup
from apps.procedures.settings import A_POOL, Settings
from apps.procedures.shared.confirming import CONTROLS, Confirmers, confirmation_calls, panel_notices
from apps.procedures.shared.controls import FEWEST_FOR_AN_INTERVAL
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.rating.interface import Raters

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
        description=f"They come from this pool if the run's own cannot spare {FEWEST_FOR_AN_INTERVAL}.",
        json_schema_extra=A_POOL,
    )

    @property
    def benches(self) -> dict[str, str]:
        return {name: pool for name, pool in super().benches.items() if self.confirmers or name != RESERVE}


C = TypeVar("C", bound=ConfirmingSettings)


class Confirmed(NamedTuple):
    """The test of the amendments together, if there was one, and what a reader must be told of the panel."""

    package: Confirmation | None
    notices: list[str]


async def confirm(
    raters: Raters, setup: RunSetup[C], choosers: Collection[str], amendments: Sequence[Amendment]
) -> Confirmed:
    """Gives each amendment its verdict. `choosers` has the ids of those who may not sit."""
    wanted = setup.settings.confirmers
    if not wanted or not amendments:
        return Confirmed(None, [])
    eligible = _eligible(setup.members, choosers)
    size = min(wanted, len(eligible))
    panel = balanced_panel(eligible, size, raters.journal.random("confirmers")) if size > 1 else []
    confirmers = Confirmers(raters, panel)
    await confirmers.test_each(amendments)
    notices = list(panel_notices(wanted, len(panel)))
    if panel and panel[0].bench:
        notices.append("The run's own pool had too few to spare, so the confirmers came from the reserve.")
    return Confirmed(await confirmers.test_together(amendments), notices)


def _eligible(members: Sequence[Member], choosers: Collection[str]) -> list[Member]:
    """By name too, since one persona may be in two of a run's pools."""
    taken = {member.name for member in members if member.id in choosers}
    fresh = [member for member in members if member.name not in taken]
    own = [member for member in fresh if not member.bench]
    reserve = [member for member in fresh if member.bench == RESERVE]
    return own if len(own) >= FEWEST_FOR_AN_INTERVAL or len(own) >= len(reserve) else reserve


def confirming_calls(
    calls: RatingCalls, settings: ConfirmingSettings, amendments: int, shared: int
) -> tuple[list[CallBatch], int]:
    """The batches for at most so many amendments, and the rare calls beyond them."""
    size = settings.confirmers
    if not size or not amendments:
        return [], 0
    # Each as printed and as amended, and the package as two more or, at worst, two for each.
    versions = 2 * amendments + 2
    most = 4 * amendments + CONTROLS * amendments
    rare = (most - versions) * (size + 1) + calls.rare_calls(most, most * size, amendments + 1)
    return confirmation_calls(calls, size, versions, shared, TASK), rare
