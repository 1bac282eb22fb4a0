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
    confirmers = Confirmers(context.journal, context.working_text, panel)
    if panel and amendments:
        context.seating.seat("confirm", panel)
        headline = f"{len(panel)} fresh personas test the amendments."
        context.journal.emit("confirming", "stage", {"headline": headline})
        results = await confirmers.test({f"a{n}": [each.alteration] for n, each in enumerate(amendments, 1)})
        for amendment, result in zip(amendments, results, strict=True):
            amendment.confirmation = result
            amendment.verdict = result.verdict
    _choose_package(amendments, deliberators, context.settings.max_amendments)

    kept = [each.alteration for each in amendments if not each.set_aside]
    package = None
    if panel and len(kept) > 1:
        (package,) = await confirmers.test({"package": kept})
    return Conclusion(amendments, package)


def _choose_package(
    amendments: Sequence[Amendment], deliberators: Sequence[ProvisionDeliberator], most: int | None
) -> None:
    rounds = {round_.source: round_ for deliberator in deliberators for round_ in deliberator.rounds}

    def merit(amendment: Amendment) -> tuple[float, float]:
        """The gain it can be relied on for, so a confirmed one always comes before one that is not."""
        surely = amendment.confirmation.low if amendment.confirmation else None
        margin = sum(rounds[each].margin for each in amendment.sources)
        return (-math.inf if surely is None else surely), margin

    for amendment in amendments:
        if amendment.verdict == "harmful":
            amendment.set_aside = "The fresh panel found it harmful."
    if not most:
        return
    standing = sorted((each for each in amendments if not each.set_aside), key=merit, reverse=True)
    allowed = "1 amendment" if most == 1 else f"{most} amendments"
    for amendment in standing[most:]:
        amendment.set_aside = f"The brief allows {allowed}, and others gained more surely."
