"""Where each seat of a chamber goes in its picture."""

import math
from typing import NamedTuple

WIDTH, HEIGHT = 420, 216
OUTER, INNER = 200, 80


class Dot(NamedTuple):
    """One seat in the picture."""

    x: float
    y: float
    radius: float


def hemicycle(seats: int) -> list[Dot]:
    """From left to right, so that a party's seats make a wedge."""
    row_count = max(1, round(math.sqrt(seats / 4.2)))
    step = (OUTER - INNER) / row_count
    radii = [INNER + step * (row + 0.5) for row in range(row_count)]
    ends = [round(seats * sum(radii[:row]) / sum(radii)) for row in range(row_count + 1)]
    rows = [
        (radius, ends[row + 1] - ends[row]) for row, radius in enumerate(radii) if ends[row + 1] > ends[row]
    ]
    size = round(0.42 * min(step, *(math.pi * radius / row_seats for radius, row_seats in rows)), 1)
    places = sorted(
        (math.pi * (n + 0.5) / row_seats, radius) for radius, row_seats in rows for n in range(row_seats)
    )
    return [
        Dot(
            round(WIDTH / 2 - radius * math.cos(angle), 1),
            round(OUTER + 6 - radius * math.sin(angle), 1),
            size,
        )
        for angle, radius in places
    ]
