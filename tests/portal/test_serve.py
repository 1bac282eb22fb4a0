"""The real supervisor, daphne and django-q2 clusters, killed at awkward moments."""

import signal
import threading

import pytest

from rig.processes import Site, alive, plenum
from rig.servers import eventually
from tests import panel
from tests.needs import SAMPLE

pytestmark = pytest.mark.full

AT_ONCE = 4


def kill_the_worker(site):
    for process in site.child("runs").children(recursive=True):
        if process.net_connections():  # only the worker talks to the provider
            return process.kill()
    raise AssertionError("no worker has a call in flight")


def kill_everything(site):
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
        kill(site)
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
        site.child("web").kill()

        def answers():
            try:
                return site.api("runs/")["count"] == 0
            except OSError:
                return False

        eventually(answers)
        family = site.family()
    assert site.process.returncode == 0
    assert not any(map(alive, family))
