"""A workspace's budget holds to the cent, over all its runs and workers."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ValidationError
from django.db import connection

from apps.accounts import budgets
from apps.accounts.models import Workspace
from apps.deletion.actions import delete_bill
from apps.journal.actions import cancel_job, resume_job
from apps.journal.worker import JobHost
from apps.llm.models import ModelProfile
from tests.journal.test_durability import at_call


@pytest.fixture(autouse=True)
def profile(office, standin):
    prices = {"input_price": 100, "output_price": 100, "max_output": 0}
    return ModelProfile.objects.create(name="Test", slug="test", provider="openai", model="test", **prices)


@pytest.mark.slow
def test_runs_on_several_workers_never_spend_past_the_budget_and_use_most_of_it(office, standin):
    standin.latency = 0.02
    Workspace.objects.update(budget=5)
    bill = office.bill()
    runs = [office.start(bill, procedure="consensus", seed=seed) for seed in range(3)]

    def work(run):
        try:
            return office.work(run).job
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as workers:
        jobs = list(workers.map(work, runs))
    assert {job.status for job in jobs} == {"paused"}
    assert all("budget of $5.00" in job.reason for job in jobs)
    assert 4 < budgets.spent_by(office.workspace) <= 5
    assert budgets.spent_by(office.workspace) == pytest.approx(sum(job.spent for job in jobs))
    assert standin.peak > 1


@pytest.mark.slow
def test_a_raised_budget_lets_a_run_finish_and_deleting_gives_nothing_back(office, monkeypatch):
    Workspace.objects.update(budget=1)
    with pytest.raises(ValidationError, match="no price is known"):
        office.start(model="openai:unheard-of")
    run = office.run()
    assert run.job.status == "paused"
    Workspace.objects.update(budget=run.job.spent / 2)
    with pytest.raises(ValidationError, match="budget"):
        resume_job(office.analyst, run.job)
    Workspace.objects.update(budget=100)
    resume_job(office.analyst, run.job)
    run = office.work(run)
    assert (run.job.status, run.job.set_aside) == ("finished", pytest.approx(0))
    delete_bill(office.analyst, run.print.bill)
    assert budgets.spent_by(office.workspace) == pytest.approx(run.job.spent)
    monkeypatch.setattr(budgets, "this_month", lambda: "2099-01")
    assert budgets.spent_by(office.workspace) == 0


@pytest.mark.parametrize("how", ["cancel", "delete"])
def test_a_call_that_is_abandoned_still_counts(office, standin, how):
    Workspace.objects.update(budget=100)
    run = office.start(settings={"concurrency": 1})
    if how == "cancel":
        at_call(standin, 1, lambda: cancel_job(office.analyst, run.job))
    else:
        at_call(standin, 1, lambda: delete_bill(office.analyst, run.print.bill))
    asyncio.run(JobHost().work(run.pk))
    assert budgets.spent_by(office.workspace) > 0.1
