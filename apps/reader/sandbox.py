"""Runs whatever parses a user's file in a process of its own, with a cap on its time and memory."""

import contextlib
import gc
import json
import logging
import os
import pickle
import selectors
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any, TypeVar

import psutil
from pydantic import TypeAdapter

from apps.reader.amendment_papers import PaperText
from apps.reader.document import Reading, UnreadableError
from apps.reader.limits import MOST_MEMORY, SECONDS, SECONDS_A_PAGE, SECONDS_A_SCAN, SECONDS_AN_IMPORT
from apps.tables.problems import TableError
from apps.text.tracebacks import without_words

log = logging.getLogger(__name__)

READING = TypeAdapter(Reading)
PAPERS = TypeAdapter(list[PaperText])
COMMAND = [sys.executable, "-P", "-m", "apps.reader.sandbox_child"]
TICK = 0.25
T = TypeVar("T")
OnPages = Callable[[int, int], None]  # is given the pages done, and the pages in all


def _ignore(done: int, pages: int) -> None:
    pass


def read_in_sandbox(
    path: Path,
    *,
    language: str = "",
    numbering: str = "",
    progress: OnPages = _ignore,
    before_ocr: OnPages = _ignore,
) -> Reading:
    """`progress` is called a few times a second, with the pages done and the pages in all.

    `before_ocr` is given the same once, if all the pages left need OCR. Either may raise to stop the reading.
    """
    request = {"task": "read", "path": str(path), "language": language, "numbering": numbering}
    stored = _run(request, progress, before_ocr)
    gc.disable()  # the collector would walk the reading's many objects again and again as they are made
    try:
        return READING.validate_json(stored)
    finally:
        gc.enable()


def read_papers_in_sandbox(paths: Sequence[Path]) -> list[PaperText]:
    """The lines of some amendment papers. One process reads them all, as each is short."""
    return PAPERS.validate_json(_run({"task": "papers", "paths": [str(path) for path in paths]}))


def draw_in_sandbox(path: Path, page: int, turn: int, marks: list[dict[str, Any]]) -> bytes:
    """A page as a PNG, with words highlighted."""
    return _run({"task": "draw", "path": str(path), "page": page, "turn": turn, "marks": marks})


def call_in_sandbox(function: Callable[[], T]) -> T:
    """What the function returns, or the TableError that it raises. Both it and its result are pickled."""
    with tempfile.TemporaryFile() as call:
        pickle.dump(function, call)
        call.seek(0)
        request = {"task": "call", "call": call.fileno()}
        pickled = _run(request, seconds=SECONDS_AN_IMPORT, shared=[call.fileno()])
    outcome: T | TableError = pickle.loads(pickled)
    if isinstance(outcome, TableError):
        raise outcome
    return outcome


def _run(
    request: dict[str, Any],
    progress: OnPages = _ignore,
    before_ocr: OnPages = _ignore,
    *,
    seconds: float | None = None,
    shared: Sequence[int] = (),
) -> bytes:
    """`seconds` takes the place of the usual limit. `shared` are open files that the child may read."""
    # The parser needs none of the site's secrets.
    environment = {
        name: os.environ[name] for name in ("PATH", "PYTHONPATH", "LD_LIBRARY_PATH") if name in os.environ
    }
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as result,
        tempfile.TemporaryFile() as errors,
    ):
        given.write(json.dumps({**request, "result": result.fileno()}).encode())
        given.seek(0)
        streams: dict[str, Any] = {"stdin": given, "stdout": subprocess.PIPE, "stderr": errors}
        open_files = [result.fileno(), *shared]
        with subprocess.Popen(COMMAND, pass_fds=open_files, env=environment, **streams) as child:
            try:
                _watch(child, progress, before_ocr, SECONDS if seconds is None else seconds)
            finally:
                child.kill()
        if child.returncode:
            errors.seek(0)
            trace = without_words(errors.read().decode(errors="replace"))
            log.error("The reader ended with %s: %s", child.returncode, trace)
            raise UnreadableError(
                "The reader crashed on this file, which may be damaged. Try another copy of it."
            )
        result.seek(0)
        return result.read()


def _watch(child: "subprocess.Popen[bytes]", progress: OnPages, before_ocr: OnPages, seconds: float) -> None:
    assert child.stdout
    began = time.monotonic()
    process = psutil.Process(child.pid)
    done = pages = scans = 0
    for message in _messages(child.stdout):
        if "refusal" in message:
            raise UnreadableError(message["refusal"])
        was_scanning = bool(scans)
        done, pages, scans = message.get("progress", (done, pages, scans))
        if scans and not was_scanning:
            before_ocr(done, pages)
        progress(done, pages)
        scans_done = scans - (pages - done) if scans else 0
        allowed = seconds + done * SECONDS_A_PAGE + scans_done * SECONDS_A_SCAN
        if time.monotonic() - began > allowed:
            raise UnreadableError(
                f"The file took more than {allowed:,.0f} seconds to read, which is the limit."
            )
        with contextlib.suppress(psutil.Error):
            if process.memory_info().rss > MOST_MEMORY:
                raise UnreadableError(
                    f"The file needs more than {MOST_MEMORY // 2**20:,} MB of memory to read."
                )
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(SECONDS)


def _messages(pipe: IO[bytes]) -> Iterator[dict[str, Any]]:
    """Each line the child writes, and an empty one whenever it has been silent for a tick."""
    unread = b""
    with selectors.DefaultSelector() as selector:
        selector.register(pipe, selectors.EVENT_READ)
        while True:
            if not selector.select(TICK):
                yield {}
                continue
            if not (data := os.read(pipe.fileno(), 65536)):
                return
            *lines, unread = (unread + data).split(b"\n")
            yield from map(json.loads, lines)
