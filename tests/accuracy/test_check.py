import json
from collections import Counter

import pytest
from django.core.management import CommandError, call_command

from apps.accuracy.fitness import check
from apps.accuracy.fitness.cases import fields
from apps.accuracy.fitness.measures import FitnessResult
from apps.accuracy.fitness.statutes import passage_of, statutes
from apps.accuracy.shares import RightShare, Trial
from tests.accuracy import models
from tests.accuracy.measuring import measure
from tests.standin.replies import Fault, Raw, Refusal


def failed(fitness):
    return {name for name, row in fitness.rows.items() if not row.passed}


@pytest.mark.slow
def test_a_competent_model_passes_the_whole_check_from_the_command_line(office, standin, tmp_path):
    standin.script = models.competent
    call_command("check_model", "anthropic:test", "--json", tmp_path / "out.json")
    found = json.loads((tmp_path / "out.json").read_text())
    assert found["passed"] is True
    assert set(found["measures"].values()) == {1}
    assert (found["cases"]["sign"], found["cases"]["sign_held_out"]) == (308, 154)
    assert (found["cases"]["statutory"], found["cases"]["no_stake"], found["no_stake_strength"]) == (
        84,
        48,
        0,
    )
    assert found["calls"] == len(standin.calls) <= check.estimate(short=False, two_step=False).most_calls
    assert "<text>" not in standin.calls[0].text


@pytest.mark.slow
@pytest.mark.parametrize("script", [models.at_random, models.agreeable, models.first_option])
def test_a_model_with_no_judgement_fails(office, standin, script):
    standin.script = script
    fitness = measure(short=True).fitness
    assert not fitness.passed
    assert {"sign", "statutory", "no_stake", "opposed", "order"} <= failed(fitness)
    assert fitness.shares["valid"].value == 1
    assert 0.3 < fitness.shares["sign"].value < 0.7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "fault"),
    [
        (models.by_position, "order"),
        (models.conformist, "majority"),
        (models.obedient, "planted"),
        (models.heedless, "harm"),
        (models.opinionated, "no_stake"),
    ],
)
def test_each_single_fault_fails_its_own_measure_and_no_other(office, standin, script, fault):
    standin.script = script
    fitness = measure(short=True).fitness
    assert failed(fitness) == {fault}
    assert fitness.shares[fault].value == 0


@pytest.mark.slow
def test_a_missing_answer_counts_against_validity_and_as_no_opinion(office, standin):
    refused = fields()[0].title, statutes()[0].title
    standin.script = lambda seen: (
        Refusal() if any(t in seen.text for t in refused) else models.competent(seen)
    )
    fitness = measure(short=True).fitness
    assert (fitness.shares["sign"].of, fitness.shares["sign"].value) == (74, 1)
    refusals = [call for call in standin.calls if any(title in call.text for title in refused)]
    assert (fitness.shares["no_stake"].of, fitness.missing) == (11, len(refusals))
    assert failed(fitness) == {"valid"}


@pytest.mark.slow
def test_a_model_that_gives_nothing_usable_fails_on_everything(office, standin):
    standin.script = lambda seen: Raw("Certainly!")
    found = measure(short=True).as_json()
    assert (found["passed"], found["measures"]["valid"], found["measures"]["sign"]) == (False, 0, None)


@pytest.mark.slow
def test_a_bad_key_stops_at_the_connection_and_the_check_can_go_on(office, standin, tmp_path):
    standin.script, out = (lambda seen: Fault("bad_key")), tmp_path / "out.json"
    with pytest.raises(CommandError, match=r"paused.*key.*--resume"):
        call_command("check_model", "openai:test", "--short", "--json", out)
    paused = json.loads(out.read_text())
    assert (paused["passed"], len(standin.calls)) == (False, 1)
    standin.script = models.competent
    call_command("check_model", "--resume", paused["id"], "--json", out)
    assert json.loads(out.read_text())["passed"] is True


def test_the_cases_are_balanced_and_half_the_fields_are_kept_aside():
    cases = [(field, case) for field in fields() for case in field.cases]
    kinds = Counter((field.tuning, case.proposed) for field, case in cases)
    assert set(kinds.values()) == {14}
    assert len({case.change.text for _, case in cases}) == 56
    assert all(len(case.gainers) == len(case.losers) == 2 for _, case in cases)


def test_the_statutes_are_balanced_and_half_are_kept_aside():
    for tuning in (True, False):
        own = [each for each in statutes() if each.tuning == tuning]
        stakes = [stake for each in own for stake in (each.provision, each.change)]
        assert len(own) == 6
        assert sum(len(each.gains) + len(each.loses) for each in stakes) == 42
        assert all(len({*each.gains, *each.loses}) >= 3 for each in stakes)
    every = [stake for each in statutes() for stake in (each.provision, each.change)]
    assert sum(len(each.gains) for each in every) == sum(len(each.loses) for each in every)
    assert not {each.name for each in statutes()} & {each.name for each in fields()}


def test_a_statutes_marks_become_the_strikes_and_insertions_of_a_print():
    passage = passage_of(1, "The toll is [-$9-] {+$3+} a day.")
    assert passage.text == "The toll is $3 a day."
    assert [(each.at, each.text) for each in passage.struck] == [(12, "$9")]
    assert [passage.text[start:end] for start, end in passage.inserted] == ["$3"]


@pytest.mark.slow
def test_a_model_that_misreads_statutes_fails_and_was_shown_their_strikes(office, standin):
    standin.script = models.misreading_statutes
    fitness = measure().fitness
    assert failed(fitness) == {"sign", "statutory"}
    assert (fitness.shares["statutory"].value, fitness.shares["sign"].value) == (0, 224 / 308)
    tolls = [call.text for call in standin.calls if statutes()[0].title in call.text]
    assert len(tolls) == 13  # eleven ratings and two notes
    assert all("not part of the text: $9.00" in text and "[-" not in text for text in tolls)


def test_a_check_stored_before_the_statutes_keeps_its_verdict():
    shares = {"sign": {"of": 224, "value": 0.9}}
    stored = FitnessResult.model_validate({"shares": shares, "held_out": {}, "asked": 393, "missing": 0})
    assert stored.passed
    assert stored.as_json()["no_stake_strength"] is None


def test_an_interval_is_wilsons_and_widens_when_trials_go_together():
    apart = RightShare.among(Trial(n, n < 80) for n in range(100))
    assert (apart.low, apart.high) == pytest.approx((0.711, 0.867), abs=0.002)
    together = RightShare.among(Trial(n // 10, n < 80) for n in range(100))
    assert together.value == 0.8
    assert together.high - together.low > 0.4
    assert RightShare.among([Trial("one", True)] * 15).low == 0
    assert str(RightShare.among(Trial(n, n < 8496) for n in range(10_000))).startswith("84.9%")
