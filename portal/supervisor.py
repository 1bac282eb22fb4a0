"""Keeps the site's processes alive, and takes them all down together.

Each is forked from the supervisor, so it starts at once and shares the memory of all that is loaded.
That is safe only while the supervisor starts no thread.
"""

import contextlib
import gc
import logging
import multiprocessing
import os
import secrets
import shutil
import signal
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple

import psutil
from django.db import connections

log = logging.getLogger(__name__)

RESTART_PAUSE = 2.0
STEADY_AFTER = 5.0
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
NO_MORE_WORK = signal.SIGUSR1  # an idle process ends its group with this, to tell its rest from a crash
IN_A_CLUSTER = 4  # the guard and the three processes under it; what a worker starts may come and go


class Lifeline(NamedTuple):
    """A pipe that closes when the supervisor ends, however it ends."""

    watched: int
    held: int


class SupervisedProcess:
    """One process group, which does `work` and is started again if it ends."""

    is_on_demand = False  # and so runs only once something sets `wanted`

    def __init__(self, role: str, work: Callable[[], None]) -> None:
        self.id = secrets.token_hex(8)
        self.role = role
        self.restarts = 0
        self.wanted = not self.is_on_demand
        self._work = work
        self._process: BaseProcess | None = None
        self._started = self._died = -STEADY_AFTER

    @property
    def steady(self) -> bool:
        """Whether it counts as running. One that keeps dying as it starts does not."""
        return not self.restarts or time.monotonic() - self._died > STEADY_AFTER

    def keep_alive(self, lifeline: Lifeline) -> None:
        if self._process and not self._all_alive(self._process):
            if self.stop() == -NO_MORE_WORK:
                self.wanted = not self.is_on_demand
            else:
                log.warning("The process for %s died and is being restarted.", self.role)
                self._count_a_death()
        is_too_soon = self._died > self._started > time.monotonic() - RESTART_PAUSE
        if self.wanted and not self._process and not is_too_soon:
            self._start(lifeline)

    def _start(self, lifeline: Lifeline) -> None:
        self._started = time.monotonic()
        connections.close_all()  # two processes must never share one
        gc.freeze()  # or the collector would touch every shared page, and so copy it
        process = multiprocessing.get_context("fork").Process(target=self._run, args=[lifeline])
        try:
            process.start()
            self._process = process
        except OSError:
            log.exception("The process for %s could not be started, and will be tried again.", self.role)
            self._count_a_death()

    def _count_a_death(self) -> None:
        self.restarts += 1
        self._died = time.monotonic()

    def stop(self) -> int | None:
        """Returns its exit code. All work is journaled, so nothing is gained by asking politely."""
        process, self._process = self._process, None
        if process is None or process.pid is None:
            return None
        process.kill()  # in case it has not yet made its group
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.join()
        return process.exitcode

    def _all_alive(self, process: BaseProcess) -> bool:
        return process.is_alive()

    def _run(self, lifeline: Lifeline) -> None:
        os.setsid()
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        _die_with_supervisor(lifeline)
        self._work()


class SupervisedCluster(SupervisedProcess):
    """A django-q2 cluster, which runs only while it is wanted.

    One that loses any process can wedge, so it is restarted whole.
    """

    is_on_demand = True

    def __init__(self, queue: str, work: Callable[[], None]) -> None:
        super().__init__(queue, work)
        self._members: set[psutil.Process] = set()
        # A cluster never lives to remove its temporary files, so they have a folder that goes with it.
        self._scratch = Path(tempfile.gettempdir(), f"plenum-{self.id}")

    def stop(self) -> int | None:
        exit_code = super().stop()
        self._members = set()
        shutil.rmtree(self._scratch, ignore_errors=True)
        return exit_code

    def _run(self, lifeline: Lifeline) -> None:
        self._scratch.mkdir(mode=0o700)
        tempfile.tempdir = os.environ["TMPDIR"] = str(self._scratch)
        super()._run(lifeline)

    def _all_alive(self, process: BaseProcess) -> bool:
        if not process.is_alive():
            return False
        try:
            # Looking for children scans every process, so it stops once they are all known.
            if len(self._members) < IN_A_CLUSTER:
                for guard in psutil.Process(process.pid).children():
                    self._members.update([guard, *guard.children()])
            return all(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in self._members)
        except psutil.NoSuchProcess:
            return False


@contextlib.contextmanager
def supervised(children: Sequence[SupervisedProcess]) -> Iterator[Lifeline]:
    lifeline = Lifeline(*os.pipe())
    try:
        yield lifeline
    finally:
        for child in children:
            child.stop()
        os.close(lifeline.watched)
        os.close(lifeline.held)


def _die_with_supervisor(lifeline: Lifeline) -> None:
    """Otherwise a killed supervisor leaves orphans that hold the port and take tasks."""

    def watch() -> None:
        os.read(lifeline.watched, 1)
        os.killpg(0, signal.SIGKILL)

    def start_watching() -> None:
        threading.Thread(target=watch, daemon=True).start()

    os.close(lifeline.held)
    start_watching()
    os.register_at_fork(after_in_child=start_watching)
