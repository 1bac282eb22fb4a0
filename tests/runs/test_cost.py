import json
import threading
from collections import Counter

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from apps.journal.actions import resume_job
from apps.llm.catalogue import choose_model
from apps.llm.interface import Price
from apps.llm.models import ModelProfile
from apps.render.figures import dollars
from apps.runs.actions import cap_run
from apps.runs.plan import RunRequest, choose, plan_run
from tests import panel
from tests.standin import anthropic
from tests.standin.replies import Http

HAIKU = {"model": "claude-haiku"}


@pytest.fixture
def priced(office, standin):
    ModelProfile.objects.filter(slug="claude-haiku").update(input_price=2, output_price=10, max_output=0)


def test_a_profiles_price_comes_before_the_list_price_and_holds_for_its_own_model_only(office, standin):
    listed = choose_model(office.workspace, "claude-haiku").price
    assert 0 < listed.cache_read < listed.input < listed.cache_write < listed.output
    ModelProfile.objects.filter(slug="claude-haiku").update(input_price=2, cached_price=1, output_price=10)
    assert choose_model(office.workspace, "claude-haiku").price == (2, 1, 2.5, 10)
    assert choose(office.workspace, RunRequest(**HAIKU, model_id="unheard-of")).specs["cheap"].price is None


def test_cached_input_is_charged_at_its_own_rates():
    assert Price(2, 0.2, 2.5, 10).of(1_000_000, 100_000, 600_000, 200_000) == pytest.approx(2.02)


@pytest.mark.parametrize(
    ("amount", "shown"), [(0, "$0.00"), (0.00042, "$0.00042"), (0.056, "$0.056"), (1234.5, "$1,234.50")]
)
def test_a_small_sum_does_not_read_as_free(amount, shown):
    assert dollars(amount) == shown


@pytest.mark.slow
def test_the_meter_adds_up_every_call_and_lands_within_the_forecast(office, standin, priced, client):
    bill, order = office.bill(), {"procedure": "consensus", "settings": {"max_rounds": 2}, **HAIKU}
    least, most = plan_run(bill, choose(office.workspace, RunRequest(pool="general", **order))).forecast.cost
    run = office.run(bill, **order)
    read = sum(len(seen.text) // 4 for seen in standin.calls)
    usage = office.api().get(f"/api/v1/runs/{run.pk}/").json()["usage"]
    assert (usage["calls"], usage["input_tokens"]) == (len(standin.calls), read)
    assert usage["cost"] == pytest.approx((2 * read + 10 * usage["output_tokens"]) / 1e6)
    assert most / 8 < usage["cost"] < most
    assert least < usage["cost"]
    client.force_login(office.analyst)
    assert f"{dollars(run.job.spent)} spent" in client.get(run.get_absolute_url()).text


@pytest.mark.slow
def test_a_run_pauses_short_of_its_cap_and_goes_on_when_that_is_raised(office, standin, priced, client):
    standin.latency = 0.02
    run = office.run(**HAIKU, settings={"max_cost": 0.03, "agents": 6, "concurrency": 50})
    assert (run.job.status, run.job.sent) == ("paused", len(standin.calls))
    assert "its cap of $0.030" in run.job.reason
    assert 0.01 < run.job.spent <= 0.03

    resume_job(office.analyst, run.job)
    assert office.work(run).job.spent <= 0.03
    client.force_login(office.analyst)
    client.post(reverse("job-cap", args=[run.pk]), {"max_cost": "5"})
    resume_job(office.analyst, run.job)
    assert office.work(run).job.status == "finished"
    assert max(Counter(seen.text for seen in standin.calls).values()) == 1


def test_a_model_with_no_price_can_be_capped_by_calls_only(office, standin):
    bill = office.bill()
    with pytest.raises(ValidationError, match="No price is known for openai:test"):
        office.start(bill, settings={"max_cost": 1})
    run = office.run(bill, settings={"max_calls": 7})
    assert (run.job.status, len(standin.calls)) == ("paused", 7)
    assert office.api().get(f"/api/v1/runs/{run.pk}/").json()["usage"]["cost"] is None
    for bad in ({"max_cost": 1}, {"max_calls": -1}, {"agents": 3}, {}):
        with pytest.raises(ValidationError):
            cap_run(office.analyst, run, bad)
    lifted = office.api().post(
        f"/api/v1/runs/{run.pk}/cap/", {"settings": {"max_calls": None}}, format="json"
    )
    assert lifted.json()["caps"] == {"max_cost": None, "max_calls": None}


@pytest.mark.slow
def test_one_call_fills_the_cache_before_the_others_that_share_its_opening(office, standin):
    answered, early, lock = set(), Counter(), threading.Lock()

    def script(seen):
        if panel.kind(seen) == "clerical":
            return panel.amending(seen)
        shared, _ = seen.body["messages"][0]["content"]
        assert shared["cache_control"] == {"type": "ephemeral"}
        opening = shared["text"], str(seen.schema)
        with lock:
            early[opening] += opening not in answered
        threading.Event().wait(0.05)
        answered.add(opening)
        return panel.amending(seen)

    standin.script = script
    text = "SEC. 1. FEES.\n" + "".join(
        f"({n}) The board shall set fee {n} each year.\n" for n in range(1, 90)
    )
    office.run(office.bill(text.encode()), **HAIKU, settings={"readers": 5, "agents": 5, "max_rounds": 1})
    assert list(early.values()) == [1, 1, 1, 1]
    assert standin.peak > 1


def test_a_server_that_counts_no_tokens_still_reaches_the_cap(office, standin, priced):
    standin.script = lambda seen: Http(
        200, anthropic.answer("m", json.dumps(panel.amending(seen)), "done", 0, 0)
    )
    job = office.run(**HAIKU, settings={"max_cost": 0.03}).job
    assert (job.status, job.estimated) == ("paused", len(standin.calls))
