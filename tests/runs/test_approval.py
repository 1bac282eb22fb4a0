"""A confidential bill goes only to the model id and the address that were approved."""

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.urls import reverse

from apps.accounts.models import User
from apps.journal.actions import resume_job
from apps.llm.catalogue import is_approved, recipient_of, usable_profiles
from apps.llm.models import ModelProfile
from tests import panel
from tests.standin.replies import Fault
from tests.standin.server import StandIn


@pytest.fixture
def profile(office, standin):
    return ModelProfile.objects.create(name="Test", slug="test", provider="openai", model="test")


def approve(profile):
    ModelProfile.objects.filter(pk=profile.pk).update(approved=True, approved_for=recipient_of(profile))


@pytest.fixture
def admin(office, client):
    client.force_login(User.objects.create(username="root", is_superuser=True))
    return client


def open_profile(admin, profile):
    """Its page's address, and what a browser would send from it."""
    path = reverse("admin:llm_modelprofile_change", args=[profile.pk])
    form = admin.get(path).context["adminform"].form
    values = {field.name: field.value() for field in form}
    return path, {name: value for name, value in values.items() if value is not None and value is not False}


def edit(admin, profile, **changes):
    path, fields = open_profile(admin, profile)
    response = admin.post(path, fields | changes, follow=True)
    profile.refresh_from_db()
    return response.text


def test_only_the_approved_model_id_is_used_and_never_the_web(office, standin, profile, tavily):
    bill = office.bill(confidential=True)
    with pytest.raises(ValidationError, match="openai:test is not approved"):
        office.start(bill)
    approve(profile)
    with pytest.raises(ValidationError, match="openai:other is not approved"):
        office.start(bill, model="openai:other")
    with pytest.raises(ValidationError, match="on the web"):
        office.start(bill, procedure="debate", settings={"web": True})

    run = office.start(bill)
    ModelProfile.objects.update(approved=False)
    assert "not approved" in office.work(run).job.reason
    assert not standin.calls
    approve(profile)
    resume_job(office.analyst, run.job)
    assert office.work(run).job.status == "finished"


@pytest.mark.slow
def test_an_approval_does_not_follow_the_environment_to_another_server(office, profile, admin, monkeypatch):
    edit(admin, profile, approved="on")
    bill = office.bill(confidential=True)
    assert profile in usable_profiles(office.workspace, confidential=True)
    path, stale_page = open_profile(admin, profile)
    with StandIn(panel.amending) as other:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{other.url}/v1")
        assert profile not in usable_profiles(office.workspace, confidential=True)
        admin.post(path, stale_page)
        edit(admin, profile, description="Saved for another reason.")
        with pytest.raises(ValidationError, match="not approved"):
            office.run(bill)
        assert not other.calls

        edit(admin, profile, approved="on")
        assert office.run(bill).job.status == "finished"


@pytest.mark.parametrize(
    "change", [{"base_url": "http://127.0.0.1:9/v1"}, {"model": "other"}, {"provider": "anthropic"}]
)
def test_an_approval_lapses_when_the_admin_changes_where_text_goes(office, profile, admin, change):
    edit(admin, profile, approved="on")
    edit(admin, profile, timeout=30)
    assert is_approved(profile)
    assert "is not approved for confidential bills" in edit(admin, profile, **change)
    with pytest.raises(ValidationError, match="not approved"):
        office.start(office.bill(confidential=True), model="test")


@pytest.mark.parametrize("reply", [panel.amending, lambda seen: Fault("server_error")])
def test_withdrawing_an_approval_stops_a_run_before_its_next_attempt(office, standin, profile, reply):
    def script(seen):
        if len(standin.calls) < 3:
            return panel.amending(seen)
        ModelProfile.objects.update(approved=False)
        connection.close()
        return reply(seen)

    approve(profile)
    standin.script = script
    job = office.run(office.bill(confidential=True), settings={"concurrency": 1}).job
    assert (job.status, len(standin.calls)) == ("paused", 3)
    assert "not approved" in job.reason


@pytest.mark.slow
def test_gemini_is_approved_only_under_paid_terms_and_the_review_page_says_why(office, standin, admin):
    gemini = ModelProfile.objects.get(slug="gemini-flash")
    assert "Confirm this, or clear the approval" in edit(admin, gemini, approved="on")
    assert not gemini.approved
    edit(admin, gemini, approved="on", paid_terms="on")
    edit(admin, gemini, timeout=30)
    assert (is_approved(gemini), gemini.timeout) == (True, 30)

    admin.force_login(office.analyst)
    review = reverse("review", args=[office.bill().pk])
    for model, says in (("gemini-flash", True), ("claude-haiku", False)):
        assert (
            "Google may train on" in admin.get(review, {"procedure": "quick", "model": model}).text
        ) == says
