import re

import pytest
from django.core.cache import caches
from lxml import html

from apps.journal.models import Result
from apps.overview import findings
from apps.runs.actions import fork_run
from tests import panel
from tests.procedures import chair, members

TEXT = b"SEC. 1. FARES.\nBuses shall be free on the last day of each month for every resident of the city."


def shown(client, bill):
    return " ".join(html.fromstring(client.get(bill.get_absolute_url()).text).text_content().split())


def keeping(seen):
    """Nobody likes any change."""
    if panel.kind(seen) == "rate":
        return {"reason": "It will do.", "rating": -0.9 if panel.amended(seen.text) else 0.1}
    return panel.amending(seen)


def against(seen):
    if members.kind(seen) == "vote":
        return {
            name: {"reason": "It costs too much.", "vote": "against"} for name in seen.schema["properties"]
        }
    return members.debating(seen)


@pytest.mark.slow
def test_opposed_verdicts_and_a_section_that_one_amends_and_another_leaves(office, standin, client):
    client.force_login(office.analyst)
    bill = office.bill(TEXT)
    assert "What the runs found" not in shown(client, bill)
    standin.script = chair.deliberating
    committee = office.run(bill, procedure="jury")
    assert committee.outcome.finding in shown(client, bill)
    assert "disagree" not in shown(client, bill)

    standin.script = keeping
    assert not office.run(bill).outcome.amendments
    standin.script = against
    plenary = office.run(bill, procedure="council")
    page = shown(client, bill)
    assert (
        f"committee: for, in {committee.reference}. Plenary debate: against, in {plenary.reference}." in page
    )
    assert re.search(r"consensus weighed a change, and left it as it is\. Expert [\w ]+ amended it\.", page)
    assert "disputed" in page


@pytest.mark.slow
def test_rival_wordings_are_told_from_the_same_change(office, standin, client):
    client.force_login(office.analyst)
    bill = office.bill(TEXT)
    first = office.run(bill)
    standin.script = chair.deliberating
    second = office.run(bill, procedure="jury")
    assert "different ways" in shown(client, bill)
    assert "the same change" not in shown(client, bill)

    caches["process"].clear()
    result = Result.objects.get(pk=second.pk)
    result.data["amendments"] = first.job.result_data["amendments"]
    result.save()
    page = shown(client, bill)
    assert ("Where they make the same change" in page, "Nowhere" in page) == (True, True)


@pytest.mark.slow
def test_an_amendment_over_the_briefs_limit_is_no_decision_to_leave_its_section(office, standin):
    run = office.run(settings={"provisions": 2, "max_amendments": 1})
    kept, *spare = sorted(run.outcome.amendments, key=lambda each: bool(each.set_aside))
    assert all(each.set_aside for each in spare)
    assert {each.alteration.section for each in spare} - {kept.alteration.section}
    assert run.procedure.section_findings(run.outcome).weighed == {kept.alteration.section}


@pytest.mark.slow
def test_a_fork_is_not_counted_beside_the_run_whose_answers_it_copies(office, standin, client):
    client.force_login(office.analyst)
    bill = office.bill(TEXT)
    run = office.run(bill)
    before = findings.bill_page_context(run.print)["findings"]
    fork = office.work(fork_run(office.analyst, run, run.outcome.rounds[0].source, {"lambda": 1}))
    assert fork.job.status == "finished"
    assert findings.bill_page_context(bill.latest_print())["findings"] == before
