"""Finds the smallest package of amendments that reaches a majority, as an integer programme.

Each amendment, each set of them that would win someone, and each voter is a variable from 0 to 1. Only the
amendments need be whole, as they settle the rest.
The solver only proposes a package: its votes are counted again by `Voter.votes_for`.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from apps.chambers.head_count import Voter

SECONDS = 10.0  # for each of a search's two steps
Clash = tuple[int, int]


@dataclass(frozen=True)
class Answer:
    """The smallest package that reaches the votes needed or, if none does, the one that comes nearest."""

    package: tuple[int, ...]
    votes: int
    needed: int
    proven: bool = True  # if not, the search ran out of time, and a better package may exist

    @property
    def short(self) -> int:
        return max(self.needed - self.votes, 0)


def votes_with(voters: Sequence[Voter], package: Set[int]) -> int:
    return sum(each.seats for each in voters if each.votes_for(package))


def counting_leaners(voters: Sequence[Voter]) -> list[Voter]:
    return [replace(each, in_favour=each.in_favour or each.leaning_for) for each in voters]


def smallest_package(
    voters: Sequence[Voter], clashes: Collection[Clash], needed: int, seconds: float = SECONDS
) -> Answer:
    """Of the smallest that reach `needed`, one with the most votes. With none, the nearest."""

    def answer(package: Set[int], proven: bool = True) -> Answer:
        return Answer(tuple(sorted(package)), votes_with(voters, package), needed, proven)

    as_it_stands = answer(set())
    if not as_it_stands.short or not any(each.won_by for each in voters if not each.in_favour):
        return as_it_stands
    programme = _Programme(voters, clashes, seconds)
    found, settled = programme.fewest_amendments(needed)
    if found is not None:
        # Its size is what was asked. More votes at that size are welcome, and need no proof.
        fuller, _ = programme.most_votes(len(found))
        return max((answer(each, settled) for each in (found, fuller or found)), key=_merit)
    nearest, proven = programme.most_votes(None)
    best = max(as_it_stands, answer(nearest or set()), key=_merit)
    if proven and (leaner := programme.fewest_amendments(min(best.votes, needed))[0]) is not None:
        best = max(best, answer(leaner), key=_merit)
    return replace(best, proven=proven and settled)


def _merit(answer: Answer) -> tuple[int, int, int]:
    return -answer.short, -len(answer.package), answer.votes


class _Programme:
    """The variables and constraints that both questions share."""

    def __init__(self, voters: Sequence[Voter], clashes: Collection[Clash], seconds: float) -> None:
        self._seconds = seconds
        ways = sorted({way for each in voters if not each.in_favour for way in each.won_by}, key=sorted)
        self._amendments = sorted({number for way in ways for number in way})  # no other can add a vote
        column = {number: place for place, number in enumerate(self._amendments)}
        self._width = len(column)
        self._rows: list[tuple[Mapping[int, int], int]] = []  # coefficients by column, and their sum's limit
        for one, other in sorted(clashes):
            if one in column and other in column:
                self._rows.append(({column[one]: 1, column[other]: 1}, 1))
        met = {way: self._all_of([column[number] for number in sorted(way)]) for way in ways}

        alike: Counter[Voter] = Counter()
        for each in voters:
            alike[replace(each, name="", seats=1, leaning_for=False)] += each.seats
        self._seats: dict[int, int] = {}  # by column
        for voter, seats in alike.items():
            if voter.in_favour or voter.won_by:
                vote = self._new_column()
                self._seats[vote] = seats
                if not voter.in_favour:
                    self._rows.append(({vote: 1} | {met[way]: -1 for way in voter.won_by}, 0))
                self._rows += [({vote: 1, column[n]: 1}, 1) for n in sorted(voter.lost_by) if n in column]

    def fewest_amendments(self, needed: int) -> tuple[set[int] | None, bool]:
        enough = ({column: -seats for column, seats in self._seats.items()}, -needed)
        return self._minimise(self._size, [enough])

    def most_votes(self, largest: int | None) -> tuple[set[int] | None, bool]:
        fewer_votes = {column: -seats for column, seats in self._seats.items()}
        return self._minimise(fewer_votes, [] if largest is None else [(self._size, largest)])

    @property
    def _size(self) -> dict[int, int]:
        return dict.fromkeys(range(len(self._amendments)), 1)

    def _new_column(self) -> int:
        self._width += 1
        return self._width - 1

    def _all_of(self, columns: list[int]) -> int:
        """A variable that can be 1 only if these all are."""
        if len(columns) == 1:
            return columns[0]
        together = self._new_column()
        self._rows += [({together: 1, each: -1}, 0) for each in columns]
        return together

    def _minimise(
        self, cost: Mapping[int, int], more: list[tuple[Mapping[int, int], int]]
    ) -> tuple[set[int] | None, bool]:
        """The best package found, if any, and whether the solver proved that there is no better."""
        import numpy as np
        from scipy.optimize import Bounds, LinearConstraint, milp  # slow to load
        from scipy.sparse import lil_array

        rows = [*self._rows, *more]
        matrix = lil_array((len(rows), self._width), dtype=float)
        for row, (coefficients, _) in enumerate(rows):
            for column, value in coefficients.items():
                matrix[row, column] = value
        result = milp(
            [cost.get(column, 0) for column in range(self._width)],
            integrality=(np.arange(self._width) < len(self._amendments)).astype(int),
            bounds=Bounds(0, 1),
            constraints=LinearConstraint(matrix.tocsr(), ub=[limit for _, limit in rows]),
            options={"time_limit": self._seconds, "mip_rel_gap": 0},
        )
        proven = result.status in (0, 2)  # optimal, or infeasible
        if result.x is None:
            return None, proven
        return {number for column, number in enumerate(self._amendments) if result.x[column] > 0.5}, proven
