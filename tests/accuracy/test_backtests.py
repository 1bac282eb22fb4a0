import json
import re

import numpy as np
import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from apps.accounts.actions import command_line_actor
from apps.accuracy.actions import delete_benchmark
from apps.accuracy.backtests.baselines import of_survey, of_votes
from apps.accuracy.backtests.scoring import RealAnswers
from apps.accuracy.backtests.survey_files import SurveyOptions, read_survey
from apps.accuracy.backtests.vote_files import read_record
from apps.accuracy.card import TrackRecord
from apps.chambers.models import Party
from apps.journal.models import Call
from apps.tables.grids import NamedBytes
from tests.accuracy import measuring, models
from tests.accuracy.measuring import measure
from tests.needs import real_data
from tests.procedures import small_model
from tests.standin.replies import Refusal

DEMOGRAPHICS_AND_PARTY = "age gender educ race faminc_new region pid3 pid7"


@pytest.fixture(autouse=True)
def partisan(request):
    if "standin" in request.fixturenames:
        request.getfixturevalue("standin").script = models.partisan


def real(name):
    path = real_data(name)
    return NamedBytes(path.name, path.read_bytes())


def scored(truth, baselines):
    return {name: truth.score(guess) for name, guess in baselines.items()}


@pytest.mark.slow
def test_the_baselines_of_a_real_survey_are_the_known_ones():
    only = ["wording_status=full", "wording_status=label_complete"]
    files = real("opinion/ces2018-questions.csv"), real("opinion/ces2018-respondents.csv")
    survey, _ = read_survey(*files, SurveyOptions(only, DEMOGRAPHICS_AND_PARTY.split()))
    coin, *rest = scored(*of_survey(survey)).values()
    assert (len(survey.questions), survey.groups) == (26, ["pid3", "pid7"])
    assert coin.topline_error == pytest.approx(0.104, abs=0.02)
    assert [each.accuracy for each in rest] == pytest.approx([0.597, 0.689, 0.727, 0.730], abs=0.02)


@pytest.mark.slow
def test_the_baselines_of_real_motions_are_the_known_ones():
    files = [real(f"parliament/motions-2023-2025{part}.jsonl") for part in ("", "-matched-by-order")]
    votes, _ = read_record(files)
    _, always, _, sponsor, logistic = scored(*of_votes(votes, dict.fromkeys(votes.parties, 1))).values()
    assert len(votes.held_out) == 232
    found = [always.accuracy, sponsor.accuracy, logistic.accuracy]
    assert found == pytest.approx([0.647, 0.729, 0.749], abs=0.02)


def test_scores_match_a_case_worked_by_hand():
    real, weight = np.array([[1, 1, 0, 0], [1, 0, 0, np.nan]]), np.array([[1.0, 1, 1, 1]] * 2)
    truth = RealAnswers(real, weight, weight, ["a", "b"], ["x", "x", "y", "y"], parties=False)
    scores = truth.score(np.array([[1, 1, 1, 0], [1, 1, np.nan, 1]]))
    assert scores.accuracy == pytest.approx(4 / 6)
    assert scores.macro_f1 == pytest.approx((6 / 8 + 2 / 4) / 2)
    assert scores.topline_error == pytest.approx((0.25 + 0.5) / 2)
    assert scores.group_error == pytest.approx((0 + 0.5 + 0.5) / 3)
    assert scores.spread == pytest.approx((3 / 16) ** 0.5)


def test_a_survey_is_simulated_and_scored_beside_its_baselines(office, standin):
    found = measure(measuring.survey()).backtest
    assert (found.asked, found.scores.accuracy, found.scores.topline_error) == (80, 0.9, 0)
    assert (found.scores.group_error, found.scores.spread) == pytest.approx((0.1, 1))
    baselines = {each.name: each.same.accuracy for each in found.baselines}
    assert baselines["Each question's majority"] <= 0.5
    assert baselines["The majority within party"] == 0.9
    assert [(each.name, each.accuracy) for each in found.groups] == [("Blue", 0.9), ("Green", 0.9)]


