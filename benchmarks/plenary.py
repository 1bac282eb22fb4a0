"""Experiments on the Dutch House: `.venv/bin/python -m benchmarks.plenary [speed] [kill]`."""

import asyncio
import contextlib
import sys
import time
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any, cast

import anthropic
from django.core.files.base import ContentFile

from apps.accounts.actions import command_line_actor
from apps.bills.actions import upload_bill
from apps.bills.tasks import read_print
from apps.experiments.ab.actions import start_experiment
from apps.experiments.ab.analysis import Analysis
from apps.experiments.ab.plan import plan_experiment
from apps.experiments.ab.progress import Progress
from apps.experiments.models import Arm, Experiment
from apps.journal.interface import Journal
from apps.journal.models import Call, CallOutcome, Job
from apps.llm.interface import Reply
from apps.llm.models import ModelProfile
from apps.llm.replies import parse
from apps.procedures.plenary.replies import BID
from apps.runs.plan import RunRequest
from apps.runs.work import load
from benchmarks import HOME
from benchmarks.loopback import loopback
from portal.prepare import prepare
from rig.processes import Site

LATENCY, AT_ONCE, CORES, TARGET = 0.2, 100, 2, 1.3
LONGEST = 3_600  # seconds, after which it gives up
SAMPLED = 2_000
DUTY = "The board shall publish the fee for licence {0}, with its reasons, at least {1} days in advance."


@contextlib.contextmanager
def site() -> Iterator[Site]:
    with Site(HOME, f"serve --workers {CORES}") as served:
        time.sleep(5)  # the SDK is loaded after the web server answers
        yield served


def started(bills: int, arms: list[Arm], repeats: int) -> Experiment:
    actor, workspace = command_line_actor("benchmark")
    chosen = []
    for number in range(bills):
        text = "".join(
            f"SEC. {n}. FEES.\n(a) {DUTY.format(number, n)}\n(b) {DUTY.format(n, 90)}\n" for n in range(1, 11)
        )
        bill, _ = upload_bill(
            actor, workspace, ContentFile(text.encode(), f"Bill {number + 1}.txt"), queue=False
        )
        read_print(str(bill.latest_print().pk))
        chosen.append(bill)
    order = RunRequest(
        "plenary",
        model="claude-haiku",
        settings={"chamber": "tweede-kamer-2025", "concurrency": AT_ONCE},
        seed=1,
    )
    return start_experiment(actor, plan_experiment(chosen, order, arms, repeats))


def until(experiment: Experiment, finished: int) -> None:
    began, jobs = time.monotonic(), Job.objects.filter(run__observation__experiment=experiment)
    while jobs.filter(status="finished").count() < finished:
        assert time.monotonic() - began < LONGEST, Counter(jobs.values_list("status", "reason"))
        time.sleep(1)


class Lockstep:
    """Replays a run, answering all its waiting calls at once, to count its longest chain of them."""

    two_step_tiers = frozenset[str]()

    def __init__(self, job: Job) -> None:
        self.concurrency = job.concurrency
        self._seed, self._work = job.seed, load(job)
        self._replies = dict(job.calls.filter(outcome=CallOutcome.ANSWERED).values_list("key", "reply"))
        self._keys = set(job.calls.values_list("key", flat=True))
        self._waiting: list[asyncio.Event] = []

    async def ask(self, key: str, prompt: object, reply: Any, **_: object) -> Any:
        self._waiting.append(turn := asyncio.Event())
        await turn.wait()
        if f"{key}/repair" in self._keys:
            return await self.ask(f"{key}/repair", prompt, reply)
        return parse(Reply(self._replies[key]), reply).answer if key in self._replies else None

    async def adjusted(self, *_: object) -> None:
        pass

    def notices(self) -> list[str]:
        return []

    def emit(self, *_: object) -> None:
        pass

    def random(self, key: str) -> Random:
        return Random(f"{self._seed}/{key}")

    async def chain(self) -> int:
        run, steps = asyncio.ensure_future(self._work(cast(Journal, self))), 0
        while True:
            for _ in range(50):  # until every task waits for an answer
                await asyncio.sleep(0)
            if run.done():
                run.result()
                return steps
            steps += 1
            while self._waiting:
                self._waiting.pop().set()


