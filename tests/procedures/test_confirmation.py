import asyncio
from collections import Counter
from statistics import fmean
from types import SimpleNamespace

import pytest

from apps.personas.models import Pool
from apps.runs.work import setup_for
from tests import panel
from tests.procedures import scripts
from tests.procedures.offline import Offline
from tests.standin.replies import Refusal


def confirming(seen):
    return panel.kind(seen) == "rate" and not panel.passages(seen.text)


def run_with(office, standin, confirm, heedless=False, **settings):
    def script(seen):
        if confirming(seen) and (heedless or not panel.harmed(seen.text)):
            return confirm(seen)
        return panel.amending(seen)

    standin.script = script
    settings = {"max_rounds": 1, "provisions": 2} | settings
    return office.run(procedure="consensus", pool="us-adults", settings=settings)


def rating(value):
    return {"reason": "It matters to me.", "rating": value}


@pytest.mark.slow
def test_confirmers_are_balanced_sit_in_nothing_else_and_are_not_told_which_text_is_which(
    office, standin, client
):
    run = run_with(office, standin, panel.amending)
    outcome, pool = run.outcome, {each.id: each for each in run.pool.members()}
    others = {seat for round_ in outcome.rounds for seat in round_.panel}
    others |= {each.rater for reading in outcome.first_reading for each in reading.ratings}
    assert len(set(outcome.confirmers) - others) == 30
    for trait in ("income", "housing", "region", "sex"):
        seated = Counter(pool[seat].attributes[trait] for seat in outcome.confirmers)
        for value, count in Counter(each.attributes[trait] for each in pool.values()).items():
            assert seated[value] / 30 == pytest.approx(count / len(pool), abs=0.05)
    calls = run.job.calls.filter(key__startswith="confirm/", key__endswith=f"/{outcome.confirmers[0]}")
    assert (len(calls), len({(call.system, call.task) for call in calls})) == (8, 1)
    assert not [call for call in calls if "original" in call.shared or "<proposal>" in call.shared]

    assert [each.verdict for each in outcome.amendments] == ["confirmed"] * 2
    assert outcome.package.gain == pytest.approx(fmean(outcome.package.differences.values()))
    client.force_login(office.analyst)
    assert "Tested by a fresh panel: 2 confirmed." in client.get(run.get_absolute_url()).text


@pytest.mark.slow
def test_a_winner_that_the_fresh_panel_dislikes_is_harmful_and_leaves_the_package(office, standin):
    outcome = run_with(
        office, standin, lambda seen: rating(-0.5 if panel.amended(seen.text) else 0.5)
    ).outcome
    assert {(each.verdict, bool(each.set_aside)) for each in outcome.amendments} == {("harmful", True)}
    assert outcome.package is None


@pytest.mark.slow
def test_a_gain_for_some_and_a_loss_for_others_is_unconfirmed_and_names_the_losers(office, standin):
    def divided(seen):
        return rating(panel.amended(seen.text) * (-1 if "home is rented" in seen.text else 0.4))

    test = run_with(office, standin, divided).outcome.amendments[0].confirmation
    assert (test.verdict, test.groups[0].group, test.groups[0].gain) == ("unconfirmed", "housing: rented", -1)
    assert (test.losers, test.objection.loss) == (test.groups[0].raters, -1)


@pytest.mark.slow
def test_without_enough_pairs_an_amendment_is_untested(office, standin):
    outcome = run_with(
        office, standin, lambda seen: Refusal() if panel.amended(seen.text) else rating(0)
    ).outcome
    assert {(each.verdict, each.confirmation.gain) for each in outcome.amendments} == {("untested", None)}


@pytest.mark.slow
@pytest.mark.parametrize(("size", "sat", "said"), [(10, 0, "no amendment was tested"), (20, 15, "so 15 sat")])
def test_a_pool_too_small_says_so(office, standin, size, sat, said):
    personas = Pool.objects.get(slug="general").personas
    personas.filter(pk__gte=personas.all()[size].pk).delete()
    outcome = office.run(procedure="consensus", settings={"max_rounds": 1}).outcome
    assert len(outcome.confirmers) == sat
    assert said in outcome.notices[0]


def liking_amendments(seen):
    return rating(0.5 if panel.amended(seen.text) else 0)


@pytest.mark.slow
def test_a_panel_that_accepts_plain_harm_confirms_nothing(office, standin):
    amendment, _ = run_with(office, standin, liking_amendments, heedless=True).outcome.amendments
    test = amendment.confirmation
    assert (amendment.verdict, test.gain, test.controls.rejected_harm) == ("unconfirmed", 0.5, 0)
    assert "plainly harmful" in test.doubt


@pytest.mark.parametrize(
    ("drift", "verdict"), [(0.4, "confirmed"), (0.5, "unconfirmed"), (-0.6, "unconfirmed")]
)
def test_a_gain_must_exceed_the_drift_from_asking_twice(office, standin, drift, verdict):
    def script(key, prompt, schema):
        seen = SimpleNamespace(text=f"{prompt.shared}\n{prompt.task}", schema=schema)
        if key.startswith("confirm/control/again/"):
            return rating(drift)
        return (
            liking_amendments(seen)
            if confirming(seen) and not panel.harmed(seen.text)
            else panel.amending(seen)
        )

    run = office.start(procedure="consensus", settings={"max_rounds": 1, "provisions": 1})
    (amendment,) = asyncio.run(run.procedure.run(Offline(script), setup_for(run))).amendments
    assert (amendment.verdict, amendment.confirmation.controls.drift) == (verdict, abs(drift))


@pytest.mark.slow
@pytest.mark.parametrize(("confirmers", "verdict"), [(11, "unconfirmed"), (12, "confirmed")])
def test_it_takes_twelve_to_confirm(office, standin, confirmers, verdict):
    outcome = run_with(office, standin, liking_amendments, confirmers=confirmers).outcome
    assert {each.verdict for each in outcome.amendments} == {verdict}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["committee", "debate"])
def test_other_procedures_have_their_amendments_confirmed_by_those_who_did_not_sit(office, standin, name):
    standin.script = scripts.SCRIPTS[name]
    outcome = office.work(scripts.start(office, name)).outcome
    assert {each.verdict for each in outcome.amendments} == {"confirmed"}
    test = outcome.amendments[0].confirmation
    assert (test.paired, test.controls.harm_rejected) == (20, True)
    assert not set(test.panel) & outcome.choosers
    assert any("came from the reserve" in each for each in outcome.notices)
