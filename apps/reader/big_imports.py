"""Keeps the parsing of a big import out of the web server.

One process serves every page and socket. Parsing there would stall them all, and Python would keep much of
the memory afterwards.
"""

import ctypes
import gc
import threading
from collections.abc import Callable
from typing import TypeVar

from apps.reader.document import UnreadableError
from apps.reader.sandbox import call_in_sandbox
from apps.tables.problems import TableError

T = TypeVar("T")

LARGEST_SMALL = 256 * 2**10  # bytes, which take about as long to parse as a process takes to start
MOST_AT_ONCE = 2
LONGEST_WAIT = 60  # seconds, for a turn
TURNS = threading.BoundedSemaphore(MOST_AT_ONCE)
_request = threading.local()  # a request has one thread from start to end


def parse_import(parse: Callable[[], T], size: int, *, take_turn: bool = True) -> T:
    """Returns what `parse` does. If `size` is big, it runs in the sandbox while this thread waits.

    `parse` is a `partial` of a function whose module needs no Django. Raises its TableError, or one that
    names a limit. A caller that holds a database lock must not wait, and so does not `take_turn`.
    """
    if size <= LARGEST_SMALL:
        return parse()
    if take_turn and not TURNS.acquire(timeout=LONGEST_WAIT):
        raise TableError("Plenum is busy with other big imports. Try this one again in a few minutes.")
    _request.had_a_big_import = True
    try:
        return call_in_sandbox(parse)
    except UnreadableError as error:
        raise TableError(str(error)) from error
    finally:
        if take_turn:
            TURNS.release()


def give_memory_back(**_: object) -> None:
    """Ends each request. Storing a big import frees memory that the C library would keep for good."""
    if not getattr(_request, "had_a_big_import", False):
        return
    _request.had_a_big_import = False
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # only glibc has it
        trim(0)
