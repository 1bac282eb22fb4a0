"""Balanced panels against plain draws by weight: `.venv/bin/python -m benchmarks.panels PERSONS.csv`."""

import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from statistics import median

from apps.personas.balance import balanced_panel
from apps.personas.importing.interface import ImportOptions
from apps.personas.importing.reader import read_pool
from apps.personas.persona import Member
from apps.personas.provenance import shares_of
from apps.personas.sampling import weighted_order
from apps.tables.grids import NamedBytes

MARGINS = ("age", "sex", "housing", "education", "income", "ethnicity")
TARGETS = {8: 10, 30: 2.5, 200: 0.5}  # points
SEEDS = 21
Draw = Callable[[Sequence[Member], int, Random], Sequence[Member]]


def measured(pool: Sequence[Member], size: int, draw: Draw) -> tuple[float, float]:
    """The median of each panel's largest miss, and the longest time. Having no value is a group too."""

    def shares(people: Sequence[Member], weighted: bool) -> dict[tuple[str, str], float]:
        rows = [({t: m.attributes.get(t, "") for t in MARGINS}, m.weight if weighted else 1) for m in people]
        return {(trait, value): share for trait in MARGINS for value, share in shares_of(rows, trait).items()}

    due, misses, times = shares(pool, True), [], []
    for seed in range(SEEDS):
        began = time.perf_counter()
        panel = draw(pool, size, Random(seed))
        times.append(time.perf_counter() - began)
        own = shares(panel, False)
        misses.append(100 * max(abs(own.get(group, 0) - share) for group, share in due.items()))
    return median(misses), max(times)


def main(records: Path) -> bool:
    pool, met = read_pool([NamedBytes(records.name, records.read_bytes())], ImportOptions()).members, True
    for size, target in TARGETS.items():
        miss, seconds = measured(pool, size, balanced_panel)
        plain, sorting = measured(pool, size, lambda members, n, dice: weighted_order(members, dice)[:n])
        print(f"{size}: misses by {miss:.2f} points, against {plain:.1f} for a plain draw")
        print(f"  In at most {seconds:.2f} s, which is {seconds / sorting:.0f} times as long")
        met &= miss <= target and seconds < 1
    return met


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1])) else "A target was missed.")
