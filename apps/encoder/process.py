"""Keeps the encoder in a child process, which ends when idle.

The tokenizer alone takes over 300 MB, and a process that has loaded it never gives that back.
"""

import json
import os
import selectors
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from apps.encoder import EncoderError, StillLoadingError

if TYPE_CHECKING:
    from apps.encoder.bert import Matrix

ROOT = Path(__file__).resolve().parents[2]
IDLE_SECONDS = 60.0
# Runs may be going on beside it.
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


class _Child:
    """The parent's end of the pipes to one running encoder."""

    def __init__(self, model: str) -> None:
        self.model = model
        path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "apps.encoder.child", model],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # a traceback may quote a text
            env=os.environ | ONE_THREAD | {"PYTHONPATH": path},
        )
        assert self.process.stdin
        assert self.process.stdout
        self._input, self._output = self.process.stdin, self.process.stdout
        self._started = time.monotonic()
        self._loaded = False

    @property
    def is_loading(self) -> bool:
        return not self._loaded and not self._has_spoken(0)

    def vectors(self, texts: Sequence[str], patience: float | None) -> list[list[float]]:
        if not self._loaded:
            self._await_loading(patience)
        with suppress(BrokenPipeError):  # reading reports the death
            self._input.write(json.dumps(list(texts)).encode() + b"\n")
            self._input.flush()
        vectors: list[list[float]] = self._answer()["vectors"]
        return vectors

    def _await_loading(self, patience: float | None) -> None:
        left = None if patience is None else self._started + patience - time.monotonic()
        if not self._has_spoken(left):
            raise StillLoadingError("The embedding model is still being downloaded or loaded.")
        self._loaded = self._answer()["loaded"]

    def _has_spoken(self, within: float | None) -> bool:
        with selectors.DefaultSelector() as selector:
            selector.register(self._output, selectors.EVENT_READ)
            return bool(selector.select(within))

    def _answer(self) -> dict[str, Any]:
        line = self._output.readline()
        if not line.endswith(b"\n"):
            raise EncoderError("The embedding model stopped unexpectedly, perhaps for lack of memory.")
        answer: dict[str, Any] = json.loads(line)
        if "problem" in answer:
            raise EncoderError(answer["problem"])
        return answer

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self._output.close()
        with suppress(BrokenPipeError):
            self._input.close()


class _Keeper:
    """Starts the child when it is needed, lets one thread use it at a time, and stops it when idle."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._child: _Child | None = None
        self._timer: threading.Timer | None = None

    def vectors(self, model: str, texts: Sequence[str], patience: float | None) -> list[list[float]]:
        with self._lock:
            if self._child and self._child.model != model:
                self.stop()
            self._child = self._child or _Child(model)
            try:
                return self._child.vectors(texts, patience)
            except StillLoadingError:
                raise
            except BaseException:  # even an interrupt, or the next caller would get this one's answer
                self.stop()
                raise
            finally:
                self._restart_timer()

    def stop(self) -> None:
        with self._lock:
            if self._child:
                self._child.stop()
            self._child = None

    def _restart_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = threading.Timer(IDLE_SECONDS, self._stop_if_idle)
        self._timer.daemon = True
        self._timer.start()

    def _stop_if_idle(self) -> None:
        with self._lock:
            if self._timer is not threading.current_thread():
                return  # it was used while this waited for the lock
            if self._child and self._child.is_loading:
                self._restart_timer()  # a download that is cut short starts again from nothing
            else:
                self.stop()


_keeper = _Keeper()
stop = _keeper.stop


def encode(model: str, texts: Sequence[str], patience: float | None = None) -> "Matrix":
    """A vector of length one for each text. `model` is a folder or a Hugging Face id. Raises EncoderError.

    A model that is not loaded `patience` seconds after it was first asked for raises StillLoadingError.
    """
    import numpy as np  # slow to load

    return np.array(_keeper.vectors(model, texts, patience), np.float32)
