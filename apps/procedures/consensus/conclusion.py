"""From the sittings' final texts to tested amendments and their package."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from apps.amendments.amendment import Amendment, amendment_of, units_of
from apps.amendments.confirmation import Confirmation
from apps.amendments.wording import guess_chamber
from apps.personas.persona import Member
from apps.procedures.consensus.confirming import Confirmers
from apps.procedures.consensus.sitting import Sitting
from apps.procedures.consensus.stage import Stage


class Conclusion(NamedTuple):
    amendments: list[Amendment]
    package: Confirmation | None
    texts: dict[str, list[str]]  # each deliberated provision, with the package in place


async def conclude(stage: Stage, sittings: Sequence[Sitting], panel: Sequence[Member]) -> Conclusion:
    chamber = guess_chamber(stage.matter.sections)
    found = [(sitting.draft, unit) for sitting in sittings for unit in units_of(sitting.draft)]
    amendments = [amendment_of(draft, unit, chamber) for draft, unit in found]
    confirmers = Confirmers(stage.journal, stage.matter, panel)
    if tested := bool(panel and amendments):
        stage.seating.seat("confirm", panel)
        stage.journal.emit(
            "confirming", "stage", {"headline": f"{len(panel)} fresh personas test the amendments."}
        )
        results = await confirmers.test_each(
            {f"a{n}": d.with_only(unit) for n, (d, unit) in enumerate(found, 1)}
        )
        for amendment, result in zip(amendments, results.values(), strict=True):
            amendment.confirmation, amendment.verdict = result, result.verdict
    _choose_package(amendments, sittings, stage.settings.max_amendments)

    kept = [
        (draft, unit) for (draft, unit), each in zip(found, amendments, strict=True) if not each.set_aside
    ]
    drafts = [
        s.draft.with_only([line for draft, unit in kept if draft is s.draft for line in unit])
        for s in sittings
    ]
    package = None
    if tested and len(kept) > 1:
        package = await confirmers.test_package([draft for draft in drafts if any(units_of(draft))])
    return Conclusion(amendments, package, {d.provision.key: [line.text for line in d.live] for d in drafts})


def _choose_package(amendments: Sequence[Amendment], sittings: Sequence[Sitting], most: int | None) -> None:
    rounds = {round_.source: round_ for sitting in sittings for round_ in sitting.rounds}

    def merit(amendment: Amendment) -> tuple[float, float]:
        """The gain it can be relied on for, so a confirmed one always comes before one that is not."""
        surely = amendment.confirmation.low if amendment.confirmation else None
        return -math.inf if surely is None else surely, sum(rounds[each].margin for each in amendment.sources)

    for amendment in amendments:
        if amendment.verdict == "harmful":
            amendment.set_aside = "The fresh panel found it harmful."
    for amendment in sorted((each for each in amendments if not each.set_aside), key=merit, reverse=True)[
        most or len(amendments) :
    ]:
        amendment.set_aside = (
            f"The brief allows {most} amendment{'s' * (most != 1)}, and others gained more surely."
        )
