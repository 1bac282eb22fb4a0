"""Votes are counted by seats. A party whose call failed is absent, and is never taken for either side."""

from collections.abc import Mapping, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from apps.chambers.snapshot import StandingOrders
from apps.procedures.plenary.record import Cast, Result, Vote

MOST_TRIED = 20_000  # combinations of parties that might carry a lost vote
MOST_SHOWN = 3


class VoteCount(NamedTuple):
    """The seats for and against, and what they decide."""

    in_favour: int
    against: int
    outcome: Result
    again: bool  # whether a second vote is due


def count(
    seats: Mapping[str, int], casts: Mapping[str, Cast], rules: StandingOrders, second: bool = False
) -> VoteCount:
    """A party that is not in `casts` gave no answer. One that is “absent” chose not to take part."""
    in_favour = sum(seats[party] for party, cast in casts.items() if cast == "for")
    against = sum(seats[party] for party, cast in casts.items() if cast == "against")
    lost = sum(held for party, held in seats.items() if party not in casts)

    def result(ayes: int, noes: int) -> Result:
        if ayes + noes < rules.quorum:
            return "no_quorum"
        if ayes == noes and rules.second_vote and not second and ayes + noes < sum(seats.values()):
            return "tied"
        return "adopted" if ayes > noes else "rejected"

    found = result(in_favour, against)
    firm = found == result(in_favour + lost, against) == result(in_favour, against + lost)
    return VoteCount(in_favour, against, found if firm else "undecided", firm and found == "tied")


class Shortfall(NamedTuple):
    """The seats that a lost vote lacked, and which parties could have supplied them."""

    seats: int
    ways: list[tuple[str, ...]]  # each is as few parties as would do


def shortfall(vote: Vote, seats: Mapping[str, int], quorum: int = 0) -> Shortfall:
    """Who would have to vote for it too, to carry it whatever the rest do."""
    needed = max(max(sum(seats.values()) // 2 + 1, quorum - vote.against) - vote.in_favour, 0)
    others = sorted((party for party, cast in vote.parties.items() if cast != "for"), key=lambda p: -seats[p])

    def held(parties: Sequence[str]) -> int:
        return sum(seats[party] for party in parties)

    fewest = next(n for n in range(len(others) + 1) if held(others[:n]) >= needed)
    tried = islice(combinations(others, fewest), MOST_TRIED)
    ways = sorted((held(way), way) for way in tried if held(way) >= needed)
    return Shortfall(needed, [way for _, way in ways[:MOST_SHOWN] if way])
