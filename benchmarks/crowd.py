"""A crowd on `plenum serve`, with SQLite and 10,000 runs stored: `.venv/bin/python -m benchmarks.crowd`."""

import asyncio
import json
import sys
import time
import timeit
import uuid
from collections import defaultdict
from copy import copy
from datetime import datetime
from random import Random
from statistics import median, quantiles

import aiohttp
from django.conf import settings
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.accounts.actions import add_member
from apps.accounts.models import Role
from apps.desk.actions import bring_to_desk
from apps.journal.actions import cancel_job
from apps.journal.models import Job
from apps.journal.worker import JobHost
from apps.runs.actions import start_run
from apps.runs.models import Run
from benchmarks import HOME
from benchmarks.loopback import loopback
from benchmarks.runs import planned, started
from portal.prepare import prepare
from rig.processes import Site

SOCKETS, PEOPLE, STORED = 200, 20, 10_000
WATCHERS = 5  # of the people; they redraw the busy run's page as its script does
SECONDS, TARGET = 60, 300  # the latter in milliseconds
PACES = {"reading": (5, 15), "hurrying": (1, 3)}  # seconds between one person's pages


def signed_in(name: str) -> Client:
    (client := Client(SERVER_NAME="localhost")).force_login(add_member(name, "benchmark", Role.ANALYST))
    return client


@transaction.atomic
def multiply(run: Run, times: int) -> None:
    """All on one bill, which is the worst case. They are copies of its rows alone, with no calls."""
    for _ in range(times):
        job, twin = copy(run.job), copy(run)
        job.pk = uuid.uuid4()
        job.save(force_insert=True)
        twin.job = job
        twin.save(force_insert=True)


def queries(client: Client, path: str) -> int:
    client.get(path)
    with CaptureQueriesContext(connection) as made:
        assert client.get(path).status_code == 200, path
    return len(made)


class Crowd:
    """Simulated people who load pages and watch a run, and the times that they waited."""

    def __init__(self, url: str, busy: Run, pages: dict[str, str], pace: tuple[int, int]) -> None:
        self._url, self._busy, self._pages, self._pace = url, busy, pages, pace
        self.times = defaultdict[str, list[float]](list)
        self.delays: list[float] = []
        self.heard: list[list[int]] = []
        self._from = float("inf")

    async def gather(self, cookies: list[str]) -> None:
        sessions = [aiohttp.ClientSession(self._url, headers={"Cookie": each}) for each in cookies]
        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._listen(sessions[n % PEOPLE])) for n in range(SOCKETS)]
                while len(self.heard) < SOCKETS:  # noqa: ASYNC110
                    await asyncio.sleep(1)
                for path in self._pages.values():  # templates are compiled on first use
                    await (await sessions[0].get(path)).read()
                await asyncio.sleep(3)  # for what the sockets missed before they opened
                self._from = time.time()
                tasks += [group.create_task(self._browse(each, n)) for n, each in enumerate(sessions)]
                await asyncio.sleep(SECONDS)
                for task in tasks:
                    task.cancel()
        finally:
            for session in sessions:
                await session.close()

    async def _listen(self, session: aiohttp.ClientSession) -> None:
        async with session.ws_connect(f"/ws/runs/{self._busy.pk}/") as socket:
            self.heard.append(heard := list[int]())
            while True:
                event = json.loads(await socket.receive_str())
                heard.append(event["seq"])
                if (made := datetime.fromisoformat(event["at"]).timestamp()) > self._from:
                    self.delays.append(1000 * (time.time() - made))

    async def _browse(self, session: aiohttp.ClientSession, number: int) -> None:
        dice, watching = Random(number), number < WATCHERS
        await asyncio.sleep(dice.uniform(0, self._pace[1]))
        while True:
            name, began = "busy run" if watching else dice.choice(list(self._pages)), time.perf_counter()
            async with session.get(
                self._pages[name], headers={"HX-Request": "true"} if watching else {}
            ) as page:
                assert (page.status, page.history) == (200, ()), name
                await page.read()
            self.times[name].append(1000 * (took := time.perf_counter() - began))
            await asyncio.sleep(max(0.7, 2 * took) if watching else dice.uniform(*self._pace))


