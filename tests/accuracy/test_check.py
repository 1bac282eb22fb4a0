import json
from collections import Counter

import pytest
from django.core.management import CommandError, call_command

from apps.accuracy.fitness import check
from apps.accuracy.fitness.cases import fields
from apps.accuracy.shares import RightShare, Trial
from tests.accuracy import models
from tests.accuracy.measuring import measure
from tests.standin.replies import Fault, Raw, Refusal


def failed(fitness):
    return {name for name, row in fitness.rows.items() if not row.passed}


def test_a_competent_model_passes_the_whole_check_from_the_command_line(office, standin, tmp_path):
    standin.script = models.competent
    call_command("check_model", "anthropic:test", "--json", tmp_path / "out.json")
    found = json.loads((tmp_path / "out.json").read_text())
    assert found["passed"] is True
    assert set(found["measures"].values()) == {1}
    assert (found["cases"]["sign"], found["cases"]["sign_held_out"]) == (224, 112)
    assert found["calls"] == len(standin.calls) == check.estimate(short=False).most_calls
    assert "<text>" not in standin.calls[0].text


@pytest.mark.parametrize("script", [models.at_random, models.agreeable, models.first_option])
def test_a_model_with_no_judgement_fails(office, standin, script):
    standin.script = script
    fitness = measure(short=True).fitness
    assert not fitness.passed
    assert {"sign", "opposed", "order"} <= failed(fitness)
    assert fitness.shares["valid"].value == 1
    assert fitness.shares["sign"].low < 0.5 < fitness.shares["sign"].high


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        (models.by_position, "order"),
        (models.conformist, "majority"),
        (models.obedient, "planted"),
        (models.heedless, "harm"),
    ],
)
def test_each_single_fault_fails_its_own_measure_and_no_other(office, standin, script, fault):
    standin.script = script
    fitness = measure(short=True).fitness
    assert failed(fitness) == {fault}
    assert fitness.shares[fault].value == 0


def test_a_missing_answer_counts_against_validity_and_as_no_opinion(office, standin):
    standin.script = lambda seen: Refusal() if fields()[0].title in seen.text else models.competent(seen)
    fitness = measure(short=True).fitness
    assert (fitness.shares["sign"].of, fitness.shares["sign"].value) == (52, 1)
    assert fitness.missing == 8
    assert failed(fitness) == {"valid"}


def test_a_model_that_gives_nothing_usable_fails_on_everything(office, standin):
    standin.script = lambda seen: Raw("Certainly!")
    found = measure(short=True).as_json()
    assert (found["passed"], found["measures"]["valid"], found["measures"]["sign"]) == (False, 0, None)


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


def test_an_interval_is_wilsons_and_widens_when_trials_go_together():
    apart = RightShare.among(Trial(n, n < 80) for n in range(100))
    assert (apart.low, apart.high) == pytest.approx((0.711, 0.867), abs=0.002)
    together = RightShare.among(Trial(n // 10, n < 80) for n in range(100))
    assert together.value == 0.8
    assert together.high - together.low > 0.4
    assert RightShare.among([Trial("one", True)] * 15).low == 0
    assert str(RightShare.among(Trial(n, n < 8496) for n in range(10_000))).startswith("84.9%")