async def bare_cpu(prompts: list[tuple[str, str, str]]) -> float:
    """Seconds for each call, on the SDK's cheaper transport."""
    schema, slots = anthropic.transform_schema(BID), asyncio.Semaphore(AT_ONCE)
    async with anthropic.AsyncAnthropic(
        max_retries=0, http_client=anthropic.DefaultAioHttpClient()
    ) as client:

        async def send(system: str, shared: str, task: str) -> None:
            async with slots:
                await client.messages.create(
                    model="claude-haiku-5-5",
                    max_tokens=300,
                    system=system,
                    messages=[{"role": "user", "content": [{"type": "text", "text": f"{shared}\n{task}"}]}],
                    output_config={"format": {"type": "json_schema", "schema": schema}},
                )

        await send(*prompts[0])
        began = time.process_time()
        await asyncio.gather(*(send(*each) for each in prompts))
        return (time.process_time() - began) / len(prompts)


def speed() -> bool:
    with loopback(LATENCY) as server:
        with site():
            experiment = started(3, [Arm.objects.get(slug="no-cameras")], 4)
            until(experiment, 24)
        tally, jobs = server.tally(), Progress(experiment).jobs
        each = asyncio.run(
            bare_cpu(list(Call.objects.order_by("?").values_list("system", "shared", "task")[:SAMPLED]))
        )
    chain = max(asyncio.run(Lockstep(job).chain()) for job in jobs)
    limits = {
        f"the longest chain, of {chain} calls": chain * LATENCY,
        f"{AT_ONCE} at a time": tally.calls * LATENCY / AT_ONCE,
        f"the bare SDK's CPU on {CORES} cores": tally.calls * each / CORES,
    }
    whole = (max(job.ended for job in jobs if job.ended) - experiment.created).total_seconds()
    limit, shares = max(limits.values()), sorted(Counter(job.worker for job in jobs).values())
    print(
        f"24 debates: {tally.calls:,} calls, at most {tally.peak} at once, shared by the workers as {shares}"
    )
    print("  Limits:", "; ".join(f"{seconds:.1f} s for {name}" for name, seconds in limits.items()))
    print(f"  {tally.seconds:.1f} s from first request to last reply: {tally.seconds / limit:.2f} times")
    print(f"  {whole:.1f} s from its start to its last result: {whole / limit:.2f} times")
    return tally.seconds <= TARGET * limit and tally.peak <= AT_ONCE and not any(job.failed for job in jobs)


def kill() -> bool:
    with loopback(LATENCY) as server, site() as served:
        experiment, began = started(5, list(Arm.objects.all()), 8), time.monotonic()
        until(experiment, 40)
        max(served.family(), key=lambda each: each.cpu_times().user).kill()
        until(experiment, 240)
        seconds, calls = time.monotonic() - began, server.tally().calls
        while not (progress := Progress(Experiment.objects.get(pk=experiment.pk))).ready:
            assert time.monotonic() - began < LONGEST
            time.sleep(2)
    taken_over, analysis = sum(job.epoch > 1 for job in progress.jobs), Analysis(progress)
    print(f"{dict(progress.states)} in {seconds:.0f} s, and measured after {time.monotonic() - began:.0f} s")
    print(
        f"  A worker was killed with {taken_over} debates in hand, and {progress.reruns} had to start again"
    )
    print(f"  {calls:,} calls were sent, of which {calls - progress.sent} a second time")
    print(f"  {len(analysis.findings)} of {analysis.comparisons} comparisons show a difference")
    for row in analysis.findings:
        print(f"    {row.arm.name}, {row.measure.key}: {row.difference}")
    whole = progress.states == {"finished": 240} and not progress.reruns and not analysis.problems
    return whole and taken_over > 0 and calls - progress.sent <= AT_ONCE


if __name__ == "__main__":
    prepare()
    ModelProfile.objects.filter(slug="claude-haiku").update(account_limit=AT_ONCE)
    met = [each() for each in (speed, kill) if each.__name__ in (sys.argv[1:] or ["speed", "kill"])]
    sys.exit(0 if all(met) else "A target was missed.")
