"""Whole runs on large panels: `.venv/bin/python -m benchmarks.runs [throughput] [thousand] [fairness]`."""

import asyncio
import sys
import time
from statistics import median

import psutil
from django.core.files.base import ContentFile
from django.db.models import Max, Min
from django.test import Client
from django.utils import timezone

from apps.accounts.actions import add_member, command_line_actor
from apps.accounts.models import Role, User
from apps.bills.actions import upload_bill
from apps.bills.tasks import read_print
from apps.journal.actions import resume_job
from apps.journal.models import ACTIVE, Job
from apps.journal.worker import JobHost
from apps.llm.models import ModelProfile
from apps.runs.actions import cap_run, start_run
from apps.runs.models import Run
from apps.runs.plan import RunPlan, RunRequest, choose, plan_run
from benchmarks.loopback import loopback
from portal.prepare import prepare

DUTY = (
    "The board shall publish the fee for licence {0}, with its reasons, at least {1} days before it applies."
)
BILL = "".join(
    f"SEC. {n}. LICENCE {n}.\n" + "".join(f"({part}) {DUTY.format(n, part * 10)}\n" for part in range(1, 13))
    for n in range(1, 21)
)


def planned(**settings: int) -> RunPlan:
    return plan_on("bill.txt", BILL.encode(), RunRequest(model="claude-haiku", settings=settings, seed=1))


def plan_on(name: str, content: bytes, order: RunRequest) -> RunPlan:
    actor, workspace = command_line_actor("benchmark")
    bill, _ = upload_bill(actor, workspace, ContentFile(content, name), queue=False)
    read_print(str(bill.latest_print().pk))
    return plan_run(bill, choose(workspace, order))


def started(plan: RunPlan, actor: User | None = None) -> Run:
    return start_run(actor or command_line_actor("benchmark")[0], plan, queue=False)


def worked_apart(run: Run) -> tuple[float, float]:
    """The seconds and peak megabytes of a new process that takes the run as far as it goes."""
    began = time.perf_counter()
    code = "import asyncio, django; django.setup(); from apps.journal.worker import JobHost"
    worker = psutil.Popen([sys.executable, "-c", f"{code}; asyncio.run(JobHost().work('{run.pk}'))"])
    peak = 0
    while worker.poll() is None:
        time.sleep(0.05)
        peak = max(peak, worker.memory_info().rss)
    run.job.refresh_from_db()
    return time.perf_counter() - began, peak / 2**20


def throughput() -> bool:
    with loopback(0.5) as server:
        run = started(planned(agents=200, provisions=4, max_rounds=1, concurrency=100))
        seconds, _ = worked_apart(run)
        calls, calling, _ = server.tally()
    limit, each = calls * 0.5 / 100, calls / 200 / 4
    print(f"200 agents, 4 provisions: {each:.1f} calls per agent and provision, {run.job.status}")
    print(
        f"  {seconds:.1f} s with the process's start: {seconds / limit:.2f} times the limit of {limit:.1f} s"
    )
    print(f"  {calling:.1f} s from first request to last reply: {calling / limit:.2f} times")
    return run.job.status == "finished" and each <= 30 and seconds <= 1.25 * limit + 5


def thousand() -> bool:
    with loopback(0.01) as server:
        plan = planned(agents=1000, provisions=5, max_rounds=2, concurrency=200, max_calls=20_000)
        run = started(plan)
        actor, peaks = run.job.started_by, [worked_apart(run)[1]]
        live = page_milliseconds(run)
        cap_run(actor, run, {"max_calls": 20_001})
        resume_job(actor, run.job, queue=False)
        began, (_, peak) = timezone.now(), worked_apart(run)
        resuming = (run.job.calls.latest("pk").at - began).total_seconds()
        assert server.tally().calls == run.job.sent == 20_001
        cap_run(actor, run, {"max_calls": None})
        resume_job(actor, run.job, queue=False)
        peak = max(*peaks, peak, worked_apart(run)[1])
    expected = plan.estimate.most_calls - plan.estimate.rare_calls
    finished, error = page_milliseconds(run), expected / run.job.sent - 1
    print(f"1,000 agents, 5 provisions, 2 rounds: {run.job.sent:,} calls, {run.job.status}")
    print(f"  The estimate of calls was out by {error:+.1%}, and the worker's peak was {peak:.0f} MB")
    print(f"  With 20,000 calls stored, a new process sent its first after {resuming:.1f} s")
    for name, (first, usual) in {"mid-run": live, "finished": finished}.items():
        print(f"  The run's page, {name}: {usual:.0f} ms, and {first:.0f} ms the first time")
    fast = resuming < 10 and max(live[1], finished[1]) < 300
    return run.job.status == "finished" and fast and peak < 500 and abs(error) <= 0.25


def page_milliseconds(run: Run) -> tuple[float, float]:
    client, times = Client(SERVER_NAME="localhost"), []
    client.force_login(run.job.started_by)
    client.get("/w/benchmark/")
    for _ in range(6):
        began = time.perf_counter()
        assert client.get(run.get_absolute_url()).status_code == 200
        times.append(1000 * (time.perf_counter() - began))
    return times[0], median(times[1:])


def fairness() -> bool:
    """Both runs share one worker and an account that takes 40 calls at once."""

    async def work(first: Run, small: Run) -> None:
        host = JobHost()
        working = asyncio.create_task(host.work(first.pk, adopt_from=first.job.queue))
        while not await Job.objects.filter(pk=small.pk).exclude(status__in=ACTIVE).aexists():  # noqa: ASYNC110
            await asyncio.sleep(0.5)
        host.interrupt()
        await working

    def seconds_of(small: Run, beside: Run | None = None) -> float:
        """The worker adopts it when its first lease ends, by which time the other run is busy."""
        asyncio.run(work(beside or small, small))
        calls = small.job.calls.aggregate(first=Min("at"), last=Max("at"))
        return float((calls["last"] - calls["first"]).total_seconds())

    ModelProfile.objects.update(account_limit=40)
    with loopback(0.2):
        small, colleague = planned(provisions=1, max_rounds=3), add_member("other", "benchmark", Role.ANALYST)
        alone = seconds_of(started(small, colleague))
        huge = started(planned(agents=1000, readers=1, summary=False, concurrency=1000))
        shared = seconds_of(started(small, colleague), huge)
    ModelProfile.objects.update(account_limit=None)
    print(f"A small run beside one of 1,000 agents takes {shared / alone:.2f} times as long as alone")
    return shared / alone < 2


if __name__ == "__main__":
    known = {each.__name__: each for each in (throughput, thousand, fairness)}
    if set(sys.argv[1:]) - set(known):
        sys.exit(f"Choose from: {', '.join(known)}.")
    prepare()
    sys.exit(0 if all([known[name]() for name in sys.argv[1:] or known]) else "A target was missed.")  # noqa: C419