def test_parties_look_up_their_record_and_vote(office, standin):
    found = measure(measuring.votes())
    assert (found.backtest.asked, found.backtest.scores.accuracy) == (18, 1)
    assert found.job.calls.filter(tool="past votes").count() == 18
    assert found.backtest.items[0].real == pytest.approx(5 / (37 + 24 + 5))  # the SP alone, by seats
    assert all("You voted" in seen.text for seen in standin.calls if "[item1]" in seen.text)


def test_a_small_models_parties_vote_by_their_stakes(office, standin):
    def script(seen):
        if "named" in seen.schema["properties"]:
            way = "gain" if "treinen" in small_model.rule(seen) else "lose"
            return small_model.note([f"rail workers: see to the trains ({way})"])
        return {"answer": "yes" if "<persona>\nSP." in seen.text else "no"}

    small_model.profile()
    standin.script = script
    found = measure(measuring.votes(), model="small").backtest
    assert (found.asked, found.undecided, found.scores.accuracy) == (18, 12, 1)


@pytest.mark.slow
@pytest.mark.parametrize("made", [measuring.survey, measuring.votes])
def test_the_wire_is_the_same_whatever_the_real_answers_were(office, standin, made):
    wires, accuracies = [], []
    for flip in (False, True):
        standin.calls.clear()
        accuracies.append(measure(made(f"flip-{flip}", flip)).backtest.scores.accuracy)
        wires.append(sorted(json.dumps(seen.body) for seen in standin.calls))
    assert wires[0] == wires[1] != []
    assert accuracies[0] == pytest.approx(1 - accuracies[1])
    assert accuracies[0] >= 0.9


def test_no_later_vote_and_no_recorded_position_reaches_a_party(office, standin):
    Party.objects.update(positions="For: the Zanzibar line")
    measure(measuring.votes())
    recalled = {n for seen in standin.calls for n in re.findall(r"You voted \w+: Motie (\d+)", seen.text)}
    assert recalled
    assert max(map(int, recalled)) < 114
    assert not any("Zanzibar" in seen.text for seen in standin.calls)


@pytest.mark.slow
def test_missing_answers_and_those_with_no_side_are_counted_and_not_scored(office, standin):
    def script(seen):
        if "Respondent 0001" in seen.text:
            return Refusal()
        return models.partisan(seen) | ({"rating": None} if "Respondent 0002" in seen.text else {})

    standin.script, benchmark = script, measuring.survey()
    found = measure(benchmark).backtest
    assert (found.asked, found.missing, found.undecided, found.accuracy.of) == (80, 2, 2, 76)
    assert found.scores.accuracy == found.best.same.accuracy == pytest.approx(72 / 76)
    standin.script = lambda seen: Refusal()
    assert "None of 80 predictions took a side" in measure(benchmark).job.reason
    assert "no answer could be scored on poll" in TrackRecord(measuring.start().spec).line


def test_a_backtest_has_an_estimate_stops_at_its_cap_and_asks_nothing_twice(office, standin, tmp_path):
    measuring.survey()
    command, out = ["backtest", "openai:test", "--benchmark", "poll", "--voters", "10"], tmp_path / "out.json"
    call_command(*command, "--estimate", "--json", out)
    assert (json.loads(out.read_text())["calls"]["fewest"], standin.calls) == (20, [])
    with pytest.raises(CommandError, match="Raise the cap"):
        call_command(*command, "--max-calls", "7", "--json", out)
    assert len(standin.calls) == 7
    call_command("backtest", "--resume", json.loads(out.read_text())["id"], "--max-calls", "", "--json", out)
    assert json.loads(out.read_text())["asked"] == 20
    assert len(standin.calls) == 22  # with a note on each question


def test_votes_that_no_party_of_the_chamber_cast_are_refused(office, standin):
    benchmark = measuring.votes()
    Party.objects.filter(name__in=measuring.PARTIES).delete()
    with pytest.raises(ValidationError, match="has no party called PVV, SP, VVD"):
        measuring.start(benchmark)


def test_deleting_a_benchmark_deletes_the_prompts_that_held_its_respondents(office, standin):
    found = measure(measuring.survey(), voters=2)
    assert Call.objects.count() == 6
    delete_benchmark(command_line_actor("command-line")[0], found.benchmark)
    assert not Call.objects.exists()
