from collections import Counter
from random import Random

import pytest

from apps.chambers.head_count import Voter
from apps.whip import positions
from apps.whip.search import smallest_package
from tests.whip.cases import brute_force, seeded_case, tally


@pytest.mark.slow
def test_the_search_agrees_with_brute_force():
    kinds = Counter()
    for seed in range(120):
        dice = Random(seed)
        amendments = dice.randint(3, 8)
        voters, clashes = seeded_case(dice, amendments, dice.randint(5, 25), weighted=seed % 3 == 0)
        needed = sum(each.seats for each in voters) // 2 + 1
        answer = smallest_package(voters, clashes, needed)
        assert (len(answer.package), answer.votes) == brute_force(voters, clashes, amendments, needed), seed
        assert (answer.votes, answer.proven) == (tally(voters, answer.package), True)
        assert not any(set(pair) <= set(answer.package) for pair in clashes)
        kinds["short" if answer.short else min(len(answer.package), 2)] += 1
    assert min(kinds[kind] for kind in ("short", 0, 1, 2)) >= 10


def test_among_sixty_it_finds_the_planted_three_that_a_greedy_choice_would_miss():
    voters = [Voter(f"one{n}", False, won_by=(frozenset({n}),)) for n in range(1, 58)]
    voters += [Voter(f"all{n}", False, won_by=(frozenset({58, 59, 60}),)) for n in range(9)]
    assert smallest_package(voters, [], 9).package == (58, 59, 60)
    assert len(smallest_package(voters, [(58, 60)], 9).package) == 9


def test_a_search_that_runs_out_of_time_claims_no_proof():
    voters, clashes = seeded_case(Random(1), 60, 435)
    answer = smallest_package(voters, clashes, 400, seconds=0)
    assert (answer.proven, answer.votes) == (False, tally(voters, answer.package))


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        ("Amendment 3", [["3"]]),
        ("3.0", [["3"]]),
        ("3 and 5, or 7", [["3", "5"], ["7"]]),
        ("3, 5 or #7", [["3"], ["5"], ["7"]]),
        ("Amdts. 5, 3 & 7.", [["3", "5", "7"]]),
        ("A3+nc 5 OR no. 7", [["A3", "NC5"], ["7"]]),
    ],
)
def test_terms_are_read_as_clerks_write_them_and_read_back(text, ways):
    assert positions.ways_in(text) == ways == positions.ways_in(positions.ways_in_words(ways))


@pytest.mark.parametrize("text", ["3, 5", "3; 5", "not 3", "3.5", "3 and", "1 and 2 or 3, 4", "3-5"])
def test_terms_that_could_mean_two_things_are_refused(text):
    with pytest.raises(ValueError, match=text):
        positions.ways_in(text)


def test_a_lean_is_never_read_as_firm_and_a_number_is_no_position():
    read = [positions.stance_in(each) for each in ("YES", "Lean-No", "leaning", "likely yes", "?")]
    assert read == ["for", "leaning_against", "leaning_for", "leaning_for", "undecided"]
    with pytest.raises(ValueError, match="is no position"):
        positions.stance_in("1")
