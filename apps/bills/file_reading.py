"""Reading a stored file in the background. Prints of bills and evidence documents share this."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from django.db.models import QuerySet

from apps.accounts.outages import outage_behind
from apps.background_work.attempts import Attempt, RetriedWorkKind
from apps.background_work.queues import READING
from apps.bills import overtaking
from apps.bills.files import StorageError, on_disk
from apps.bills.models import ReadableFile
from apps.reader.document import VERSION, Reading, UnreadableError
from apps.reader.sandbox import read_in_sandbox
from apps.text.tracebacks import own_fault

log = logging.getLogger(__name__)

RENEW_EVERY = 0.5  # seconds
T = TypeVar("T", bound=ReadableFile)
ShowProgress = Callable[[int, int], None]  # is given the pages done, and the pages in all


def reading_of(model: type[T], task: str) -> RetriedWorkKind[T]:
    """The work of reading one model's files."""
    return RetriedWorkKind(
        queue=READING,
        task=task,
        unfinished=lambda: model._default_manager.filter(status=model.Status.READING).order_by("created"),
        lease=timedelta(seconds=40),
        most_attempts=3,
        given_up="The reader stopped each time it tried this file. It may be damaged.",
    )


class _NotHeldError(Exception):
    """The file has been deleted, or another attempt has taken it over."""


class _MustWaitError(Exception):
    """The file is a long scan, which may not overtake the one before it."""


class _Watch:
    """Follows one reading. To stop the sandbox, its methods raise."""

    def __init__(self, attempt: Attempt[Any], turn: overtaking.Turn, show: ShowProgress) -> None:
        self._attempt, self._turn, self._show = attempt, turn, show
        self._renewed = 0.0

    def progress(self, done: int, pages: int) -> None:
        self._show(done, pages)
        if self._turn.scans_left:
            self._turn.scans_left = pages - done
        if time.monotonic() - self._renewed > RENEW_EVERY:
            self._renew(done, pages)
            overtaking.start_a_waiting_file()

    def before_ocr(self, done: int, pages: int) -> None:
        self._renew(done, pages)
        if not overtaking.may_scan(self._turn, pages - done):
            raise _MustWaitError

    def _renew(self, done: int, pages: int) -> None:
        self._renewed = time.monotonic()
        if not self._attempt.renew(pages_read=done, pages=pages or None):
            raise _NotHeldError


def try_to_read(
    kind: RetriedWorkKind[T], pk: str, store: Callable[[T, QuerySet[T], Reading], None], show: ShowProgress
) -> None:
    """Makes one attempt. `store` is given a query that finds the row only while this attempt holds it."""
    if attempt := kind.claim(pk):
        with overtaking.taking_turn(pk) as turn:
            _read(attempt, store, _Watch(attempt, turn, show))


def _read(attempt: Attempt[T], store: Callable[[T, QuerySet[T], Reading], None], watch: _Watch) -> None:
    row = attempt.row
    try:
        with on_disk(row.file) as path:
            reading = read_in_sandbox(
                path, **row.wanted._asdict(), progress=watch.progress, before_ocr=watch.before_ocr
            )
        store(row, attempt.held, reading)
    except _NotHeldError:
        return
    except _MustWaitError:
        attempt.hand_back()
    except KeyboardInterrupt:  # no fault of the file's, so the next command may start on it at once
        attempt.hand_back()
        raise
    except StorageError as error:
        log.exception("File %s could not be fetched.", row.pk)
        if attempt.is_last:  # until then, it is tried again once its lease runs out
            attempt.fail(str(error))
    except UnreadableError as error:
        attempt.fail(str(error))
    except Exception as error:
        if outage_behind(error):
            raise  # it is read again once its lease runs out
        log.exception("File %s hit a fault in the reader.", row.pk)
        attempt.fail(own_fault(error))


def columns_once_read(reading: Reading) -> dict[str, Any]:
    return {
        "status": ReadableFile.Status.READY,
        "pages": reading.pages,
        "pages_read": (reading.pages or 0) - len(reading.unread),
        "warnings": list(reading.warnings),
        "reader_version": VERSION,
        "language": reading.language,
    }
