"""Reads prints on their own queue, so that a long file never waits behind a run, nor a run behind it."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from django.db import transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal
from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task

from apps.bills.models import Bill, Print, StoredSection
from apps.bills.reading.document import VERSION, Reading, UnreadableError
from apps.bills.reading.sandbox import read_apart

log = logging.getLogger(__name__)

QUEUE = "reading"
LEASE = timedelta(seconds=40)
MOST_ATTEMPTS = 3
print_read = Signal()  # with `print_id`, once its reading is stored


def hint(print_: Print) -> None:
    transaction.on_commit(lambda: async_task("apps.bills.tasks.read_print", str(print_.pk), cluster=QUEUE))


def requeue_abandoned() -> None:
    if not OrmQ.objects.filter(key=QUEUE, lock__lte=timezone.now()).exists():
        overdue = timezone.now() - timedelta(seconds=2)
        if print_ := _unread().filter(lease_until__lt=overdue).order_by("created").first():
            hint(print_)


def read_print(print_id: str, show: Callable[[int, int], None] = lambda *_: None) -> None:
    free = _unread().filter(pk=print_id, lease_until__lte=timezone.now())
    if not free.update(attempts=F("attempts") + 1, lease_until=timezone.now() + LEASE):
        return
    print_ = Print.objects.select_related("bill").get(pk=print_id)
    held = _unread().filter(pk=print_id, attempts=print_.attempts)
    reported = 0.0

    def progress(done: int, pages: int) -> None:
        nonlocal reported
        show(done, pages)
        if time.monotonic() - reported > 0.5:
            reported = time.monotonic()
            held.update(pages_read=done, pages=pages or None, lease_until=timezone.now() + LEASE)

    try:
        if print_.attempts > MOST_ATTEMPTS:
            raise UnreadableError("The reader stopped each time it tried this file. It may be damaged.")
        reading = read_apart(Path(print_.file.path), language=print_.wanted_language, progress=progress)
        _store(print_, held, reading)
    except UnreadableError as error:
        held.update(status=Print.Status.FAILED, error=str(error))
    except Exception as error:
        log.exception("Print %s hit a fault in the reader.", print_id)
        message = f"Plenum's reader hit a fault of its own on this file ({type(error).__name__})."
        held.update(status=Print.Status.FAILED, error=message)


def _unread() -> QuerySet[Print]:
    return Print.objects.filter(status=Print.Status.READING)


def _store(print_: Print, held: QuerySet[Print], reading: Reading) -> None:
    rows = [StoredSection.of(print_, position, section) for position, section in enumerate(reading.sections)]
    with transaction.atomic():
        if held.update(
            status=Print.Status.READY,
            pages=reading.pages,
            pages_read=(reading.pages or 0) - len(reading.unread),
            warnings=list(reading.warnings),
            reader_version=VERSION,
            language=reading.language,
            languages=list(reading.languages),
            drawable=reading.drawable,
            turns=reading.turns,
        ):
            StoredSection.objects.bulk_create(rows)
            transaction.on_commit(lambda: print_read.send_robust(Print, print_id=print_.pk))
            if reading.title:
                Bill.objects.filter(pk=print_.bill_id, titled_by_user=False).update(title=reading.title)
