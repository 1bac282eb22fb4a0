"""The parent's end of the pipes to the model's process."""

import json
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from apps.llm.interface import BlockedError, Progress, TransientError

ROOT = Path(__file__).resolve().parents[3]


class ModelProcess:
    """A running child process that holds a model.

    On Linux it dies with the thread that made it, so use one that lives as long as the program.
    """

    def __init__(self) -> None:
        path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "apps.llm.local.child", str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # the engine's log may quote a prompt
            env=os.environ | {"PYTHONPATH": path},
        )
        assert self._child.stdin
        assert self._child.stdout
        self._input, self._output = self._child.stdin, self._child.stdout
        self._poll = select.poll()  # select() fails on the high descriptors of a busy worker
        self._poll.register(self._output, select.POLLIN)
        self._unread = b""

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def ask(self, message: dict[str, Any], timeout: float, progress: Progress) -> dict[str, Any]:
        """Sends one message and waits for its result. News of progress restarts the timeout."""
        with suppress(BrokenPipeError):  # reading reports the death
            self._input.write(json.dumps(message).encode() + b"\n")
            self._input.flush()
        while "progress" in (answer := self._read(timeout)):
            progress(answer["progress"])
        if "blocked" in answer:
            raise BlockedError(answer["blocked"])
        if "transient" in answer:
            self.stop()  # an engine that has failed once may be left in any state
            raise TransientError(answer["transient"])
        return answer

    def _read(self, timeout: float) -> dict[str, Any]:
        deadline = time.monotonic() + timeout
        while b"\n" not in self._unread:
            if not self._poll.poll(max(0, deadline - time.monotonic()) * 1000):
                self.stop()
                raise TransientError(f"The local model did not answer within {timeout:g} seconds.")
            if not (data := os.read(self._output.fileno(), 65536)):
                raise TransientError(f"The local model stopped unexpectedly ({self._cause_of_death()}).")
            self._unread += data
        line, _, self._unread = self._unread.partition(b"\n")
        answer: dict[str, Any] = json.loads(line)
        return answer

    def _cause_of_death(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(2)
        self.stop()
        status = self._child.returncode
        if status == -signal.SIGKILL:
            return "it was killed, perhaps for lack of memory"
        return f"exit status {status}" if status >= 0 else str(signal.strsignal(-status))

    def stop(self) -> None:
        self._child.kill()
        self._child.wait()
        self._output.close()
        with suppress(BrokenPipeError):
            self._input.close()
