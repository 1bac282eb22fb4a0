import asyncio
import math
import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.accounts.models import Role
from apps.journal.worker import JobHost
from apps.llm.limiter.allowance import Allowance, Grant, WorkerReport
from apps.llm.limiter.gate import Gate
from apps.llm.models import Account, ModelProfile
from rig.servers import eventually
from tests import panel
from tests.standin.replies import Fault

NOW = 1_000_000.0
BUSY = {"agents": 8, "provisions": 1, "max_rounds": 1, "concurrency": 30}


def test_there_is_no_limit_until_the_provider_pushes_back_and_one_episode_cuts_once():
    account = Allowance()
    assert account.settle("a", WorkerReport(wanted=[60], peak=60), NOW).calls == math.inf
    account.settle("b", WorkerReport(wanted=[40], peak=40), NOW)
    refused = {"throttled": True, "refused_at": NOW, "hold_until": NOW + 9}
    assert account.settle("a", WorkerReport(wanted=[60], peak=60, **refused), NOW + 1).of == 80
    assert account.settle("b", WorkerReport(wanted=[40], peak=40), NOW + 1).hold_until == NOW + 9
    assert account.settle("b", WorkerReport(wanted=[40], peak=40, **refused), NOW + 2).of == 80


def test_a_limit_grows_only_while_it_binds_and_is_forgotten_when_old():
    account = Allowance(calls=100, settled=NOW)
    assert account.settle("a", WorkerReport(wanted=[50], answers=100), NOW).of == 100
    assert account.settle("a", WorkerReport(wanted=[500], answers=100, throttled=True), NOW).of == 100
    assert account.settle("a", WorkerReport(wanted=[500], answers=100), NOW).of == 105
    assert account.settle("a", WorkerReport(wanted=[500]), NOW + 601).of == math.inf


def test_a_small_need_is_met_in_full_beside_a_huge_one_and_a_dead_worker_loses_its_part():
    account = Allowance()
    for _ in range(2):
        huge = account.settle("huge", WorkerReport(wanted=[1000], ceiling=20), NOW)
        small = account.settle("small", WorkerReport(wanted=[3]), NOW)
    assert (huge.calls, small.calls) == (17, 3)
    assert account.settle("small", WorkerReport(wanted=[30], ceiling=20), NOW + 6).calls == 20


@given(st.lists(st.tuples(st.sampled_from("abc"), st.lists(st.integers(0, 99), min_size=1, max_size=3))))
def test_workers_are_never_granted_more_than_the_limit_between_them(reports):
    account, granted = Allowance(), {}
    for worker, wanted in reports:
        granted[worker] = account.settle(worker, WorkerReport(wanted=wanted, ceiling=20), NOW).calls
        # Each may always send one.
        assert sum(calls - 1 for calls in granted.values()) < 20


def test_turns_alternate_between_people_however_many_jobs_and_calls_each_has():
    async def settle(report):
        return Grant(2, 2, 0)

    async def main():
        gate, order = Gate(settle), []
        lanes = [gate.join(person, None) for person in (1, 1, 1, 2)]

        async def call(lane):
            async with gate.turn(lane):
                order.append(lane.person)
                await asyncio.sleep(0)

        await asyncio.gather(*(call(lane) for lane in lanes for _ in range(50 if lane.person == 1 else 5)))
        for lane in lanes:
            gate.leave(lane)
        await gate.idle()
        return order

    assert asyncio.run(main())[:10] == [1, 2] * 5


@pytest.mark.slow
def test_two_workers_keep_within_the_accounts_limit_together(office, standin):
    ModelProfile.objects.update(account_limit=6)
    standin.latency, bill = 0.05, office.bill()
    runs = [office.start(bill, settings=BUSY)]
    office.analyst = office.member(Role.OWNER)
    runs.append(office.start(bill, settings=BUSY))

    async def work():
        await asyncio.gather(*(JobHost().work(run.pk) for run in runs))

    asyncio.run(work())
    assert 2 < standin.peak <= 7
    assert all(type(run).objects.get(pk=run.pk).job.status == "finished" for run in runs)
    assert Account.objects.get().allowance["claims"] == {}


@pytest.mark.slow
def test_a_run_slows_to_what_the_provider_takes_and_says_that_it_is_waiting(office, standin):
    room, refused = threading.Semaphore(6), []

    def script(seen):
        if not room.acquire(blocking=False):
            refused.append(seen)
            return Fault("throttled", 0.6)
        time.sleep(0.05)
        room.release()
        return panel.amending(seen)

    standin.script = script
    job = office.run(settings=BUSY).job
    assert (job.status, job.failed) == ("finished", 0)
    assert Account.objects.get().allowance["calls"] < 30
    notes = job.events.filter(kind="progress").values_list("data__note", flat=True)
    assert any("waiting" in note.lower() and "openai:test" in note for note in notes)
    assert refused


@pytest.mark.slow
def test_a_run_that_is_waiting_for_the_account_can_be_paused(office, standin):
    standin.script = lambda seen: Fault("throttled", 50)
    run = office.start(settings=BUSY)

    def pause():
        eventually(lambda: any(str(e.data.get("note")).startswith("Waiting") for e in run.job.events.all()))
        office.api().post(f"/api/v1/runs/{run.pk}/pause/")

    threading.Thread(target=pause).start()
    assert office.work(run).job.reason == "Paused on request."
    assert len(standin.calls) <= 3
