"""Separate web and worker processes on a real PostgreSQL and Redis. Each has a data folder of its own."""

import asyncio
import contextlib
import json
import signal
import threading

import aiohttp
import psycopg
import pytest

from rig import servers
from rig.processes import Site, Worker, plenum
from rig.servers import eventually
from tests import needs, panel

pytestmark = pytest.mark.full

TEXT = needs.SAMPLE.with_suffix(".txt").read_text()


@pytest.fixture
def shared(tmp_path):
    needs.servers()
    files = {"BACKEND": "tests.storage.Remote", "OPTIONS": {"bucket": str(tmp_path / "bucket")}}
    with servers.postgres() as database, servers.redis() as cache:
        yield {
            "DATABASE_URL": database.url,
            "REDIS_URL": cache,
            "PLENUM_STORAGE": json.dumps(files),
            "PLENUM_SECRET_KEY": "k" * 50,
            "PLENUM_LEASE_SECONDS": "4",
            "PYTHONPATH": str(needs.ROOT),
        }


async def events_of(site, run):
    headers, found = {"Authorization": f"Token {site.token}"}, []
    async with (
        asyncio.timeout(180),
        aiohttp.ClientSession(headers=headers) as session,
        session.ws_connect(f"{site.url}/ws/runs/{run}/") as socket,
    ):
        while not found or found[-1]["data"].get("status") != "finished":
            found.append(await socket.receive_json())
    return found


def test_two_web_and_two_worker_processes_act_as_one_site(tmp_path, standin, shared):
    killed = threading.Event()

    def script(seen):
        if len(standin.calls) > 30:
            killed.wait(120)
        return panel.amending(seen)

    def holders():
        with psycopg.connect(shared["DATABASE_URL"]) as database:
            return database.execute("SELECT DISTINCT worker FROM journal_job WHERE worker <> ''").fetchall()

    standin.script = script
    with contextlib.ExitStack() as stack:
        one, two = (stack.enter_context(Site(tmp_path / name, "web", **shared)) for name in ("one", "two"))
        bill = one.api("bills/", {"text": TEXT})["id"]
        two.token = one.token
        assert eventually(lambda: json.loads(two.fetch("healthz"))["status"] == "stalled")

        stack.enter_context(Worker(tmp_path / "three", "reading,runs,exports", **shared))
        doomed = stack.enter_context(Worker(tmp_path / "four", "runs", **shared))
        eventually(lambda: two.api(f"bills/{bill}/")["status"] == "ready")
        assert json.loads(two.fetch("healthz"))["queues"]["runs"]["workers"] == 2
        order = {"bill": bill, "procedure": "quick", "model": "openai:test", "seed": 1}
        runs = []
        while len(runs) < 4 or len(holders()) < 2:
            runs.append((one, two)[len(runs) % 2].api("runs/", order)["id"])
            assert eventually(lambda: one.api(f"runs/{runs[-1]}/")["status"] == "running")
            assert len(runs) < 20
        doomed.stop(signal.SIGKILL)
        killed.set()

        async def both():
            return await asyncio.gather(events_of(one, runs[-1]), events_of(two, runs[-1]))

        here, there = asyncio.run(both())
        assert here == there
        assert [event["seq"] for event in here] == list(range(1, len(here) + 1))
        first, *rest = (two.result(run) for run in runs)
        assert first["amendments"]
        assert all(each[key] == first[key] for each in rest for key in ("amendments", "rounds", "calls"))
        assert one.fetch(f"api/v1/runs/{runs[0]}/report.pdf").startswith(b"%PDF")

        stranger = plenum(tmp_path / "five", "worker", **shared | {"PLENUM_SECRET_KEY": "x" * 50})
        assert "another secret key" in stranger.stderr
    assert not list(tmp_path.glob("*/files/*/*"))
    assert not list(tmp_path.glob("*/*.sqlite3"))
    assert not [line for log in tmp_path.glob("*.log") for line in log.open() if '"level": "error"' in line]


def test_a_site_moves_from_sqlite_to_postgresql_and_back_whole(tmp_path, standin, shared):
    with Site(tmp_path / "old") as old:
        order = {"bill": old.bill(TEXT), "procedure": "quick", "model": "openai:test", "seed": 1}
        before = old.result(run := old.api("runs/", order)["id"])
    assert plenum(old.home, "backup", backup := tmp_path / "out.zip").returncode == 0

    assert "PLENUM_SECRET_KEY differs" in plenum(tmp_path / "new", "restore", backup, **shared).stderr
    shared["PLENUM_SECRET_KEY"] = (old.home / "secret-key").read_text()
    assert "Restored" in (done := plenum(tmp_path / "new", "restore", backup, **shared)).stdout, done.stderr
    with Site(tmp_path / "new", **shared) as new:
        new.token = old.token
        assert json.dumps(new.result(run)) == json.dumps(before)
        again = new.result(new.api("runs/", order)["id"])
        assert json.dumps(again["rounds"]) == json.dumps(before["rounds"])
        assert plenum(new.home, "backup", backup := tmp_path / "back.zip", **shared).returncode == 0
    assert "Restored" in (done := plenum(tmp_path / "third", "restore", backup)).stdout, done.stderr
    assert len(list(tmp_path.glob("third/files/*/*"))) == len(list(tmp_path.glob("old/files/*/*"))) > 0
