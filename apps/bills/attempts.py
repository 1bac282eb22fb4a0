"""One worker's attempt to read a stored file, under a lease that outlives no worker for long."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from django.db.models import F, QuerySet
from django.utils import timezone
from django_q.models import OrmQ

from apps.accounts.outages import outage_behind
from apps.bills.files import StorageError, on_disk
from apps.bills.models import ReadableFile
from apps.reader.document import VERSION, Reading, UnreadableError
from apps.reader.sandbox import read_in_sandbox

log = logging.getLogger(__name__)

QUEUE = "reading"
LEASE = timedelta(seconds=40)
MOST_ATTEMPTS = 3
T = TypeVar("T", bound=ReadableFile)
Show = Callable[[int, int], None]


def abandoned(model: type[T]) -> T | None:
    """The oldest file that waits while the queue is empty."""
    if OrmQ.objects.filter(key=QUEUE, lock__lte=timezone.now()).exists():
        return None
    overdue = timezone.now() - timedelta(seconds=2)
    return _unread(model).filter(lease_until__lt=overdue).order_by("created").first()


def attempt(model: type[T], pk: str, store: Callable[[T, QuerySet[T], Reading], None], show: Show) -> None:
    """`store` is given a query that finds the row only while this attempt still holds it."""
    free = _unread(model).filter(pk=pk, lease_until__lte=timezone.now())
    if not free.update(attempts=F("attempts") + 1, lease_until=timezone.now() + LEASE):
        return
    if (row := _unread(model).filter(pk=pk).first()) is None:
        return
    held = _unread(model).filter(pk=pk, attempts=row.attempts)
    reported = 0.0

    def progress(done: int, pages: int) -> None:
        nonlocal reported
        show(done, pages)
        if time.monotonic() - reported > 0.5:
            reported = time.monotonic()
            held.update(pages_read=done, pages=pages or None, lease_until=timezone.now() + LEASE)

    try:
        if row.attempts > MOST_ATTEMPTS:
            raise UnreadableError("The reader stopped each time it tried this file. It may be damaged.")
        with on_disk(row.file) as path:
            store(row, held, read_in_sandbox(path, language=row.wanted_language, progress=progress))
    except KeyboardInterrupt:  # no fault of the file's, so the next command may start on it at once
        held.update(attempts=F("attempts") - 1, lease_until=timezone.now())
        raise
    except StorageError as error:
        log.exception("File %s could not be fetched.", pk)
        if row.attempts >= MOST_ATTEMPTS:  # until then, it is tried again once its lease runs out
            held.update(status=ReadableFile.Status.FAILED, error=str(error))
    except UnreadableError as error:
        held.update(status=ReadableFile.Status.FAILED, error=str(error))
    except Exception as error:
        if outage_behind(error):
            raise  # it is read again once its lease runs out
        log.exception("File %s hit a fault in the reader.", pk)
        message = f"Plenum's reader hit a fault of its own on this file ({type(error).__name__})."
        held.update(status=ReadableFile.Status.FAILED, error=message)


def once_read(reading: Reading) -> dict[str, Any]:
    return {
        "status": ReadableFile.Status.READY,
        "pages": reading.pages,
        "pages_read": (reading.pages or 0) - len(reading.unread),
        "warnings": list(reading.warnings),
        "reader_version": VERSION,
        "language": reading.language,
    }


def _unread(model: type[T]) -> QuerySet[T]:
    return model._default_manager.filter(status=ReadableFile.Status.READING)
