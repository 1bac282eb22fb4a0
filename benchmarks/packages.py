"""The whip's package search against trying every package: `.venv/bin/python -m benchmarks.packages`."""

import sys
import time
from itertools import combinations
from random import Random
from statistics import median

from apps.chambers.head_count import Voter
from apps.whip.search import Clash, smallest_package, votes_with

SEEDS = 10
MOST_SECONDS = 10


def sheet(dice: Random, amendments: int, members: int) -> tuple[list[Voter], set[Clash]]:
    """Two in five are for the bill. Of all, half name terms of 1 to 3 amendments, and a fifth a red line."""
    numbers = range(1, amendments + 1)
    voters = []
    for place in range(members):
        ways = [frozenset(dice.sample(numbers, dice.randint(1, 3))) for _ in range(dice.choice([0, 0, 1, 2]))]
        feared = frozenset(dice.sample(numbers, dice.choice([0, 0, 0, 0, 1])))
        voters.append(Voter(str(place), dice.random() < 0.4, won_by=tuple(ways), lost_by=feared))
    pairs = (dice.sample(numbers, 2) for _ in range(amendments // 2))
    return voters, {(one, other) for one, other in pairs}


def by_trying_all(voters: list[Voter], clashes: set[Clash], amendments: int, needed: int) -> tuple[int, int]:
    """The size and votes of the best package."""
    every = (set(each) for n in range(amendments + 1) for each in combinations(range(1, amendments + 1), n))
    whole = (each for each in every if not any(set(pair) <= each for pair in clashes))
    tried = ((len(each), votes_with(voters, each)) for each in whole)
    return min(tried, key=lambda each: (max(needed - each[1], 0), each[0], -each[1]))


def main() -> bool:
    smallest_package(*sheet(Random(0), 5, 50), 50)  # loads the solver
    agreed, searching, trying = 0, 0.0, 0.0
    for seed in range(SEEDS):
        voters, clashes = sheet(Random(seed), 16, 100)
        began = time.perf_counter()
        answer = smallest_package(voters, clashes, 51)
        between = time.perf_counter()
        agreed += (len(answer.package), answer.votes) == by_trying_all(voters, clashes, 16, 51)
        searching += between - began
        trying += time.perf_counter() - between
    print(
        f"16 amendments: {agreed} of {SEEDS} agree with trying all, which is {trying / searching:.0f}x slower"
    )
    met = agreed == SEEDS
    for amendments, members, needed in [
        (60, 100, 51),
        (60, 100, 67),
        (60, 435, 218),
        (60, 435, 290),
        (300, 435, 218),
    ]:
        times, answers = [], []
        for seed in range(SEEDS):
            voters, clashes = sheet(Random(seed), amendments, members)
            began = time.perf_counter()
            answers.append(smallest_package(voters, clashes, needed))
            times.append(time.perf_counter() - began)
        proven = sum(each.proven for each in answers)
        print(
            f"{amendments} amendments, {needed} of {members}: median {median(times):.2f} s, slowest "
            f"{max(times):.2f} s; {sum(bool(each.short) for each in answers)} short, {proven} proven, "
            f"median size {median(len(each.package) for each in answers):g}"
        )
        met &= amendments > 60 or (proven == SEEDS and max(times) < MOST_SECONDS)
    return met


if __name__ == "__main__":
    sys.exit(0 if main() else "A target was missed.")
