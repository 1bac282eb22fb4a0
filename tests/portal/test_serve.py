"""The real supervisor, daphne and django-q2 clusters, killed at awkward moments."""

import json
import signal
import socket
import subprocess
import threading
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from rig.processes import PLENUM, Site, alive, environment, plenum
from rig.servers import eventually
from tests import panel
from tests.needs import SAMPLE

pytestmark = pytest.mark.full

AT_ONCE = 4


def kill_the_worker(site, standin):
    [worker] = site.connected_to(urlsplit(standin.url).port)
    worker.kill()


def kill_everything(site, standin):
    site.stop(signal.SIGKILL)
    site.start()


@pytest.mark.parametrize("kill", [kill_the_worker, kill_everything])
def test_a_killed_run_resumes_by_itself_and_repeats_only_the_calls_in_flight(tmp_path, standin, kill):
    killed = threading.Event()

    def script(seen):
        if len(standin.calls) > 20:
            killed.wait(120)
        return panel.amending(seen)

    standin.script = script
    with Site(tmp_path / "home", PLENUM_LEASE_SECONDS="4") as site:
        bill = site.bill(SAMPLE.with_suffix(".txt").read_text())
        settings = {"concurrency": AT_ONCE, "max_rounds": 2}
        order = {"bill": bill, "model": "anthropic:test", "seed": 3, "settings": settings}
        run = site.api("runs/", order)
        eventually(lambda: len(standin.calls) > 20)
        kill(site, standin)
        killed.set()
        resumed = site.result(run["id"])
        sent = len(standin.calls)
        straight = site.result(site.api("runs/", order)["id"])
        sent_undisturbed = len(standin.calls) - sent
        assert 1 <= sent - sent_undisturbed <= AT_ONCE
        assert all(resumed[key] == straight[key] for key in ("amendments", "rounds", "calls"))


def test_the_web_server_is_restarted_and_ctrl_c_stops_everything(tmp_path):
    with Site(tmp_path / "home") as site:
        assert f"{site.url}/setup/" in eventually(lambda: "setup" in (log := site.log.read_text()) and log)
        assert "in use" in plenum(site.home, "serve", "--port", site.port).stderr
        site.web_server().kill()

        def answers():
            try:
                return site.api("runs/")["count"] == 0
            except OSError:
                return False

        eventually(answers)
        family = site.family()
    assert site.process.returncode == 0
    assert not any(map(alive, family))


def test_a_worker_ends_when_idle_but_never_with_work_in_hand_and_comes_back_for_more(tmp_path, standin):
    def slow_at_first(seen):
        if len(standin.calls) <= 1:
            time.sleep(3)
        return panel.amending(seen)

    standin.script = slow_at_first
    with Site(tmp_path / "home", PLENUM_IDLE_SECONDS="1") as site:
        order = {"bill": site.bill(SAMPLE.with_suffix(".txt").read_text()), "model": "anthropic:test"}
        for _ in range(2):
            before = len(standin.calls)
            result = site.result(site.api("runs/", order | {"procedure": "quick"})["id"])
            assert result["usage"]["calls"] == len(standin.calls) - before
            eventually(lambda: len(site.family()) == 2)
        queues = json.loads(site.fetch("healthz"))["queues"]
    assert {each["workers"] for each in queues.values()} == {1}
    assert "died" not in site.log.read_text()


def test_a_quiet_web_server_is_replaced_but_never_under_a_slow_upload(tmp_path):
    with Site(tmp_path / "home", "web", PLENUM_IDLE_SECONDS="1") as site:
        site.api("runs/")
        first, body = site.web_server(), b'{"text": "Buses shall be free."}'
        head = (
            f"POST /api/v1/bills/ HTTP/1.0\r\nHost: localhost\r\nAuthorization: Token {site.token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        with socket.create_connection(("127.0.0.1", site.port)) as upload:
            upload.sendall(head.encode())
            time.sleep(7)
            upload.sendall(body)
            assert b" 201 " in upload.recv(100)
        assert alive(first)
        eventually(lambda: site.fetch("healthz") and not alive(first))
        assert site.api("bills/")["count"] == 1
    assert "died" not in site.log.read_text()


def test_a_log_on_a_full_disk_stops_no_restart(tmp_path):
    if not Path("/dev/full").exists():
        pytest.skip("Only Linux has a disk that is always full.")
    site = Site(tmp_path / "home", "web")
    with Path("/dev/full").open("w") as full:
        command = [PLENUM, "web", "--port", str(site.port)]
        site.process = subprocess.Popen(
            command, env=environment(site.home), stdout=subprocess.PIPE, stderr=full
        )
    with site.process:
        try:
            assert b"Plenum is running" in site.process.stdout.readline()
            site.web_server().kill()
            assert b'"ok"' in site.fetch("healthz")
        finally:
            site.stop(signal.SIGKILL)
