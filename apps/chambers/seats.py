"""Seats from votes, as for the Dutch House: a list needs one full quota, and then D'Hondt applies."""

from collections.abc import Sequence
from fractions import Fraction


def allocate(votes: Sequence[int], seats: int, other_votes: int = 0, threshold: float = 0) -> list[int]:
    """`other_votes` are valid ones for lists not given. `threshold` is a percentage of all that are valid.

    Equal averages, which the law settles by lot, go to the larger list and then to the earlier.
    """
    valid = sum(votes) + other_votes
    needed = valid * max(Fraction(1, seats), Fraction(str(threshold)) / 100)
    qualified = [n for n, count in enumerate(votes) if count and count >= needed]
    if not qualified:
        raise ValueError(f"No party reaches a threshold of {threshold:g}%.")
    won = [0] * len(votes)
    for _ in range(seats):
        highest_average = max(qualified, key=lambda n: (Fraction(votes[n], won[n] + 1), votes[n]))
        won[highest_average] += 1
    return won
