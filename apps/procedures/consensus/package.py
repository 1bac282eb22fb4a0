"""Keeps a run's package within the number of amendments that staff allow."""

import math
from collections.abc import Sequence

from apps.amendments.amendment import Amendment
from apps.procedures.consensus.deliberation import ProvisionDeliberator


def choose_package(
    amendments: Sequence[Amendment], deliberators: Sequence[ProvisionDeliberator], most: int | None
) -> None:
    rounds = {round_.source: round_ for deliberator in deliberators for round_ in deliberator.rounds}

    def merit(amendment: Amendment) -> tuple[bool, float, float]:
        """A confirmed one comes first, and then the gain that it can be relied on for."""
        surely = amendment.confirmation.low if amendment.confirmation else None
        margin = sum(rounds[each].margin for each in amendment.sources)
        return amendment.verdict == "confirmed", (-math.inf if surely is None else surely), margin

    if not most:
        return
    standing = sorted((each for each in amendments if not each.set_aside), key=merit, reverse=True)
    allowed = "1 amendment" if most == 1 else f"{most} amendments"
    for amendment in standing[most:]:
        amendment.set_aside = f"The brief allows {allowed}, and others gained more surely."
