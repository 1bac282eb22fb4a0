"""From the provisions' final texts to tested amendments and their package."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from apps.amendments.amendment import Amendment
from apps.amendments.confirmation import Confirmation
from apps.amendments.wording.style import WordingStyle
from apps.personas.persona import Member
from apps.procedures.consensus.context import ConsensusContext
from apps.procedures.consensus.deliberation import ProvisionDeliberator
from apps.procedures.shared.confirming import Confirmers
from apps.procedures.shared.proposals import amendments_of


class Conclusion(NamedTuple):
    """A run's amendments, and the test of them all together if there was one."""

    amendments: list[Amendment]
    package: Confirmation | None


async def conclude(
    context: ConsensusContext,
    deliberators: Sequence[ProvisionDeliberator],
    panel: Sequence[Member],
    style: WordingStyle,
) -> Conclusion:
    amendments = amendments_of(
        context.working_text, (deliberator.draft for deliberator in deliberators), style
    )
    confirmers = Confirmers(context.raters, panel)
    if panel and amendments:
        context.seating.seat("confirm", panel)
        await confirmers.test_each(amendments)
    _choose_package(amendments, deliberators, context.settings.max_amendments)

    return Conclusion(amendments, await confirmers.test_together(amendments))


def _choose_package(
    amendments: Sequence[Amendment], deliberators: Sequence[ProvisionDeliberator], most: int | None
) -> None:
    rounds = {round_.source: round_ for deliberator in deliberators for round_ in deliberator.rounds}

    def merit(amendment: Amendment) -> tuple[float, float]:
        """The gain it can be relied on for, so a confirmed one always comes before one that is not."""
        surely = amendment.confirmation.low if amendment.confirmation else None
        margin = sum(rounds[each].margin for each in amendment.sources)
        return (-math.inf if surely is None else surely), margin

    if not most:
        return
    standing = sorted((each for each in amendments if not each.set_aside), key=merit, reverse=True)
    allowed = "1 amendment" if most == 1 else f"{most} amendments"
    for amendment in standing[most:]:
        amendment.set_aside = f"The brief allows {allowed}, and others gained more surely."
