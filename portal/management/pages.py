"""Shows on a terminal how far the reading of a file has got."""

import contextlib
import sys
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def showing_pages() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=None)
        yield lambda done, pages: bar.update(task, completed=done, total=pages or None)
