"""The sandbox's process. It takes one order as JSON, reports in JSON lines and writes one result."""

import contextlib
import gc
import json
import os
import resource
import sys
import time
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from apps.reader.document import UnreadableError
from apps.reader.limits import MOST_MEMORY


def main() -> None:
    order = json.load(sys.stdin)
    news = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # whatever a library prints is not news
    # The parent watches real use. This stops one sudden leap, and leaves room for memory never touched.
    with contextlib.suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (3 * MOST_MEMORY, 3 * MOST_MEMORY))
    reported = 0.0

    def progress(*counts: int) -> None:
        nonlocal reported
        if time.monotonic() - reported > 0.2 or counts[0] == counts[1]:
            reported = time.monotonic()
            print(
                json.dumps({"progress": counts}), file=news
            )  # fails, and so ends this, if the parent has gone

    try:
        with os.fdopen(order["result"], "wb") as result:
            result.write(_read(order, progress) if order["task"] == "read" else _draw(order))
    except UnreadableError as error:
        print(json.dumps({"refusal": str(error)}), file=news)
    except MemoryError:
        print(json.dumps({"refusal": "The file needs too much memory to read."}), file=news)


def _read(order: dict[str, Any], progress: Any) -> bytes:
    # A reading is millions of small objects, which the collector would otherwise walk again and again.
    gc.set_threshold(200_000, 50, 50)
    from apps.reader.reading import read_file

    reading = read_file(Path(order["path"]), language=order["language"], progress=progress)
    return to_json(reading)


def _draw(order: dict[str, Any]) -> bytes:
    from apps.reader.page_pictures import draw_page

    return draw_page(order["path"], order["page"], order["turn"], order["marks"])


if __name__ == "__main__":
    main()
    os._exit(0)  # tearing down a large reading takes longer than writing it
