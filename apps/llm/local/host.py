"""Keeps the one model process of this program, and gives it calls in the order they came."""

import os
import queue
import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from apps.llm.local.process import ModelProcess

# Loading a large model says nothing for minutes; only a hung process stays silent this long.
SILENT_LOAD_SECONDS = 1800


@dataclass(frozen=True, slots=True)
class QueuedCall:
    """A call that waits for the local model, and the future that gets its answer."""

    model: str
    window: int
    home: Path
    call: dict[str, Any] | None = None  # None only loads the model
    timeout: float = 0
    result: Future[dict[str, Any]] = field(default_factory=Future)


class ModelHost:
    """The owner of the model's process.

    A daemon thread does all the waiting, so it outlives event loops and never delays an exit.
    """

    def __init__(self) -> None:
        self._reset()
        os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self.status = ""  # what a load under way is doing
        self._queue: queue.SimpleQueue[QueuedCall] = queue.SimpleQueue()
        self._process: ModelProcess | None = None
        self._loaded: tuple[str, int] | None = None  # a model, and the window that it has room for
        self._started = threading.Lock()

    def submit(self, queued: QueuedCall) -> Future[dict[str, Any]]:
        """Cancelling the future withdraws a call that has not begun; one that has runs to its end."""
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._serve, name="local-model", daemon=True).start()
        self._queue.put(queued)
        return queued.result

    def holds(self, model: str, window: int) -> bool:
        process = self._process
        return self._loaded == (model, window) and process is not None and process.alive

    def _serve(self) -> None:
        while True:
            queued = self._queue.get()
            if not queued.result.set_running_or_notify_cancel():
                continue
            try:
                queued.result.set_result(self._answer(queued))
            except Exception as error:
                queued.result.set_exception(error)

    def _answer(self, queued: QueuedCall) -> dict[str, Any]:
        process = self._process
        if process is None or not self.holds(queued.model, queued.window):
            process = self._load(queued)
        return process.ask(queued.call, queued.timeout, self._report) if queued.call else {}

    def _load(self, queued: QueuedCall) -> ModelProcess:
        self._loaded = None
        if self._process:
            self._process.stop()
        process = self._process = ModelProcess()
        self._report(f"Checking {queued.model}")
        order = {"model": queued.model, "window": queued.window, "home": str(queued.home)}
        try:
            process.ask(order, SILENT_LOAD_SECONDS, self._report)
        except Exception:
            process.stop()
            raise
        finally:
            self._report("")
        self._loaded = queued.model, queued.window
        return process

    def _report(self, status: str) -> None:
        self.status = status


HOST = ModelHost()
