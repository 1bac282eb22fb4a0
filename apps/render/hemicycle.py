"""Where each seat of a chamber goes in its picture."""

import math
from typing import NamedTuple

WIDTH, HEIGHT = 420, 216
OUTER, INNER = 200, 80


class Dot(NamedTuple):
    x: float
    y: float
    radius: float


def hemicycle(seats: int) -> list[Dot]:
    """From left to right, so that a party's seats make a wedge."""
    count = max(1, round(math.sqrt(seats / 4.2)))
    step = (OUTER - INNER) / count
    radii = [INNER + step * (row + 0.5) for row in range(count)]
    ends = [round(seats * sum(radii[:row]) / sum(radii)) for row in range(count + 1)]
    rows = [
        (radius, ends[row + 1] - ends[row]) for row, radius in enumerate(radii) if ends[row + 1] > ends[row]
    ]
    size = round(0.42 * min(step, *(math.pi * radius / held for radius, held in rows)), 1)
    places = sorted((math.pi * (n + 0.5) / held, radius) for radius, held in rows for n in range(held))
    return [
        Dot(
            round(WIDTH / 2 - radius * math.cos(angle), 1),
            round(OUTER + 6 - radius * math.sin(angle), 1),
            size,
        )
        for angle, radius in places
    ]
