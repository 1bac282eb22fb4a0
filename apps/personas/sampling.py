"""Draws panels. Nobody sits twice on one panel, and nobody sits again while others have not sat."""

import math
from collections.abc import Iterator, Sequence
from random import Random

from apps.personas.persona import Member


def weighted_order(members: Sequence[Member], rng: Random) -> list[Member]:
    """A draw by weight without replacement (Efraimidis and Spirakis)."""
    return sorted(members, key=lambda member: -math.log(1.0 - rng.random()) / member.weight)


def panels(members: Sequence[Member], size: int, rng: Random) -> Iterator[list[Member]]:
    if not 0 < size <= len(members):
        raise ValueError(f"A panel of {size} cannot be drawn from {len(members)} personas.")
    waiting: list[Member] = []
    while True:
        panel, waiting = waiting[:size], waiting[size:]
        if len(panel) < size:
            seated = {member.id for member in panel}
            everyone = weighted_order(members, rng)
            panel += [member for member in everyone if member.id not in seated][: size - len(panel)]
            again = {member.id for member in panel} - seated
            waiting = [member for member in everyone if member.id not in again]
        yield panel
