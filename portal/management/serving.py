"""What `serve`, `web` and `worker` share: processes kept alive until a signal comes."""

import contextlib
import http.client
import ipaddress
import signal
import socket
import threading
import time
from argparse import ArgumentParser
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from django.conf import settings
from django.core.management.base import CommandError
from django.db import Error

from apps.accounts.setup import setup_path
from apps.background_work.queues import HOSTED, QUEUES
from apps.operations.health import WEB
from portal.chores import Chore, do_chores
from portal.clusters import Waker, load_sdks, serve_queue
from portal.heartbeat import Heartbeat
from portal.management.base import PlenumCommand
from portal.supervisor import STOP_SIGNALS, SupervisedCluster, SupervisedProcess, supervised
from portal.variables import env_text
from portal.web_server import serve_pages

TICK = 0.25
HEAD_START = 5.0


class ServingCommand(PlenumCommand):
    """A command that supervises web servers or workers until it is stopped."""

    def add_web_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")

    def add_worker_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--workers", type=int, default=1, help="processes for runs; each hosts many at once (default: 1)"
        )

    def supervise(self, children: Sequence[SupervisedProcess], site: tuple[str, int] | None = None) -> None:
        heartbeat = Heartbeat(children)
        heartbeat.check_key()
        stopping = threading.Event()
        for number in STOP_SIGNALS:
            signal.signal(number, lambda received, frame: stopping.set())
        beating = Chore(heartbeat.beat, 3)
        own_chores = [beating, Chore(heartbeat.forget_the_silent, 600)]
        if workers := [child for child in children if isinstance(child, SupervisedCluster)]:
            # In a process of their own, so that a slow one neither delays a restart nor a heartbeat.
            children = [*children, SupervisedProcess("chores", do_chores)]
            own_chores.append(Chore(Waker(workers).wake_those_with_work, 0))
        if any(child.role == HOSTED for child in workers):
            own_chores.append(Chore(load_sdks, 60))
        import_module(settings.ROOT_URLCONF)  # once, for them all
        with supervised(children) as lifeline:
            for child in children:
                child.keep_alive(lifeline)
            beating.do_if_due()
            if site and _starts_to_answer(site, stopping):
                self._announce(*site)
                site = None
            while not stopping.is_set():
                for chore in own_chores:
                    chore.do_if_due()
                for child in children:
                    child.keep_alive(lifeline)
                if site and _answers(*site):
                    self._announce(*site)
                    site = None
                time.sleep(TICK)
        with contextlib.suppress(Error):
            heartbeat.leave()
        self.stderr.write("Stopped. Unfinished runs go on when a worker next starts.", style_func=str)

    def _announce(self, host: str, port: int) -> None:
        address = settings.SITE_URL if env_text("PLENUM_URL") else f"http://{_reachable(host)}:{port}"
        self.stdout.write(f"Plenum is running at {address}/ with its data in {settings.PLENUM_HOME}")
        if path := setup_path():
            self.stdout.write(f"Create the first admin with this one-time link: {address}{path}")
        self.stdout.flush()


def web_server(host: str, port: int) -> SupervisedProcess:
    if not 1 <= port <= 65535:
        raise CommandError("--port must be from 1 to 65535.")
    try:
        ipaddress.IPv4Address(host)
        socket.create_server((host, 0)).close()
    except (ValueError, OSError) as error:
        raise CommandError("--bind takes an IPv4 address of this machine, or 0.0.0.0 for all.") from error
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        raise CommandError(f"Port {port} is in use or not allowed. Choose another with --port.") from error
    listener.setblocking(False)
    return SupervisedProcess(WEB, partial(serve_pages, listener))


def clusters(queues: Sequence[str], for_runs: int) -> list[SupervisedCluster]:
    if not 1 <= for_runs <= 64:
        raise CommandError("--workers must be from 1 to 64.")
    if not queues or set(queues) - QUEUES.keys():
        raise CommandError(f"--queues takes any of {','.join(QUEUES)}, with commas between.")
    processes = []
    for name in QUEUES:
        if name in queues:
            count = for_runs if name == HOSTED else 1
            processes += [SupervisedCluster(name, partial(serve_queue, name)) for _ in range(count)]
    return processes


def _reachable(host: str) -> str:
    return "127.0.0.1" if host == "0.0.0.0" else host


def _starts_to_answer(site: tuple[str, int], stopping: threading.Event) -> bool:
    """Waits a little, so that loading the SDKs does not hold up the first page."""
    deadline = time.monotonic() + HEAD_START
    while time.monotonic() < deadline and not stopping.is_set():
        if _answers(*site):
            return True
        time.sleep(TICK / 5)
    return False


def _answers(host: str, port: int) -> bool:
    connection = http.client.HTTPConnection(_reachable(host), port, timeout=2)
    try:
        connection.request("GET", "/healthz", headers={"Host": "localhost"})
        return connection.getresponse().status in (200, 503)
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()
