from random import Random

import pytest
from scipy import stats

from apps.debate_quality.measures import count_measures, similarity_measures, turns_of
from apps.experiments.ab.statistics import effects, holm, sign_flip
from tests.debate_quality import words
from tests.procedures.offline import PLENARY, Offline, at_random, house_of, sit

MEASURES = ("throughput", "responsiveness", "motions", "amendments", "bill")
BILLS, REPEATS, TAKES = 3, 5, 24


@pytest.mark.parametrize("count", [5, 12, 17])
def test_the_permutation_test_agrees_with_scipys(count):
    dice = Random(count)
    given = [dice.gauss(0.4, 1) for _ in range(count)] + [0]
    exact = stats.permutation_test(
        [given], sum, permutation_type="samples", n_resamples=2**13, rng=1, vectorized=False
    )
    assert sign_flip(given) == pytest.approx(exact.pvalue, abs=0.02 if count > 12 else 1e-9)


def test_holms_correction():
    assert holm({"a": 0.01, "b": 0.04, "c": 0.03, "d": 0.005}) == pytest.approx(
        {"a": 0.03, "b": 0.06, "c": 0.06, "d": 0.02}
    )


def test_an_effect_on_one_bill_is_found_but_not_generalised():
    dice = Random(1)
    one = {bill: [(bill == 0) * 9 + dice.gauss(0, 0.1) for _ in range(12)] for bill in range(4)}
    every = {bill: [1 + dice.gauss(0, 0.3) for _ in range(12)] for bill in range(4)}
    found = effects(
        {"one": one, "every": every, "none": {0: [0] * 9}, "few": {0: [5, 5, 5]}, "single": {0: [1]}}
    )
    assert {key: (e.found, e.general, e.detectable) for key, e in found.items()} == {
        "one": (True, False, True),
        "every": (True, True, True),
        "none": (False, False, True),
        "few": (False, False, False),
    }


def measured(bill, repeat, take, context=""):
    """A whole plenary of random agents. Those who are told to keep it short say a third less."""
    dice = Random(f"{bill}/{repeat}/{take}")
    usual = at_random(dice)

    def script(key, prompt, schema):
        reply = usual(key, prompt, schema)
        if "speech" in reply:
            length = (
                (20 + 10 * bill + dice.randint(0, 9)) * (2 if "Keep it short" in prompt.shared else 3) // 3
            )
            reply["speech"] = " ".join(dice.choices(["fee", "bus", "fare", f"topic{bill}"], k=length))
        return reply

    outcome = sit(Offline(script, seed=(bill, repeat)), house_of([4, 3, 2]), context=context)
    turns = turns_of(PLENARY.transcript(outcome))
    return (
        count_measures(turns)
        | similarity_measures(turns, words.embed)
        | PLENARY.comparable_result(outcome)._asdict()
    )


def compared(baseline, *arms):
    def differences(arm, measure, bill):
        pairs = ((baseline[bill, n][measure], arm[bill, n][measure]) for n in range(REPEATS))
        return [own - base for base, own in pairs if None not in (base, own)]

    return effects(
        {
            (n, m): {bill: differences(arm, m, bill) for bill in range(BILLS)}
            for n, arm in enumerate(arms)
            for m in MEASURES
        }
    )


@pytest.fixture(scope="module")
def takes():
    return {
        (b, r): [measured(b, r, take) for take in range(TAKES)] for b in range(BILLS) for r in range(REPEATS)
    }


@pytest.mark.slow
def test_identical_arms_give_false_findings_in_at_most_one_experiment_in_twenty_and_a_planted_effect_is_found(
    takes,
):
    """Each of 1,000 experiments deals a baseline and three arms from the same 360 debates."""
    dice, false = Random(1), 0
    for _ in range(1_000):
        dealt = {cell: dice.sample(own, 4) for cell, own in takes.items()}
        found = compared(*({cell: own[arm] for cell, own in dealt.items()} for arm in range(4)))
        false += any(each.found for each in found.values())
    assert 0 < false <= 50

    short = {cell: measured(*cell, TAKES, "Keep it short.") for cell in takes}
    found = compared({cell: own[0] for cell, own in takes.items()}, short)
    assert found[0, "throughput"].found
    assert found[0, "throughput"].low > 0
    assert not any(found[0, each].found for each in ("motions", "amendments", "bill"))
