"""A few personas read every provision, which shows where support is weakest."""

import math
from collections.abc import Sequence

from apps.amendments.draft import Draft
from apps.bills.provisions import Provision
from apps.journal.interface import JobFailedError, Journal, together
from apps.personas.persona import Member
from apps.personas.sampling import panels
from apps.procedures.consensus.asking import Floor
from apps.procedures.consensus.record import Reading
from apps.procedures.consensus.seating import Seating
from apps.procedures.consensus.settings import ConsensusSettings
from apps.procedures.interface import Setup
from apps.procedures.matter import Matter


async def read_all(
    journal: Journal, setup: Setup[ConsensusSettings], matter: Matter, seating: Seating
) -> list[Reading]:
    total = len(matter.provisions)
    headline = f"First reading of {total} provision{'s' * (total != 1)}."
    journal.emit("first-reading", "first_reading", {"provisions": total, "headline": headline})
    size = min(setup.settings.readers, len(setup.members))
    needed = (size + 1) // 2

    async def read(provision: Provision, readers: Sequence[Member]) -> Reading:
        key = f"{provision.key}/read"
        poll = await Floor(journal, matter, Draft.of(provision)).poll(key, readers)
        reading = Reading(
            **dict(poll.scored(setup.settings.penalty, needed)),
            provision=provision.key,
            section_key=provision.section.key,
            title=provision.title,
            examined=poll.answered >= needed,
        )
        seating.seat(readers)
        journal.emit(key, "reading", reading.model_dump())
        return reading

    draw = panels(setup.members, size, journal.random("readers"))
    readings = await together(read(provision, next(draw)) for provision in matter.provisions)
    examined = sum(reading.examined for reading in readings)
    if examined * 2 < total:
        raise JobFailedError(
            f"There was no quorum in the first reading: only {examined} of {total} provisions got answers "
            "from half their readers. The other replies were refusals, or could not be used."
        )
    return readings


def most_contested(readings: Sequence[Reading]) -> list[Reading]:
    """Lowest score first. Those without a score come last: silence is not an objection."""
    return sorted(readings, key=lambda reading: math.inf if reading.score is None else reading.score)
