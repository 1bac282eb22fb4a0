"""A few personas read every provision, which shows where support is weakest."""

import math
from collections.abc import Sequence

from apps.amendments.draft import Draft
from apps.bills.provisions import Provision
from apps.journal.interface import JobFailedError, together
from apps.personas.persona import Member
from apps.personas.sampling import panels
from apps.procedures.consensus.asking import PanelQuestions
from apps.procedures.consensus.context import ConsensusContext
from apps.procedures.consensus.record import FirstReading
from apps.procedures.shared.rating.two_step import TwoStepRaters

MOST_SPEAKERS = 6  # groups from the notes that read one provision, besides those that staff name


async def read_all(context: ConsensusContext) -> list[FirstReading]:
    journal, working_text = context.journal, context.working_text
    total = len(working_text.provisions)
    headline = "First reading of 1 provision." if total == 1 else f"First reading of {total} provisions."
    journal.emit("first-reading", "first_reading", {"provisions": total, "headline": headline})
    size = min(context.settings.readers, len(context.members))
    needed = (size + 1) // 2
    most_speakers = MOST_SPEAKERS + len(context.settings.named_groups)

    async def read(position: int, provision: Provision, readers: Sequence[Member]) -> FirstReading:
        key = f"{provision.key}/read"
        reading = FirstReading(
            provision=provision.key,
            position=position,
            section_key=provision.section.key,
            title=provision.title,
        )
        questions = PanelQuestions(context.raters, Draft.of(provision))
        speakers = context.stakeholders.speakers_on([provision.key])[:most_speakers]
        public, by_stake = await together([questions.read(key, readers), questions.read(key, speakers)])
        reading.add(public)
        if speakers:
            reading.stakeholders = by_stake
            by_stake.rescore("cas", context.settings.penalty, needed=1)
        reading.examined = reading.answered >= needed
        # So few readers cannot speak for groups, whatever rule the rounds use.
        reading.rescore("cas", context.settings.penalty, needed=1 if reading.examined else needed)
        reading.locked = provision.key in context.staff_brief.locked
        context.seating.seat(key, [*speakers, *readers])
        journal.emit(key, "reading", reading.model_dump())
        return reading

    draw = panels(context.members, size, journal.random("readers"))
    # A few at a time, so that a provision's readers follow one another while it is still cached.
    readings = await together(
        (read(n, provision, next(draw)) for n, provision in enumerate(working_text.provisions)),
        at_once=2 * journal.concurrency,
    )
    examined = sum(reading.examined for reading in readings)
    if examined * 2 < total:
        raise JobFailedError(
            f"There was no quorum in the first reading: only {examined} of {total} provisions got answers "
            "from half their readers. The other replies were refusals, or could not be used."
        )
    return readings


def most_contested(readings: Sequence[FirstReading]) -> list[FirstReading]:
    """Lowest score first. Those without a score come last: silence is not an objection."""
    return sorted(readings, key=lambda each: math.inf if each.lowest_score is None else each.lowest_score)


async def agenda_of(context: ConsensusContext, readings: Sequence[FirstReading]) -> list[Provision]:
    spoken_for = context.staff_brief.locked | context.staff_brief.pinned
    others = [each.provision for each in most_contested(readings) if each.provision not in spoken_for]
    if isinstance(context.raters, TwoStepRaters):
        # A small model's proposal eases a loss, so it has little to offer where the note names none.
        harmless = await context.raters.with_no_loser()
        others.sort(key=lambda key: key in harmless)
    # Before numbered sections, opening words describe the bill, and amending them would change no law.
    openings = {each.key for each in context.working_text.provisions if each.section.kind == "front"}
    if any(each.section.number for each in context.working_text.provisions):
        others.sort(key=lambda key: key in openings)
    chosen = context.staff_brief.pinned | set(others[: context.settings.provisions])
    return [provision for provision in context.working_text.provisions if provision.key in chosen]
