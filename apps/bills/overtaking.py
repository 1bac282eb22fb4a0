"""Lets small files overtake a long one, with no second worker.

A reading mostly waits for its sandbox. So once it has gone on for a while, its worker starts the smallest
waiting file in a thread beside it. If that proves to be a long scan too, it is put back before any OCR.
"""

import contextlib
import logging
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db import connections
from django.db.models import F, Q
from django.utils import timezone
from django.utils.module_loading import import_string

from apps.background_work import queues
from apps.background_work.registry import kinds_on
from apps.bills.files import size_of

log = logging.getLogger(__name__)

HEAD_START = 1.0  # seconds, within which most files are read
# Scans never take every place, so one is always left for a file that has its text.
MOST_AT_ONCE, MOST_SCANS_AT_ONCE = 3, 2
FEW_PAGES = 2  # a scan this short may overtake any other


@dataclass
class Turn:
    """One file's time with this worker."""

    thread: threading.Thread | None = None  # None for the file that the queue gave it
    began: float = field(default_factory=time.monotonic)
    scans_left: int = 0  # pages that still need OCR


_turns: dict[str, Turn] = {}  # by the file's id
_sizes: dict[str, int] = {}  # of waiting files, since a remote storage is slow to ask
_lock = threading.RLock()


@contextlib.contextmanager
def taking_turn(pk: str) -> Iterator[Turn]:
    """The queue's own task ends only after those that overtook it, so that the next task waits for them."""
    with _lock:
        turn = _turns.setdefault(pk, Turn())
    if turn.thread:
        yield turn
        return
    try:
        yield turn
    finally:
        with _lock:
            _turns.pop(pk, None)
    while thread := _any_thread():
        thread.join()
    _sizes.clear()


def may_scan(turn: Turn, pages: int) -> bool:
    """Whether a file that proves to need OCR on so many pages may go on now."""
    with _lock:
        if turn.thread and pages > _longest_scan_to_overtake():
            return False
        turn.scans_left = pages
        return True


def start_a_waiting_file() -> None:
    """Does nothing if there is no room, or in a command that reads only its own file."""
    if not queues.is_served_here(queues.READING):
        return
    with _lock:
        has_newcomer = any(time.monotonic() - turn.began < HEAD_START for turn in _turns.values())
        if has_newcomer or len(_turns) >= MOST_AT_ONCE:
            return
        if waiting := list(_waiting_files()):
            _, pk, task = min(waiting)
            thread = threading.Thread(target=_read, args=(task, pk), daemon=True)
            _turns[pk] = Turn(thread)
            thread.start()


def _longest_scan_to_overtake() -> int:
    scans = [turn.scans_left for turn in _turns.values() if turn.scans_left]
    if len(scans) >= MOST_SCANS_AT_ONCE:
        return 0
    return max(FEW_PAGES, sum(scans) // 2)


def _waiting_files() -> Iterator[tuple[int, str, str]]:
    """Each one's size, id and task. The row of one that was put back says how many pages it has left."""
    is_short = Q(pages__lte=F("pages_read") + _longest_scan_to_overtake())
    for kind in kinds_on(queues.READING):
        rows = kind.unfinished().filter(Q(pages=None) | is_short, lease_until__lte=timezone.now())
        for row in rows.only("file"):
            pk = str(row.pk)
            if pk not in _sizes:
                _sizes[pk] = size_of(row.file)
            if pk not in _turns:
                yield _sizes[pk], pk, kind.task


def _read(task: str, pk: str) -> None:
    try:
        import_string(task)(pk)
    except Exception:  # it is read again once its lease runs out
        log.exception("The reading of file %s was cut short.", pk)
    finally:
        connections.close_all()  # those of this thread
        with _lock:
            del _turns[pk]


def _any_thread() -> threading.Thread | None:
    with _lock:
        return next((turn.thread for turn in _turns.values() if turn.thread), None)
