import re
from datetime import timedelta

import pytest
from django.utils import timezone

from apps.accounts.models import Role
from apps.experiments.ab import dispatch
from apps.experiments.ab.actions import start_experiment
from apps.experiments.ab.plan import plan_experiment
from apps.journal.actions import pause_job, resume_job
from apps.journal.models import UnseenStop
from apps.overview import news
from apps.runs.plan import RunRequest
from tests.standin.replies import Refusal

TEXT = b"SEC. 1. FARES.\nBuses shall be free on the last day of each month for every resident."


@pytest.fixture
def bill(office, standin, client):
    client.force_login(office.analyst)
    return office.bill(TEXT, title="Quillfeather Bill")


def told(client):
    return " ".join(client.get("/banner/").text.split())


def dismiss(client, drawn):
    client.post("/banner/", {"shown": re.findall(r'name="shown" value="(.*?)"', drawn)})


@pytest.mark.slow
def test_a_finished_run_is_news_to_its_owner_alone_until_they_look(office, bill, client):
    run = office.run(bill)
    assert "Quick look on Quillfeather Bill</a> has finished." in client.get("/account/").text
    colleague = office.member(Role.OWNER)
    assert not news.news_for(colleague)
    client.get(run.get_absolute_url(), headers={"HX-Request": "true", "Plenum-Hidden": "true"})
    assert "has finished" in told(client)
    client.force_login(colleague)
    client.get(run.get_absolute_url())
    client.force_login(office.analyst)
    assert "has finished" in told(client)
    assert "has finished" not in client.get(run.get_absolute_url()).text
    assert "has finished" not in told(client)


@pytest.mark.slow
def test_a_pause_and_a_failure_say_why_and_can_be_dismissed(office, bill, client, standin):
    capped = office.run(bill, settings={"max_calls": 1})
    assert "has paused. " + capped.job.reason in told(client)
    resume_job(office.analyst, capped.job)
    assert "has paused" not in told(client)
    pause_job(office.member(Role.OWNER), capped.job)
    assert "has paused. Paused on request." in told(client)
    standin.script = lambda seen: Refusal()
    assert office.run(bill).job.status == "failed"
    assert "has failed." in told(client)
    dismiss(client, told(client))
    assert not UnseenStop.objects.exists()


def test_news_ends_with_access_to_the_bill(office, bill):
    office.run(bill)
    bill.private = True
    bill.save()
    bill.members.clear()
    assert not news.news_for(office.analyst)


@pytest.mark.slow
def test_an_experiment_is_one_piece_of_news_when_it_is_over(office, bill, client):
    plan = plan_experiment(
        [bill], RunRequest("quick", pool="general", model="openai:test"), [], 2, noise=True
    )
    experiment = start_experiment(office.analyst, plan)
    dispatch.advance(experiment.pk)
    for cell in experiment.observations.all():
        assert not news.news_for(office.analyst)
        office.work(cell.run)
    assert told(client).count("has stopped, with 4 finished") == 1
    client.get(cell.run.get_absolute_url())
    assert "has stopped, with 4 finished" in told(client)


def test_unseen_news_is_mailed_once_and_names_no_bill(office, bill, inbox):
    office.analyst.email = "analyst@example.org"
    office.analyst.save()
    run = office.run(bill)
    news.mail_the_unseen()
    assert not inbox.received
    UnseenStop.objects.update(at=timezone.now() - timedelta(minutes=2))
    for refusal in ("451 Try later", "", ""):
        inbox.refusal = refusal
        news.mail_the_unseen()
    ((recipients, mail),) = inbox.received
    assert (mail["Subject"], recipients) == ("[Plenum] Your run has finished", ["analyst@example.org"])
    assert run.get_absolute_url() in mail.get_content()
    assert "Quillfeather" not in mail.as_string()


@pytest.mark.slow
def test_dismissing_leaves_what_stopped_after_the_page_was_drawn(office, bill, client):
    office.run(bill)
    drawn = told(client)
    later = office.run(bill)
    dismiss(client, drawn)
    assert [each.subject for each in news.news_for(office.analyst)] == [later]


def test_a_result_fetched_by_a_program_is_no_longer_news(office, bill):
    office.api().get(f"/api/v1/runs/{office.run(bill).pk}/result/")
    assert not news.news_for(office.analyst)


def test_an_open_page_is_told_that_its_session_ended_and_is_not_sent_the_sign_in_form(office, client):
    answer = client.get("/banner/", headers={"HX-Request": "true"})
    assert (answer.status_code, answer["HX-Retarget"]) == (286, "#banner")
    assert "signed out" in answer.text
    assert "<form" not in answer.text
