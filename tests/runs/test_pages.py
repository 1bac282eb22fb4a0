import re

import pytest
from django.test import Client
from django.urls import reverse

from apps.accounts.models import Role
from apps.bills.models import Bill
from apps.journal import leases
from apps.runs import live_fragment
from apps.runs.models import Run
from apps.runs.results import ETHICS, TRIAL
from tests import panel
from tests.pages import review_and_start

CHOICES = {"procedure": "quick", "pool": "general", "model": "claude-haiku"}
MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def analyst(office, client):
    client.force_login(office.analyst)
    return client


def test_the_review_says_where_text_goes_and_starts_nothing(office, standin, analyst):
    path = reverse("review", args=[office.bill().pk])
    page = analyst.get(path, CHOICES).text
    assert standin.url.removeprefix("http://") in page
    assert "21 to 73 calls" in page
    assert "From $0.00" in page
    assert "No new tax" in analyst.post(path, CHOICES | {"constraints": "No new tax"}).text
    assert not Run.objects.exists()
    started = review_and_start(analyst, path, CHOICES | {"agents": 4})
    assert started.url == Run.objects.get(stored_settings__agents=4).get_absolute_url()


def test_a_setting_that_cannot_work_is_shown_beside_its_field(office, standin, analyst):
    page = analyst.post(reverse("review", args=[office.bill().pk]), CHOICES | {"agents": 999}).text
    assert "this pool has only" in page
    assert "Start the run" not in page
    assert not Run.objects.exists()


def test_a_trial_model_and_an_open_question_each_carry_their_warning(office, analyst):
    run = office.start(office.bill(b"Is it right to ration water?", question=True), model="local")
    page = analyst.get(run.get_absolute_url()).text
    assert TRIAL in page
    assert ETHICS in page


def test_every_round_and_reading_can_be_reached_from_the_run(office, standin, analyst):
    run = office.run()
    part = reverse("run-part", args=[run.pk, run.outcome.deliberations[0].provision])
    assert part in analyst.get(run.get_absolute_url()).text
    assert analyst.get(part).text.count("Leave it unchanged") == 2
    assert analyst.get(reverse("run-part", args=[run.pk, "s99"])).status_code == 404


@pytest.mark.slow
def test_words_from_users_and_models_stay_text(office, standin, analyst):
    def script(seen):
        reply = panel.amending(seen)
        return reply | {key: f"{reply[key]} {MARKUP}" for key in ("reason", "new_text") if key in reply}

    standin.script = script
    run = office.run(office.bill(f"Fares {MARKUP} are free.".encode(), f"{MARKUP}.txt", title=MARKUP))
    section = reverse("section", args=[run.print_id, run.outcome.amendments[0].alteration.section])
    for path in ("/w/office/", run.print.bill.get_absolute_url(), section, run.get_absolute_url()):
        page = analyst.get(path).text
        assert "&lt;script&gt;" in page
        assert MARKUP not in page


def test_a_private_bill_opens_to_the_colleagues_named(office, analyst):
    viewer, curator = office.member(Role.VIEWER), office.member(Role.CURATOR)
    bill = office.bill(private=True)
    path = reverse("bill-access", args=[bill.pk])
    assert "not on offer" in analyst.post(path, {"private": "on", "members": [curator.pk]}).text
    assert not Bill.visible_to(viewer)
    analyst.post(path, {"private": "on", "members": [viewer.pk]})
    assert Bill.visible_to(viewer).get() == Bill.visible_to(office.analyst).get() == bill


def test_watchers_share_a_drawing_but_keep_their_own_controls_and_tokens(office, standin, monkeypatch):
    monkeypatch.setattr(live_fragment, "LEAST_REST", 60)
    run = office.start()
    leases.claim(run.pk)

    def watch(user):
        client = Client(enforce_csrf_checks=True)
        client.force_login(user)
        return client, client.get(run.get_absolute_url(), headers={"HX-Request": "true"})

    _, first = watch(office.analyst)
    type(run.job).objects.update(note="Newer news")
    client, second = watch(office.member(Role.OWNER))
    _, viewers = watch(office.member(Role.VIEWER))
    assert ("Newer news" in second.text, "Newer news" in viewers.text) == (False, True)
    assert (">Pause<" in second.text, ">Pause<" in viewers.text) == (True, False)

    def pause_with_token_of(page):
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
        return client.post(reverse("job-pause", args=[run.pk]), {"csrfmiddlewaretoken": token}).status_code

    assert (pause_with_token_of(first), pause_with_token_of(second)) == (403, 302)
