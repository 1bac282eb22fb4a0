"""Gives seats to the groups that the impact notes name."""

from typing import Any

from apps.journal.interface import together
from apps.personas.stakeholders import DRAFTED_EVENT, Stakeholders
from apps.procedures.interface import CallBatch, RunSetup
from apps.procedures.settings import Settings, lines_in
from apps.procedures.shared.rating.interface import Raters
from apps.procedures.shared.stakeholders.from_letters import groups_from_letters
from apps.procedures.shared.stakeholders.groups import MOST_GROUPS, groups_in_notes
from apps.procedures.shared.stakeholders.people import PEOPLE, people_of

# Usual lengths, in characters.
MERGING_TASK, MERGING_REPLY = 5_000, 900
PEOPLE_TASK, PERSON = 1_600, 280


async def seat_stakeholders(raters: Raters, setup: RunSetup[Any]) -> Stakeholders | None:
    """None if a pool was named, since that sits as it is."""
    if not setup.seats_stakeholders:
        return None
    found = await find_stakeholders(raters, setup.place, setup.window, setup.settings)
    found.groups[:0] = groups_from_letters(setup.letters.seats, raters.working_text.binding_provisions)
    members = found.model_dump(mode="json", include={"groups": {"__all__": {"people"}}})["groups"]
    drafted = [each for group in members for each in group["people"]]
    raters.journal.emit("stakeholders", DRAFTED_EVENT, {"members": drafted})
    return found


async def find_stakeholders(raters: Raters, place: str, window: int, settings: Settings) -> Stakeholders:
    found = as_staff_ask(await groups_in_notes(raters, window), settings)
    raters.journal.emit("drafting-stakeholders", "stage", {"headline": "Drafting the stakeholders."})
    drafted = await together(
        people_of(raters.journal, number, group, raters.working_text.title, place)
        for number, group in enumerate(found.groups, 1)
    )
    groups = [
        each.model_copy(update={"people": own}) for each, own in zip(found.groups, drafted, strict=True)
    ]
    found.groups = [each for each in groups if each.people]
    found.unvoiced = [each for each in groups if not each.people] + found.unvoiced
    return found


def as_staff_ask(found: Stakeholders, settings: Settings) -> Stakeholders:
    return found.as_staff_ask(*map(lines_in, (settings.support, settings.add_groups, settings.remove_groups)))


def most_groups(setup: RunSetup[Any]) -> int:
    return MOST_GROUPS + len(setup.settings.named_groups) if setup.seats_stakeholders else 0


def stakeholder_calls(groups: int, two_step_tiers: frozenset[str]) -> list[CallBatch]:
    """Beyond the notes, for at most so many groups."""
    if not groups or "strong" in two_step_tiers:
        return []
    return [
        CallBatch(0, 1, 0, MERGING_TASK, MERGING_REPLY, tier="strong"),
        CallBatch(0, groups, 0, PEOPLE_TASK, PEOPLE * PERSON, tier="strong"),
    ]
