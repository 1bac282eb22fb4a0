from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.urls import reverse

from apps.accounts import budgets
from apps.accounts.models import Workspace
from apps.bills.actions import set_access
from apps.desk.deletion import delete_bill
from apps.journal.actions import resume_job
from apps.llm.models import ModelProfile
from apps.runs.actions import copy_run, fork_run
from apps.runs.models import Run
from apps.trace.follow_ups import ask_afterwards
from tests.pages import press


@pytest.fixture
def profile(office, standin):
    prices = {"input_price": 100, "output_price": 100}
    return ModelProfile.objects.create(name="Test", slug="test", provider="openai", model="test", **prices)


def test_a_confidential_bill_goes_only_to_an_approved_model_and_never_to_the_web(
    office, standin, profile, tavily
):
    bill = office.bill(confidential=True)
    with pytest.raises(ValidationError, match="openai:test is not approved"):
        office.start(bill)
    ModelProfile.objects.filter(pk=profile.pk).update(approved=True)
    with pytest.raises(ValidationError, match="openai:other is not approved"):
        office.start(bill, model="openai:other")
    with pytest.raises(ValidationError, match="on the web"):
        office.start(bill, procedure="debate", settings={"web": True})

    run = office.start(bill)
    ModelProfile.objects.update(approved=False)
    assert "not approved" in office.work(run).job.reason
    assert not standin.calls
    ModelProfile.objects.update(approved=True)
    resume_job(office.analyst, run.job)
    assert office.work(run).job.status == "finished"


def test_a_bill_made_confidential_later_is_not_sent_again_by_its_earlier_runs(office, profile):
    run = office.start()
    secret = {"private": False, "members": [], "confidential": True}
    with pytest.raises(ValidationError, match="under way"):
        set_access(office.analyst, run.print.bill, **secret)
    office.work(run)
    set_access(office.analyst, run.print.bill, **secret)
    run = Run.objects.get()
    first = run.whole_result()["rounds"][0]
    point = next(e.key for e in run.job.events.filter(kind="setting")).rpartition("/")[0]
    assert point.endswith(f"round{first['number']}")
    for again in (
        lambda: copy_run(office.analyst, run),
        lambda: fork_run(office.analyst, run, point, {"lambda": 2}),
        lambda: ask_afterwards(office.analyst, run.job.calls.exclude(speaker="").first(), "Why?"),
    ):
        with pytest.raises(ValidationError, match="not approved"):
            again()


def test_a_spent_budget_pauses_runs_and_deleting_gives_nothing_back(office, standin, profile, monkeypatch):
    monkeypatch.setattr("apps.journal.writer.HEARTBEAT", 0.01)
    standin.latency = 0.03
    Workspace.objects.update(budget=0.1)
    with pytest.raises(ValidationError, match="no price is known"):
        office.start(model="openai:unheard-of")
    run = office.run(settings={"concurrency": 1})
    assert (run.job.status, "budget of $0.10" in run.job.reason) == ("paused", True)
    with pytest.raises(ValidationError, match="budget"):
        resume_job(office.analyst, run.job)
    Workspace.objects.update(budget=100)
    resume_job(office.analyst, run.job)
    run = office.work(run)
    assert run.job.status == "finished"
    delete_bill(office.analyst, run.print.bill)
    assert budgets.spent_by(office.workspace) == pytest.approx(run.job.spent)
    monkeypatch.setattr(budgets, "this_month", lambda: "2099-01")
    assert budgets.spent_by(office.workspace) == 0


def test_a_retried_request_or_a_double_click_starts_one_run(office, profile, client):
    order, key = {"bill": office.bill().pk, "procedure": "quick", "model": "test"}, {"Idempotency-Key": "a"}

    def send(api):
        try:
            return api.post("/api/v1/runs/", order, headers=key).json()["id"]
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as threads:
        assert len(set(threads.map(send, [office.api() for _ in range(3)]))) == Run.objects.count() == 1
    other = office.api().post("/api/v1/runs/", order | {"seed": 2}, headers=key)
    assert "a different request" in other.json()["detail"]

    client.force_login(office.analyst)
    path = reverse("review", args=[order["bill"]])
    page = client.post(path, order)
    first, again, anew = (press(client, page, "Start", csrfmiddlewaretoken=each).url for each in "aab")
    assert first == again != anew
