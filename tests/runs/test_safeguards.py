from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.urls import reverse

from apps.bills.actions import set_access
from apps.llm.models import ModelProfile
from apps.runs.actions import copy_run, fork_run
from apps.runs.models import Run
from apps.trace.follow_ups import ask_afterwards
from tests.pages import press


@pytest.fixture
def profile(office, standin):
    prices = {"input_price": 100, "output_price": 100}
    return ModelProfile.objects.create(name="Test", slug="test", provider="openai", model="test", **prices)


def test_a_bill_made_confidential_later_is_not_sent_again_by_its_earlier_runs(office, profile):
    run = office.start()
    secret = {"private": False, "members": [], "confidential": True}
    with pytest.raises(ValidationError, match="under way"):
        set_access(office.analyst, run.print.bill, **secret)
    office.work(run)
    set_access(office.analyst, run.print.bill, **secret)
    run = Run.objects.get()
    first = run.whole_result()["rounds"][0]
    point = next(e.key for e in run.job.events.filter(kind="setting", key__endswith="/lambda")).rpartition(
        "/"
    )[0]
    assert point.endswith(f"round{first['number']}")
    for again in (
        lambda: copy_run(office.analyst, run),
        lambda: fork_run(office.analyst, run, point, {"lambda": 2}),
        lambda: ask_afterwards(office.analyst, run.job.calls.exclude(speaker="").first(), "Why?"),
    ):
        with pytest.raises(ValidationError, match="not approved"):
            again()


@pytest.mark.slow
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
