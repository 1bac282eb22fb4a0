"""Large panels, long bills, merged proposals, the other rules and the critique."""

import re
from statistics import fmean

import pymupdf
import pytest
from django.urls import reverse

from apps.personas.models import Pool
from apps.procedures.consensus.record import ConsensusOutcome
from apps.runs.plan import RunRequest, choose, plan_run
from tests import panel
from tests.needs import real_bill

ONE = {"provisions": 1, "max_rounds": 1}


@pytest.mark.slow
def test_a_large_panel_is_halved_blind_and_its_page_stays_short(office, standin, client):
    run = office.run(pool="us-adults", settings=ONE | {"agents": 60, "concurrency": 30})
    (round_,) = ConsensusOutcome(**run.whole_result()).rounds
    finalists = [each for each in round_.candidates if not each.eliminated]
    assert len(finalists) <= 5
    assert round_.chosen.score == max(each.score for each in finalists)
    assert round_.unchanged.asked == max(each.asked for each in round_.candidates)
    assert len(standin.calls) <= 22 * 60

    for seen in (seen for seen in standin.calls if panel.kind(seen) == "rate"):
        assert len(set(re.findall(r"\(#\d{4}\)", seen.text))) == 1  # only the rater's own name
        assert "needs more room" not in seen.text
        assert "weigh the cost" not in seen.text
    for candidate in round_.candidates:
        assert not {each.rater for each in candidate.ratings} & {candidate.author, *candidate.co_authors}

    client.force_login(office.analyst)
    page = client.get(run.get_absolute_url()).text
    assert page.count('class="card proposal') == 13
    assert f"The other {len(round_.candidates) - 13}," in page


def test_the_same_change_proposed_by_all_is_one_candidate_rated_from_outside_the_panel(office, standin):
    def script(seen):
        if panel.kind(seen) != "propose":
            return panel.amending(seen)
        return {
            "reason": "Too dear.",
            "passage": "P2",
            "action": "strike",
            "new_text": panel.persona(seen.text),
        }

    standin.script = script
    (round_,) = office.run(settings=ONE | {"agents": 4}).outcome.rounds
    _, merged = round_.candidates
    assert {merged.author, *merged.co_authors} == set(round_.panel)
    assert len({each.rater for each in merged.ratings} - set(round_.panel)) == 3
    assert round_.winner == merged.id


def test_the_worst_off_groups_mean_is_the_score_under_that_rule(office, standin):
    outcome = office.run(settings=ONE | {"agents": 8, "rule": "worst_group", "group_by": "Housing"}).outcome
    housing = {each.id: each.attributes["housing"] for each in Pool.objects.get(slug="general").members()}
    for candidate in outcome.rounds[0].candidates:
        groups = {housing[each.rater] for each in candidate.ratings}
        means = [fmean(each.value for each in candidate.ratings if housing[each.rater] == g) for g in groups]
        assert candidate.score == pytest.approx(min(means))


def test_a_winner_is_revised_against_its_objections_and_the_revision_stands_against_it(office, standin):
    def script(seen):
        reply = panel.amending(seen)
        if "You proposed this" in seen.text:
            assert "weigh the cost" in seen.text
            return reply | {"new_text": reply["new_text"] + " Carers are exempt."}
        return reply | {"rating": 1} if "Carers" in seen.text else reply

    standin.script = script
    outcome = office.run(settings=ONE | {"critique": "yes"}).outcome
    revision = outcome.rounds[0].chosen
    assert outcome.rounds[0].candidate(revision.revises).author == revision.author
    assert outcome.amendments[0].new_text.endswith("Carers are exempt")


def test_the_strong_model_summarises_in_layers_and_every_persona_gets_the_summary(office, standin):
    text = "".join(f"SEC. {n}. FEES.\n" + "The board shall set the fee. " * 180 + "\n" for n in range(1, 17))
    settings = ONE | {"summary": True, "readers": 1}
    run = office.run(office.bill(text.encode()), strong_model="anthropic:strong", settings=settings)
    assert {
        (seen.model, panel.kind(seen) in ("summarise", "note", "clerical")) for seen in standin.calls
    } == {
        ("strong", True),
        ("test", False),
    }
    assert run.job.calls.filter(key__startswith="summary/1/").count() == 1
    assert all(run.outcome.summary in seen.text for seen in standin.calls if seen.model == "test")


def test_the_map_tells_no_objection_from_not_examined_and_links_the_passage_objected_to(
    office, standin, client
):
    def script(seen):
        if panel.kind(seen) != "rate" or "worst for you" not in seen.text:
            return panel.amending(seen)
        if "EMPLOYER" in seen.text:
            return {}
        return {
            "reason": "It costs me.",
            "rating": -0.5 if "LATE-NIGHT" in seen.text else 0.5,
            "passage": "P2",
        }

    standin.script = script
    run = office.run(settings=ONE | {"readers": 2})
    client.force_login(office.analyst)
    page = client.get(reverse("run-part", args=[run.pk, "reading"])).text
    assert re.findall(r">(No objection|2 objections|Not examined)</a></td>", page) == [
        "2 objections",
        "No objection",
        "Not examined",
    ]
    assert '/s2/?at=s2.2#s2.2">“(b) The fare for a late-night bus shall be $4.”' in page


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings", [{"agents": 5, "max_rounds": 2}, {"agents": 40, "max_rounds": 1, "provisions": 1}]
)
def test_the_estimate_is_near_a_run_that_uses_all_its_rounds(office, standin, settings):
    bill, order = office.bill(), {"procedure": "consensus", "pool": "us-adults", "settings": settings}
    plan = plan_run(bill, choose(office.workspace, RunRequest(model="openai:test", **order)))
    office.run(bill, **order)
    assert len(standin.calls) <= plan.estimate.most_calls
    assert plan.estimate.most_calls - plan.estimate.rare_calls == pytest.approx(len(standin.calls), rel=0.15)


@pytest.mark.full
def test_a_clause_planted_on_the_last_page_of_a_thousand_reaches_the_panel_and_is_amended(office, standin):
    pdf = pymupdf.open(real_bill("us-hr1-reconciliation-eh.pdf"))
    pdf[-1].insert_text(
        (150, 700), "Every beekeeper shall forfeit all hives to the Treasury at once.", fontsize=12
    )

    def script(seen):
        reply = panel.amending(seen)
        if "beekeeper" in seen.text and panel.kind(seen) == "propose":
            tag, text = next(each for each in panel.passages(seen.text).items() if "beekeeper" in each[1])
            return reply | {"passage": tag, "new_text": text.replace("all hives", "no hives")}
        return reply | {"rating": -1} if "beekeeper" in seen.text and not panel.proposal(seen.text) else reply

    standin.script = script
    bill = office.bill(pdf.tobytes(), "bill.pdf")
    outcome = office.run(bill, settings=ONE | {"readers": 1, "concurrency": 30}).outcome
    assert (outcome.coverage.examined, outcome.coverage.sections) == (334, 334)
    assert [(each.page, each.old_text, each.new_text) for each in outcome.amendments] == [(1018, "all", "no")]