def stocked() -> tuple[dict[str, str], bool]:
    """The pages to browse, and whether every list makes as many queries with 10,000 runs as with 100."""
    with loopback(0):
        asyncio.run(JobHost().work((run := started(planned(max_rounds=2, provisions=3))).pk))
    run, client = Run.objects.get(pk=run.pk), signed_in("first")
    bring_to_desk(run.job.started_by, run)
    bill = run.print.bill
    lists = {
        "workspace": bill.workspace.get_absolute_url(),
        "bill": bill.get_absolute_url(),
        "desk": reverse("desk", args=[bill.pk]),
        "experiments": reverse("experiments", args=["benchmark"]),
        "API's runs": "/api/v1/runs/",
        "API's bills": "/api/v1/bills/",
    }
    multiply(run, 100)
    few = {name: queries(client, path) for name, path in lists.items()}
    multiply(run, STORED - 101)
    many = {name: queries(client, path) for name, path in lists.items()}
    print(f"Queries with 100 runs: {few}\n  and with {Run.objects.count():,}: {many}")
    others = {
        "finished run": run.get_absolute_url(),
        "calls": reverse("calls", args=[run.pk]),
        "section": reverse("section", args=[run.print_id, run.print.sections.all()[3].key]),
        "amendment": bill.items.all()[0].get_absolute_url(),
    }
    return lists | others, few == many


def crowded(site: Site, pages: dict[str, str], cookies: list[str], pace: tuple[int, int]) -> bool:
    actor = add_member("first", "benchmark", Role.ANALYST)
    busy = start_run(actor, planned(agents=12, provisions=10, max_rounds=10, readers=1, concurrency=32))
    crowd, web = Crowd(site.url, busy, pages | {"busy run": busy.get_absolute_url()}, pace), site.web_server()
    began, used = time.monotonic(), sum(web.cpu_times()[:2])
    asyncio.run(crowd.gather(cookies))
    job, seconds = Job.objects.get(pk=busy.pk), time.monotonic() - began
    load = (sum(web.cpu_times()[:2]) - used) / seconds
    cancel_job(actor, job)
    ordered = all(each == list(range(1, len(each) + 1)) for each in crowd.heard)
    ordered &= min(map(len, crowd.heard)) > 0.9 * job.last_seq
    times = [each for own in crowd.times.values() for each in own]
    clicked = [each for name, own in crowd.times.items() if name != "busy run" for each in own]
    p99, p95 = quantiles(crowd.delays, n=100)[98], quantiles(times, n=100)[94]
    print(f"  The run made {job.sent / seconds:.0f} calls a second. The web server used {load:.0%} of a core")
    print(f"  {SOCKETS} sockets got {len(crowd.delays):,} events in {SECONDS} s, all in order: {ordered}")
    print(f"  From a worker's making one to its arrival: median {median(crowd.delays):.0f} ms, p99 {p99:.0f}")
    print(f"  {PEOPLE} people opened {len(times):,} pages: median {median(times):.0f} ms, p95 {p95:.0f}")
    print(
        f"  Without the watchers': median {median(clicked):.0f} ms, p95 {quantiles(clicked, n=100)[94]:.0f}"
    )
    print("  Medians:", ", ".join(f"{name} {median(own):.0f}" for name, own in crowd.times.items()))
    return ordered and max(p99, p95) < TARGET


def measure() -> bool:
    pages, met = stocked()
    name = settings.SESSION_COOKIE_NAME
    cookies = [f"{name}={signed_in(f'person{n}').cookies[name].value}" for n in range(PEOPLE)]
    with loopback(0.5), Site(HOME) as site:
        time.sleep(5)  # the SDK is loaded after the web server answers
        for name, pace in PACES.items():
            gauge = min(timeit.repeat("sum(n * n for n in range(10**6))", number=1))
            print(f"People {name}. A million squares take this machine {1000 * gauge:.0f} ms", flush=True)
            met &= crowded(site, pages, cookies, pace)
    return met


if __name__ == "__main__":
    prepare()
    sys.exit(0 if measure() else "A target was missed.")
