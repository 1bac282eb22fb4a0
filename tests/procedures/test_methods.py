"""Halving and confirmation on the test population."""

import asyncio

import numpy as np
import pytest

from apps.procedures.consensus.halving import halve, schedule
from apps.procedures.shared.gains import paired_gain
from apps.procedures.shared.scoring import score
from tests.procedures.population import Population


def halving_finds_the_winner(seed, agents=200):
    population = Population(seed)
    people = population.people(agents)
    table = population.ratings(people, *population.proposals(people))
    others = table[~np.eye(agents, dtype=bool)].reshape(agents, -1)
    exhaustive = int(np.argmax(others.mean(axis=1) - 0.5 * others.std(axis=1)))
    raters, given = population.dice.permutation(agents), {author: [] for author in range(agents)}

    async def rate(survivors, turn):
        for author in survivors:
            given[author] += [table[author, rater] for rater in raters[turn] if rater != author]

    def scored(author):
        return score("cas", given[author], 0.5).value

    finalists = asyncio.run(halve(list(given), agents, rate, scored))
    assert sum(map(len, given.values())) <= 0.1 * agents * (agents - 1)
    return max(finalists, key=scored) == exhaustive


@pytest.mark.slow
def test_halving_picks_the_exhaustive_winner_with_a_tenth_of_the_ratings():
    assert np.mean([halving_finds_the_winner(seed) for seed in range(300)]) >= 0.98


@pytest.mark.parametrize("agents", [22, 50, 200, 1000])
def test_ratings_grow_only_as_the_panel_does(agents):
    stages = schedule(agents, agents)
    before = [0, *(seen for _, seen in stages)]
    assert (
        sum((count + 1) * (seen - was) for (count, seen), was in zip(stages, before, strict=False))
        <= 20 * agents
    )
    assert stages[-1][0] <= 4


def confirmed(seed, true_gain):
    """Two texts that divide people differently, the second made better on average by exactly `true_gain`."""
    population = Population(seed)
    places, qualities = population.proposals(population.people(2))
    everyone = population.ratings(population.people(5000), places, qualities)
    gains = everyone[1] - everyone[0]
    return paired_gain((gains - gains.mean() + true_gain)[:30].tolist()).verdict == "confirmed"


@pytest.mark.slow
def test_thirty_confirmers_seldom_confirm_what_is_no_gain_and_mostly_confirm_a_real_one():
    assert np.mean([confirmed(seed, 0) for seed in range(1000)]) <= 0.05
    assert np.mean([confirmed(seed, 0.25) for seed in range(200)]) >= 0.9


def test_the_interval_is_students():
    assert paired_gain([0.1, 0.3, 0.5, 0.7]) == pytest.approx((0.4, -0.01085, 0.81085), abs=1e-4)
