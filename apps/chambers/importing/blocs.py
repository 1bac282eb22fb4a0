"""Finds the voting blocs within a party, and tests how well they predict.

Votes are a matrix with a row for each member and a column for each roll call: 1 for yea, -1 for nay and
0 for no vote. Nothing here is random, so the same votes always give the same blocs.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage

Votes = NDArray[np.int8]
Labels = NDArray[np.int_]  # a number for each member's group

SMALLEST_BLOC = 3  # so that what a bloc says is never one person's words
MOST_IN_A_PARTY = 4  # each is another speaker, and a plenary's cost grows with the square of their number
EARLIER_SHARE = 0.7  # of the roll calls: blocs are found on these, and tested on the rest
FEWEST_TO_SPLIT = 20  # roll calls
# One more bloc must mend this share of the party's wrong predictions, and at least this many.
LEAST_GAIN = 0.05
FEWEST_MENDED = 5


class Accuracy(NamedTuple):
    """How many members' votes there were, and how many each kind of majority got right. A tie is half."""

    roll_calls: int
    votes: int
    party: float
    bloc: float


def find_blocs(votes: Votes, parties: Labels, most: int) -> Labels:
    """Splits each party as far as that predicts its own later votes better, into at most `most` in all."""
    blocs = np.zeros(len(votes), dtype=int)
    spare = most - len(set(parties))
    for party in sorted(set(parties), key=lambda each: (-np.sum(parties == each), each)):
        own = parties == party
        count = _best_count(votes[own], min(MOST_IN_A_PARTY, spare + 1))
        split = _split(votes[own], count)
        spare -= len(set(split)) - 1
        blocs[own] = party * MOST_IN_A_PARTY + split
    return blocs


def held_out_accuracy(votes: Votes, parties: Labels, most: int) -> tuple[Accuracy, Accuracy]:
    """Blocs are found on the earlier roll calls alone, and tested on the later.

    Gives the result for all later votes, and for those on which a tenth of the member's party broke ranks.
    """
    cut = earlier_count(votes.shape[1])
    later = votes[:, cut:]
    by_party = _right(later, [parties])
    by_bloc = _right(later, [find_blocs(votes[:, :cut], parties, most), parties])
    cast = later != 0
    divided = np.zeros_like(cast)
    for party in set(parties):
        own = parties == party
        yeas, nays = (later[own] == 1).sum(0), (later[own] == -1).sum(0)
        divided[own] = 10 * np.minimum(yeas, nays) >= np.maximum(yeas + nays, 1)

    def among(chosen: NDArray[np.bool_]) -> Accuracy:
        right = float(by_party[chosen].sum()), float(by_bloc[chosen].sum())
        return Accuracy(int(chosen.any(0).sum()), int(chosen.sum()), *right)

    return among(cast), among(cast & divided)


def earlier_count(roll_calls: int) -> int:
    return int(roll_calls * EARLIER_SHARE)


def _right(votes: Votes, groupings: Sequence[Labels]) -> NDArray[np.float64]:
    """For each vote cast, 1 if the majority of the member's group voted so, 0 if not, and half for a tie.

    The member's own vote is left out, or a small bloc would predict itself. A tie goes to the next grouping.
    """
    predicted = np.zeros(votes.shape, dtype=int)
    for groups in groupings:
        for group in set(groups):
            own = groups == group
            others = np.sign(votes[own].sum(0, dtype=int) - votes[own])
            predicted[own] = np.where(predicted[own] == 0, others, predicted[own])
    return np.where(votes == 0, 0.0, (1 + predicted * votes) / 2)


def _best_count(votes: Votes, most: int) -> int:
    """How many blocs one party has. The last of these roll calls judge splits made on the first."""
    if votes.shape[1] < FEWEST_TO_SPLIT:
        return 1
    cut = earlier_count(votes.shape[1])
    earlier, later = votes[:, :cut], votes[:, cut:]
    whole = np.zeros(len(votes), dtype=int)

    def wrong(count: int) -> float:
        return float(np.count_nonzero(later) - _right(later, [_split(earlier, count), whole]).sum())

    best, fewest = 1, wrong(1)
    for count in range(2, min(most, len(votes) // SMALLEST_BLOC) + 1):
        errors = wrong(count)
        if fewest - errors >= max(LEAST_GAIN * fewest, FEWEST_MENDED):
            best, fewest = count, errors
    return best


def _split(votes: Votes, count: int) -> Labels:
    """At most `count` blocs, the largest first: by Ward's method, and then each member joins the nearest."""
    cast = votes != 0
    regular = cast.sum(1) >= np.median(cast.sum(1)) / 2  # newcomers and absentees shape no bloc
    if count == 1 or regular.sum() < 2 * SMALLEST_BLOC or not cast.any():
        return np.zeros(len(votes), dtype=int)
    usual = votes.sum(0, dtype=int) / np.maximum(cast.sum(0), 1)
    filled = np.where(cast, votes, usual)  # a missed vote is no sign of difference
    seeds = _large_clusters(filled[regular], count)
    centres = np.array([filled[regular][each].mean(0) for each in seeds])
    while True:
        distances = np.array([(cast * (votes - centre) ** 2).sum(1) for centre in centres])
        nearest: Labels = distances.argmin(0)  # with no votes at all, the largest
        sizes = np.bincount(nearest, minlength=len(centres))
        if sizes.min() >= SMALLEST_BLOC:
            return nearest
        centres = np.delete(centres, sizes.argmin(), axis=0)


def _large_clusters(points: NDArray[np.float64], count: int) -> list[NDArray[np.bool_]]:
    """Cuts the tree lower until it has `count` clusters that are large enough, as mavericks part first."""
    tree = linkage(points, "ward")
    best = [np.ones(len(points), dtype=bool)]
    for cuts in range(2, min(len(points), 3 * count) + 1):
        labels = fcluster(tree, cuts, "maxclust")
        large = [labels == each for each in np.unique(labels) if np.sum(labels == each) >= SMALLEST_BLOC]
        if len(large) > len(best):
            best = large
        if len(best) >= count:
            break
    return sorted(best, key=lambda each: -each.sum())[:count]
