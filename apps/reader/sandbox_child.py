"""The sandbox's process. It takes one request as JSON, reports in JSON lines and writes one result."""

import contextlib
import gc
import json
import os
import pickle
import resource
import signal
import sys
import time
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from apps.reader.document import UnreadableError
from apps.reader.limits import MOST_MEMORY, SECONDS_AN_IMPORT
from apps.tables.problems import TableError


def main() -> None:
    request = json.load(sys.stdin)
    to_parent = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever a library prints must not reach the parent as a message
    # The parent watches real use. This stops one sudden leap, and leaves room for memory never touched.
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (3 * MOST_MEMORY, 3 * MOST_MEMORY))
    reported = 0.0

    def progress(*counts: int) -> None:
        nonlocal reported
        done, pages, scans = counts
        if time.monotonic() - reported > 0.2 or done == pages or scans:
            reported = time.monotonic()
            # This fails, and so ends the process, if the parent has gone.
            print(json.dumps({"progress": counts}), file=to_parent)

    try:
        with os.fdopen(request["result"], "wb") as result:
            result.write(TASKS[request["task"]](request, progress))
    except UnreadableError as error:
        print(json.dumps({"refusal": str(error)}), file=to_parent)
    except MemoryError:
        print(json.dumps({"refusal": "The file needs too much memory to read."}), file=to_parent)


def _read(request: dict[str, Any], progress: Any) -> bytes:
    # A reading is millions of small objects, which the collector would otherwise walk again and again.
    gc.set_threshold(200_000, 50, 50)
    from apps.reader.reading import read_file

    reading = read_file(
        Path(request["path"]), language=request["language"], numbering=request["numbering"], progress=progress
    )
    return to_json(reading)


def _papers(request: dict[str, Any], progress: Any) -> bytes:
    from apps.reader.amendment_papers.files import read_paper

    return to_json([read_paper(Path(path), progress) for path in request["paths"]])


def _draw(request: dict[str, Any], progress: Any) -> bytes:
    from apps.reader.page_pictures import draw_page

    return draw_page(request["path"], request["page"], request["turn"], request["marks"])


def _call(request: dict[str, Any], progress: Any) -> bytes:
    # It reports no progress, so it would not notice that its parent has gone.
    signal.alarm(SECONDS_AN_IMPORT + 10)
    gc.set_threshold(200_000, 50, 50)  # as for a reading
    with os.fdopen(request["call"], "rb") as call:
        function = pickle.load(call)
    try:
        return pickle.dumps(function())
    except TableError as error:
        return pickle.dumps(error)


TASKS = {"read": _read, "papers": _papers, "draw": _draw, "call": _call}

if __name__ == "__main__":
    main()
    os._exit(0)  # tearing down a large reading takes longer than writing it
