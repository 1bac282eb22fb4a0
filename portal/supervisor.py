"""Keeps the site's processes alive, and takes them all down together."""

import contextlib
import logging
import os
import secrets
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence

import psutil

log = logging.getLogger(__name__)

RESTART_PAUSE = 2.0
STEADY_AFTER = 5.0
IN_A_CLUSTER = 4  # the guard and the three processes under it; what a worker starts may come and go


class SupervisedProcess:
    """One process group. A django-q2 cluster that loses any process can wedge, so it is restarted whole."""

    def __init__(self, role: str, arguments: Sequence[str]) -> None:
        self.id = secrets.token_hex(8)
        self.role = role
        self.restarts = 0
        self._arguments = arguments
        self._process: subprocess.Popen[bytes] | None = None
        self._members: set[psutil.Process] = set()
        self._started = -RESTART_PAUSE

    @property
    def steady(self) -> bool:
        """Whether it counts as running. One that keeps dying as it starts does not."""
        return bool(self._process) and (not self.restarts or time.monotonic() - self._started > STEADY_AFTER)

    def keep_alive(self, lifeline: int) -> None:
        if self._process and not self._all_alive(self._process):
            log.warning("The process for %s died and is being restarted.", self.role)
            self.restarts += 1
            self.stop()
        if not self._process and time.monotonic() - self._started > RESTART_PAUSE:
            self._started = time.monotonic()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "portal.child", str(lifeline), *self._arguments],
                stdin=subprocess.DEVNULL,
                pass_fds=[lifeline],
                start_new_session=True,
            )

    def stop(self) -> None:
        """All work is journaled, so nothing is gained by asking politely."""
        if self._process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
        self._process = None
        self._members = set()

    def _all_alive(self, process: subprocess.Popen[bytes]) -> bool:
        if process.poll() is not None:
            return False
        try:
            # Looking for children scans every process, so it stops once they are all known.
            if "cluster" in self._arguments and len(self._members) < IN_A_CLUSTER:
                for guard in psutil.Process(process.pid).children():
                    self._members.update([guard, *guard.children()])
            return all(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in self._members)
        except psutil.NoSuchProcess:
            return False


@contextlib.contextmanager
def supervised(children: Sequence[SupervisedProcess]) -> Iterator[int]:
    """Yields the lifeline: a pipe that closes when this process ends, however it ends."""
    lifeline, held = os.pipe()
    try:
        yield lifeline
    finally:
        for child in children:
            child.stop()
        os.close(lifeline)
        os.close(held)
