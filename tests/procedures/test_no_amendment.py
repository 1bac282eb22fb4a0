"""A run with no amendment gives the true reason, on its page, in its memo and among the bill's findings."""

import pytest

from apps.overview.findings import RunFindings
from tests import panel
from tests.exports.exporting import exported
from tests.procedures import scripts

BRIEF = {"constraints": "No new spending", "provisions": 1}


def told(office, client, run):
    client.force_login(office.analyst)
    memo = exported(office, run, "memo.pdf", typesetter=lambda document: document.html.encode()).decode()
    pages = [client.get(each.get_absolute_url()).text for each in (run, run.print.bill)]
    return [" ".join(each.split()) for each in (memo, *pages)]


def test_proposals_that_were_all_set_aside_are_not_said_to_have_lost(office, standin, client):
    breach = {"reason": "It hires staff.", "breaches": "R1"}
    standin.script = lambda seen: breach if panel.kind(seen) == "screen" else panel.amending(seen)
    run = office.work(scripts.start(office, "consensus", **BRIEF))
    for text in told(office, client, run):
        assert "Every proposal breached the brief, so none was rated" in text
        for wrong in ("did better", "Leave the text", "brought no gain", "as it is</a>"):
            assert wrong not in text
    assert not RunFindings(run, run.outcome).kept
    assert run.procedure.comparable_result(run.outcome).decision is None
    assert not [each for each in run.job.events.all() if "the text stands" in each.data.get("headline", "")]


def test_proposals_that_lost_are_said_to_have_lost(office, standin, client):
    def content(seen):
        reply = panel.amending(seen)
        return reply | {"rating": -reply["rating"]} if "rating" in reply else reply

    standin.script = content
    run = office.work(scripts.start(office, "consensus", provisions=1, max_rounds=1))
    memo, *pages = told(office, client, run)
    assert "Leave the text as it stands." in memo
    assert all("No proposal that was scored did better" in each for each in (memo, *pages))
    assert RunFindings(run, run.outcome).kept


def test_amendments_that_the_fresh_panel_found_harmful_are_said_to_be(office, standin, client):
    def script(seen):
        if panel.kind(seen) == "rate" and not panel.passages(seen.text) and not panel.harmed(seen.text):
            return {"reason": "I compared it.", "rating": -0.9 if panel.amended(seen.text) else 0.5}
        return panel.amending(seen)

    standin.script = script
    run = office.work(scripts.start(office, "consensus", provisions=1, max_rounds=1))
    assert "A fresh panel found every amendment harmful." in told(office, client, run)[0]


@pytest.mark.parametrize(
    ("name", "field", "reason"),
    [
        ("committee", "consensus", "The synthesis got no usable answer, so no member"),
        ("committee", "new_text", "The committee set conditions, but no usable draft"),
        ("debate", "new_text", "The sides agreed on terms, but no usable draft"),
        ("plenary", "new_text", "with no usable draft"),
    ],
)
def test_failed_calls_are_not_told_as_a_wish_for_no_change(office, standin, client, name, field, reason):
    standin.script = scripts.failing(name, field)
    for text in told(office, client, office.work(scripts.start(office, name))):
        assert reason in text
        assert "The panel proposes no" not in text
