"""The fault drill, on PostgreSQL and Redis: `.venv/bin/python -m benchmarks.faults`."""

import contextlib
import signal
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random
from typing import Any

import psutil
import psycopg

from benchmarks import FOLDER, HOME
from benchmarks.loopback import Asked, fingerprint, loopback
from rig import servers
from rig.processes import Site, Worker, differing

KILLS, LONGEST = 20, 3_600  # the latter in seconds, after which it gives up
PROCEDURES = ["quick"] * 41 + ["jury", "short-debate", "council"] * 3
DUTY = "The board shall publish the fee for licence {0}, with its reasons, at least {1} days in advance."


class Witness:
    """Notes when each call was first seen committed, and whether any stored call is later lost or changed."""

    def __init__(self, url: str, runs: Sequence[str]) -> None:
        self._url, self._runs = url, runs
        self._seen: dict[int, tuple[str, str]] = {}
        self.stored_at = defaultdict[str, list[float]](list)

    def __len__(self) -> int:
        return len(self._seen)

    def look(self) -> None:
        for pk, call in self._calls(list(self._seen)).items():
            self._seen[pk] = call
            self.stored_at[call[0]].append(time.time())

    def lost(self) -> int:
        now = self._calls([])
        return sum(now.get(pk) != call for pk, call in self._seen.items())

    def repeated(self, requests: Sequence[Asked]) -> int:
        """A run may put one prompt under two keys, so a repeat is one that comes after the last is stored."""
        assert {each.prompt for each in requests} == set(self.stored_at), "requests and calls do not match"
        return sum(each.at > self.stored_at[each.prompt][-1] for each in requests)

    def jobs(self, columns: str) -> list[Any]:
        return self._rows(f"SELECT {columns} FROM journal_job WHERE id = ANY(%s::uuid[])")

    def _calls(self, but: list[int]) -> dict[int, tuple[str, str]]:
        columns = "id, md5(reply), system, shared, task"
        where = "job_id = ANY(%s::uuid[]) AND tool = '' AND id NOT IN (SELECT unnest(%s::bigint[]))"
        rows = self._rows(f"SELECT {columns} FROM journal_call WHERE {where}", but)
        return {pk: (fingerprint(*prompt), reply) for pk, reply, *prompt in rows}

    def _rows(self, query: str, *more: object) -> list[Any]:
        with psycopg.connect(self._url) as database:
            return database.execute(query, [list(self._runs), *more]).fetchall()


def kill_one(host: Worker, dice: Random) -> str:
    """Only a process that is in the middle of calls counts, or the whole host that it is on."""
    for process in host.family():
        with contextlib.suppress(psutil.NoSuchProcess):
            if len(process.net_connections()) > 2:  # beyond PostgreSQL and Redis
                if dice.random() < 0.75:
                    process.kill()
                    return "worker"
                host.stop(signal.SIGKILL)
                host.start()
                return "whole host"
    return ""


def disturb(witness: Witness, calls: int, hosts: Sequence[Worker], database: servers.Postgres) -> list[str]:
    """The faults are spread evenly over the calls, with the database's in the middle."""
    began, dice, faults = time.monotonic(), Random(1), list[str]()
    while any(status in ("queued", "running") for (status,) in witness.jobs("status")):
        assert time.monotonic() - began < LONGEST
        witness.look()
        if len(faults) <= KILLS and len(witness) > calls * (len(faults) + 1) / (KILLS + 4):
            if len(faults) == KILLS // 2:
                database.stop()
                time.sleep(10)
                database.start()
                faults.append("PostgreSQL")
            elif killed := kill_one(dice.choice(hosts), dice):
                faults.append(killed)
        time.sleep(0.5)
    witness.look()
    return faults


def drill(stack: contextlib.ExitStack) -> bool:
    database, server = stack.enter_context(servers.postgres()), stack.enter_context(loopback(0.2))
    shared = {"DATABASE_URL": database.url, "REDIS_URL": stack.enter_context(servers.redis())}
    site = stack.enter_context(Site(HOME, "web", **shared))
    hosts = [stack.enter_context(Worker(HOME, "runs", **shared)) for _ in range(2)]
    with Worker(HOME, "reading", **shared):
        texts = ("".join(f"SEC. {n}. FEES.\n{DUTY.format(k, n)}\n" for n in (1, 2, 3)) for k in range(50))
        bills = [site.api("bills/", {"text": text})["id"] for text in texts]
        for bill in bills:
            servers.eventually(lambda: site.api(f"bills/{bill}/")["status"] == "ready")  # noqa: B023
    orders = [
        {"bill": bill, "procedure": procedure, "model": "claude-haiku", "seed": seed}
        for seed, (bill, procedure) in enumerate(zip(bills, PROCEDURES, strict=True))
    ]
    began = time.monotonic()
    calm = [site.result(run) for run in [site.api("runs/", order)["id"] for order in orders]]
    calls, usual = server.tally().calls, time.monotonic() - began
    print(f"Undisturbed: {len(calm)} runs, {calls:,} calls", flush=True)

    server.misbehave()
    began = time.monotonic()
    witness = Witness(database.url, runs := [site.api("runs/", order)["id"] for order in orders])
    at_once = sum(status in ("queued", "running") for (status,) in witness.jobs("status"))
    faults = disturb(witness, calls, hosts, database)
    slower, requests = (time.monotonic() - began) / usual, server.requests()
    endings, fates = Counter(witness.jobs("status, reason")), Counter(each.fate for each in requests)
    print(f"Disturbed: {at_once} at once, {slower:.0f} times as long. Killed: {dict(Counter(faults))}")
    print(f"  {len(requests):,} requests: {dict(fates)}")
    print(f"  Endings: {dict(endings)}, after {sum(n - 1 for (n,) in witness.jobs('epoch'))} takeovers")
    if endings != {("finished", ""): len(runs)}:
        return False
    pairs = zip(map(site.result, runs), calm, strict=True)
    changed = [{key: (now[key], was[key]) for key in differing(now, was)} for now, was in pairs]
    same = changed.count({})
    repeated, lost = witness.repeated(requests), witness.lost()
    print(f"  {len(witness):,} calls stored: {repeated} sent again afterwards, {lost} lost or changed")
    print(f"  {fates['200'] - len(witness)} answers were in flight at a kill, and were asked for again")
    print(f"  {same} of {len(runs)} results equal the undisturbed ones", *filter(None, changed))
    quoting = sum("publish the fee" in log.read_text() for log in FOLDER.glob("*.log"))
    print(f"  {quoting} logs quote a bill")
    return same == at_once == len(runs) and len(faults) == KILLS + 1 and not (repeated or lost or quoting)


if __name__ == "__main__":
    with contextlib.ExitStack() as opened:
        sys.exit(0 if drill(opened) else "A target was missed.")
