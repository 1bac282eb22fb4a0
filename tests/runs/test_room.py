"""From the chair's goal to the room and Start."""

import asyncio

import pytest
from django.urls import reverse
from lxml import html

from apps.accounts.models import Role
from apps.journal.models import Job
from apps.journal.worker import JobHost
from apps.runs.bill_defaults import keep_brief
from apps.runs.models import RoomPreview, Run
from tests.pages import press, words_on
from tests.procedures import libel

GOAL = {
    "purpose": "Keep the corrections rule",
    "constraints": "No new agency",
    "locked": "1",
    "support": "Editors",
}


@pytest.fixture
def bill(office, standin, client):
    standin.script = libel.answering
    client.force_login(office.analyst)
    return office.bill(libel.BILL)


def goal_form(client, bill):
    (form,) = html.fromstring(client.get(bill.get_absolute_url()).text).xpath("//form[@class='choices']")
    return form.action, dict(form.form_values()) | {"pool": "", "model": "claude-haiku"}


def review(client, bill, **typed):
    action, fields = goal_form(client, bill)
    return client.post(action, fields | typed, follow=True)


def with_the_room(client, page):
    page = press(client, page, "See who is affected")
    asyncio.run(JobHost().work(RoomPreview.objects.first().pk))
    return press(client, page, "Review with")


@pytest.mark.slow
def test_the_goal_stays_with_the_bill_out_of_addresses_and_serves_every_procedure(office, client, bill):
    page = review(client, bill, **GOAL)
    assert "corrections" not in page.redirect_chain[0][0]
    assert not Job.objects.exists()
    assert goal_form(client, bill)[1]["purpose"].strip() == GOAL["purpose"]
    bill.refresh_from_db()
    for procedure in ("consensus", "committee", "debate", "plenary"):
        assert office.start(bill, procedure=procedure, pool="").stored_settings.items() >= GOAL.items()
    assert office.start(bill, settings={"purpose": ""}).settings.purpose == ""


def test_a_goal_that_cannot_be_kept_is_shown_again_with_the_cause(client, bill):
    page = review(client, bill, purpose="Win", support="\n".join("ABCDEFGHI"))
    assert ("at most 8 groups" in page.text, ">\nWin<" in page.text) == (True, True)
    assert "no section “9”" in review(client, bill, locked="9").text


def test_a_colleagues_newer_brief_is_shown_before_it_is_replaced(office, client, bill):
    action, fields = goal_form(client, bill)
    keep_brief(office.member(Role.OWNER), bill, {"purpose": "Their goal"})
    refused = client.post(action, fields | GOAL)
    assert ("Their goal" in refused.text, GOAL["purpose"] in refused.text) == (True, True)
    bill.refresh_from_db()
    assert bill.brief == {"purpose": "Their goal"}


@pytest.mark.slow
def test_the_room_is_found_once_can_be_changed_and_is_the_one_that_sits(office, standin, client, bill):
    first = review(client, bill, procedure="quick")
    assert not standin.calls
    press(client, first, "See who is affected")
    page = with_the_room(client, first)
    assert RoomPreview.objects.count() == 1
    assert "Journalists 0 (drafted stakeholder)" in words_on(page)
    page = press(client, page, "Review with", unseat="People who are defamed", new_group="Landlords")
    assert "With no voice. People who are defamed" in words_on(page)

    press(client, page, "Start")
    run = office.work(Run.objects.get())
    assert [each.name for each in run.outcome.stakeholders.groups] == ["Journalists", "Landlords"]
    sent = set(run.job.calls.filter(attempts__gt=0).values_list("key", flat=True))
    assert not sent & set(RoomPreview.objects.get().job.calls.values_list("key", flat=True))
    assert "Landlords" in words_on(review(client, bill))


@pytest.mark.slow
def test_finding_the_room_is_capped_and_goes_only_where_the_page_said(client, bill, monkeypatch):
    page = review(client, bill, model="claude-haiku")
    with monkeypatch.context() as changed:
        changed.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:9")
        assert "Nothing was started" in press(client, page, "See who is affected").text
    type(bill).objects.update(confidential=True)
    assert "not approved" in press(client, page, "See who is affected").text
    assert not Job.objects.exists()
    type(bill).objects.update(confidential=False)
    press(client, page, "See who is affected")
    assert f"could pass ${Job.objects.get().max_cost:.2f}" in words_on(page)


@pytest.mark.slow
def test_staff_correct_the_place_and_the_number(office, client, bill):
    assert "HB 77 · Florida" in words_on(client.get(bill.get_absolute_url()))
    client.post(reverse("bill-identity", args=[bill.pk]), {"place": "texas", "number": "HB 77"})
    assert "Texas adults" in words_on(review(client, bill))
    api = office.api()
    assert api.patch(f"/api/v1/bills/{bill.pk}/identity/", {"place": ""}).json() == {
        "place": "Florida",
        "number": "HB 77",
    }
    assert api.patch(f"/api/v1/bills/{bill.pk}/brief/", {"locked": "2"}).json()["locked"] == "2"
    viewer = office.api(office.member(Role.VIEWER))
    assert [
        viewer.patch(f"/api/v1/bills/{bill.pk}/{part}/", {}).status_code for part in ("identity", "brief")
    ] == [403, 403]
