"""What a server holds at rest: `.venv/bin/python -m benchmarks.idle LONG_BILL.pdf [OTHER_CHECKOUT]`.

It measures a new site, gives it a day's kinds of work, and measures it again. Then it does the same for
the other checkout, if one is named. Memory is proportional set size, so it needs Linux.
"""

import html
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import psutil
import requests

from benchmarks import FOLDER
from benchmarks.loopback import Loopback, loopback
from benchmarks.runs import BILL
from rig.processes import Site, plenum
from rig.servers import eventually

MOST_MEGABYTES, MOST_CPU, MOST_SECONDS = 350, 0.03, 2
SETTLING, WATCHING = 310, 30  # seconds
PROCEDURES = ("quick", "committee", "debate", "plenary")
SIGN_IN = """
from django.test import Client
from apps.accounts.models import User
(client := Client()).force_login(User.objects.get(username="robot"))
print(client.cookies.output(attrs=[], header=""))
"""


class AtRest(NamedTuple):
    """A server's processes, when nothing has been asked of it for a while."""

    processes: int
    megabytes: float
    cpu: float  # of one core

    def __str__(self) -> str:
        return f"{self.processes} processes, {self.megabytes:.0f} MB and {self.cpu:.1%} of a core"


def at_rest(site: Site, settling: float) -> AtRest:
    time.sleep(settling)
    family = [psutil.Process(site.process.pid), *site.family()]
    before = sum(sum(each.cpu_times()[:2]) for each in family)
    time.sleep(WATCHING)
    used = sum(sum(each.cpu_times()[:2]) for each in family) - before
    return AtRest(len(family), sum(each.memory_full_info().pss for each in family) / 2**20, used / WATCHING)


class Day:
    """An analyst's work, over HTTP alone, so that any release can be given it."""

    def __init__(self, site: Site, provider: Loopback) -> None:
        self._site, self._provider = site, provider
        self._bill = site.bill(BILL)
        cookie = plenum(site.home, "shell", "-v0", "-c", SIGN_IN, **site.variables).stdout.strip()
        self._browser = requests.Session()
        self._browser.headers["Cookie"] = cookie

    def seconds_to_first_call(self, seed: int) -> float:
        self._provider.tally()
        began = time.perf_counter()
        run = self._start("quick", seed)
        while not self._provider.tally().peak:
            time.sleep(0.02)
        seconds = time.perf_counter() - began
        self._site.result(run["id"])
        return seconds

    def work(self, long_bill: Path) -> None:
        self._read(long_bill)
        for procedure in PROCEDURES:
            run = self._start(procedure, 1)["id"]
            self._site.result(run)
            self._browse(f"/runs/{run}/")
            self._export(run)
        self._browser.close()

    def _start(self, procedure: str, seed: int) -> Any:
        order = {"bill": self._bill, "procedure": procedure, "model": "claude-haiku", "seed": seed}
        return self._site.api("runs/", order)

    def _read(self, path: Path) -> None:
        token = {"Authorization": f"Token {self._site.token}"}
        file = {"file": (path.name, path.read_bytes())}
        bill = requests.post(f"{self._site.url}/api/v1/bills/", headers=token, files=file).json()["id"]
        eventually(lambda: self._site.api(f"bills/{bill}/")["status"] == "ready")
        self._browse(f"/bills/{bill}/")

    def _export(self, run: str) -> None:
        export = self._site.api("exports/", {"kind": "memo.pdf", "run": run})["id"]
        eventually(lambda: self._site.api(f"exports/{export}/")["status"] == "ready")

    def _browse(self, path: str) -> None:
        """The page, its charts, and the first few of each kind of page that it links to."""
        page = self._browser.get(self._site.url + path, allow_redirects=False)
        assert page.status_code == 200, path
        for link in _a_few_of_each_kind(page.text):
            self._browser.get(self._site.url + link)


def _a_few_of_each_kind(page: str) -> Iterator[str]:
    kinds: list[str] = []
    for link in dict.fromkeys(re.findall(r'(?:href|src|hx-get)="(/[^"#]*)', page)):
        kinds.append(kind := re.sub(r"[^/]*\d[^/]*", "", link))
        if kinds.count(kind) <= 3:
            yield html.unescape(link)


def measure(checkout: Path, long_bill: Path) -> tuple[AtRest, AtRest, float]:
    with loopback(0.02) as provider, Site(FOLDER / checkout.name, PYTHONPATH=str(checkout)) as site:
        new, day = at_rest(site, 15), Day(site, provider)
        waits = [day.seconds_to_first_call(1)]
        day.work(long_bill)
        used = at_rest(site, SETTLING)
        waits.append(day.seconds_to_first_call(2))
    print(f"{checkout.name}\n  New: {new}\n  After the work: {used}")
    print(f"  From ordering a run to its first call: {waits[0]:.1f} s when new, and {waits[1]:.1f} s after")
    return new, used, max(waits)


def main(long_bill: str, other: str = "") -> bool:
    new, used, wait = measure(Path.cwd(), Path(long_bill))
    if other:
        other_new, other_used, _ = measure(Path(other).resolve(), Path(long_bill))
        for name, ours, theirs in (("New", new, other_new), ("After the work", used, other_used)):
            memory, cpu = ours.megabytes / theirs.megabytes, ours.cpu / theirs.cpu
            print(f"{name}: {memory:.2f} of the other's memory, and {cpu:.2f} of its CPU")
    is_light = all(each.megabytes <= MOST_MEGABYTES and each.cpu <= MOST_CPU for each in (new, used))
    return is_light and wait <= MOST_SECONDS


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else "A target was missed.")
