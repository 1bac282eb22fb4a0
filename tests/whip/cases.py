"""Seeded whip sheets for the package search, and the answer by trying every package."""

from itertools import combinations

from apps.chambers.head_count import Voter


def seeded_case(dice, amendments, members, together=3, firm=0.35, weighted=False):
    """The voters and the clashes. Up to `together` amendments are asked for at once."""
    numbers = range(1, amendments + 1)
    voters = []
    for place in range(members):
        ways = [dice.sample(numbers, dice.randint(1, together)) for _ in range(dice.choice([0, 1, 1, 2]))]
        feared = dice.sample(numbers, dice.choice([0, 0, 0, 1, 2]))
        voters.append(
            Voter(
                f"m{place}",
                in_favour=dice.random() < firm,
                won_by=tuple(map(frozenset, ways)),
                lost_by=frozenset(feared),
                seats=dice.randint(1, 30) if weighted else 1,
            )
        )
    return voters, {tuple(sorted(dice.sample(numbers, 2))) for _ in range(amendments // 2)}


def tally(voters, package):
    """Counted apart from the product's own rule."""
    kept = (each for each in voters if not any(number in package for number in each.lost_by))
    won = (v for v in kept if v.in_favour or any(all(n in package for n in way) for way in v.won_by))
    return sum(each.seats for each in won)


def brute_force(voters, clashes, amendments, needed):
    """The best package's size and votes."""
    tried = [
        (len(package), tally(voters, package))
        for size in range(amendments + 1)
        for package in map(set, combinations(range(1, amendments + 1), size))
        if not any(one in package and other in package for one, other in clashes)
    ]
    return min(tried, key=lambda each: (max(needed - each[1], 0), each[0], -each[1]))
