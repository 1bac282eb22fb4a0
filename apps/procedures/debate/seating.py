"""Who the two sides of a debate are."""

from collections.abc import Sequence
from random import Random

from apps.evidence.interface import folded
from apps.personas.persona import Member
from apps.personas.sampling import weighted_order
from apps.personas.stakeholders import Stakeholders
from apps.procedures.debate.settings import DEBATERS, SIDES, DebateSettings
from apps.procedures.settings import SettingError

MOST_LISTED = 8


def debaters(settings: DebateSettings, members: Sequence[Member], rng: Random) -> list[Member]:
    """Typed, named or else drawn. A pool of two is taken in its own order."""
    pool = [each for each in members if each.bench == DEBATERS] or [
        each for each in members if not each.bench
    ]
    chosen = [_chosen(side, getattr(settings, side), members, pool) for side in SIDES]
    taken = [folded(member.name) for member in chosen if member]
    if len(set(taken)) < len(taken):
        raise SettingError("second", "The two sides need different names.")
    is_pair = len(pool) <= 2
    order = pool if is_pair else weighted_order(pool, rng)
    others = [each for each in order if folded(each.name) not in taken]
    if len(others) < chosen.count(None):
        raise SettingError(
            "second", "This pool has too few personas for two sides. Type one, with an ideology."
        )
    if len(others) > chosen.count(None) and is_pair and chosen[0]:
        others.reverse()  # one who replaces the first of a pair still faces the second
    drawn = iter(others)
    return [member or next(drawn) for member in chosen]


def opposed_stakeholders(settings: DebateSettings, stakeholders: Stakeholders | None) -> list[Member]:
    """Whoever gains most by the bill and whoever loses most, unless staff have chosen a side."""
    if stakeholders is None or settings.first or settings.second:
        return []
    ranked = sorted(stakeholders.groups, key=lambda group: group.balance)
    if not ranked or ranked[0].balance >= 0 or ranked[-1].balance <= 0:
        return []
    # One who is seated from a letter takes their side.
    gainer = next((each for each in reversed(ranked) if each.letter and each.balance > 0), ranked[-1])
    loser = next((each for each in ranked if each.letter and each.balance < 0), ranked[0])
    return [gainer.people[0], loser.people[0]]


def with_one_from_a_letter(
    drawn: list[Member], settings: DebateSettings, stakeholders: Stakeholders | None
) -> list[Member]:
    """Where no two groups are opposed, a stakeholder who is seated from a letter still takes a side."""
    seated = [each for each in stakeholders.groups if each.letter] if stakeholders else []
    if not seated or settings.first or settings.second:
        return drawn
    return [drawn[0], seated[0].people[0]]


def _chosen(side: str, name: str, members: Sequence[Member], pool: Sequence[Member]) -> Member | None:
    typed = [each for each in members if each.bench == side]
    found = typed or [each for each in pool if folded(each.name) == folded(name)]
    if name and not found:
        known = "; ".join(each.name for each in pool[:MOST_LISTED])
        if len(pool) > MOST_LISTED:
            known += "; and more"
        raise SettingError(
            side, f"The pool has nobody called “{name}”. Give an ideology too, or name one of: {known}."
        )
    return found[0] if found else None
