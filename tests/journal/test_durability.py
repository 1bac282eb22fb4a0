import asyncio
import threading
from collections import Counter
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.utils import timezone

from apps.journal import leases
from apps.journal.actions import cancel_job, pause_job, resume_job
from apps.journal.models import Job
from apps.journal.worker import JobHost
from rig.servers import eventually
from tests import panel
from tests.standin.replies import Cut, Fault, Raw

ONE_AT_A_TIME = {"concurrency": 1}


def at_call(standin, number, act):
    """Does something, as another user would, while that call is in flight."""

    def script(seen):
        if len(standin.calls) == number:
            act()
            connection.close()
        return panel.amending(seen)

    standin.script = script


def repeats(standin):
    return sum(count - 1 for count in Counter(seen.text for seen in standin.calls).values())


@pytest.mark.parametrize("provider", ["anthropic", "gemini", "openai"])
def test_every_call_is_journaled_with_its_prompt_and_reply(office, standin, provider):
    job = office.run(model=f"{provider}:test").job
    assert job.status == "finished"
    assert {seen.api for seen in standin.calls} == {provider}
    assert job.calls.count() == job.answered == len(standin.calls)
    assert all(call.task and call.reply.startswith("{") for call in job.calls.all())
    assert list(job.events.order_by("seq").values_list("seq", flat=True)) == list(range(1, job.last_seq + 1))


@pytest.mark.slow
def test_a_paused_run_resumes_to_the_same_result_and_asks_nothing_twice(office, standin):
    bill = office.bill()
    straight = office.run(bill, settings=ONE_AT_A_TIME)
    standin.calls.clear()
    run = office.start(bill, settings=ONE_AT_A_TIME)
    at_call(standin, 9, lambda: pause_job(office.analyst, run.job))
    paused = office.work(run).job
    assert (paused.status, paused.calls.count()) == ("paused", len(standin.calls))
    assert paused.answered < straight.job.answered

    resume_job(office.analyst, run.job)
    run = office.work(run)
    assert run.outcome == straight.outcome
    assert repeats(standin) == 0
    assert (
        run.job.events.filter(kind="proposal").count() == straight.job.events.filter(kind="proposal").count()
    )


def test_a_cancelled_run_stops_asking_and_cannot_be_resumed(office, standin):
    run = office.start(settings=ONE_AT_A_TIME)
    at_call(standin, 3, lambda: cancel_job(office.analyst, run.job))
    assert (office.work(run).job.status, len(standin.calls)) == ("cancelled", 3)
    with pytest.raises(ValidationError, match="cancelled"):
        resume_job(office.analyst, run.job)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "cause"),
    [("bad_key", "key"), ("quota", "quota"), ("server_error", "no answer"), ("drop", "no answer")],
)
def test_a_provider_that_cannot_answer_pauses_the_run_until_it_can(office, standin, settings, fault, cause):
    settings.OUTAGE_SECONDS = 0
    standin.script = lambda seen: Fault(fault) if len(standin.calls) > 8 else panel.amending(seen)
    run = office.run()
    assert (run.job.status, run.job.failed) == ("paused", 0)
    assert cause in run.job.reason
    standin.script = panel.amending
    resume_job(office.analyst, run.job)
    job = office.work(run).job
    assert (job.status, job.failed) == ("finished", 0)


@pytest.mark.slow
def test_throttling_is_waited_out(office, standin):
    standin.script = lambda seen: Fault("throttled", 0) if len(standin.calls) <= 2 else panel.amending(seen)
    job = office.run(settings=ONE_AT_A_TIME).job
    assert (job.status, job.failed, job.calls.order_by("pk").first().attempts) == ("finished", 0, 3)


@pytest.mark.slow
@pytest.mark.parametrize("bad", [Raw("Sure! Here is my view."), Cut('{"reason": "I'), Raw("\x00")])
def test_a_malformed_reply_is_kept_and_asked_for_once_more(office, standin, bad):
    standin.script = lambda seen: bad if len(standin.calls) == 1 else panel.amending(seen)
    job = office.run(settings=ONE_AT_A_TIME).job
    first = job.calls.order_by("pk").first()
    assert (first.outcome, job.failed) == ("malformed", 0)
    assert "could not be used" in job.calls.get(key=f"{first.key}/repair").task


def test_text_never_follows_a_changed_address(office, standin, monkeypatch):
    run = office.start()
    monkeypatch.setenv("OPENAI_BASE_URL", f"{standin.url}/elsewhere/v1")
    assert "has changed" in office.work(run).job.reason
    assert standin.calls == []


def expire(run):
    Job.objects.filter(pk=run.pk).update(lease_until=timezone.now() - timedelta(seconds=5))


def test_a_job_has_one_holder_and_a_former_one_cannot_write(office, standin):
    run = office.start()
    first = leases.claim(run.pk)
    assert leases.claim(run.pk) is None
    expire(run)
    assert leases.claim(run.pk).epoch == first.epoch + 1
    assert leases.write([leases.PendingWrites(first, [], [], None)]) == [None]


def test_a_job_that_keeps_killing_its_worker_fails(office, standin):
    run = office.start()
    while leases.claim(run.pk):
        expire(run)
    assert "in a row" in Job.objects.get(status="failed").reason


@pytest.mark.slow
def test_one_worker_hosts_several_runs_at_once(office, standin):
    bill = office.bill()
    runs = [office.start(bill, seed=seed, settings=ONE_AT_A_TIME) for seed in range(3)]
    together = threading.Event()

    def script(seen):
        if not together.is_set():
            eventually(lambda: standin.peak == 3)
            together.set()
        return panel.amending(seen)

    standin.script = script
    asyncio.run(JobHost().work(runs[0].pk, adopt_from="runs"))
    assert Job.objects.filter(status="finished").count() == 3
