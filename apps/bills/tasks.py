"""Reads prints on their own queue, so that a long file never waits behind a run, nor a run behind it."""

import time
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from apps.background_work import queues
from apps.bills.checking import DOUBTS, RIVALS
from apps.bills.file_reading import ShowProgress, columns_once_read, reading_of, try_to_read
from apps.bills.files import on_disk
from apps.bills.first_doubts import first_doubts
from apps.bills.matching import LEAST_MATCH, match_of
from apps.bills.models import Bill, Print, StoredSection
from apps.reader.document import Reading
from apps.reader.identity import identity_of
from apps.reader.sandbox import read_in_sandbox
from apps.reader.typed import as_typed

print_changed = Signal()  # with `bill_id`, once another of its prints is the current one
PRINT_READING = reading_of(Print, task="apps.bills.tasks.read_print")


def enqueue_title_reading(print_: Print) -> None:
    queues.enqueue(queues.READING, "apps.bills.tasks.read_title", str(print_.pk))


def read_print(print_id: str, show: ShowProgress = lambda *_: None) -> None:
    try_to_read(PRINT_READING, print_id, _store, show)


def await_reading(print_id: str, show: ShowProgress) -> None:
    """Reads it here, or waits for another process that is reading it."""
    while Print.objects.filter(pk=print_id, status=Print.Status.READING).exists():
        read_print(print_id, show)
        time.sleep(0.05)


def read_title(print_id: str) -> None:
    """Reads the title from the file of a print that an earlier version stored without one."""
    print_ = Print.objects.filter(pk=print_id).first()
    if print_ is None:
        return
    with on_disk(print_.file) as path:
        title = read_in_sandbox(path, language=print_.wanted_language, progress=lambda *_: None).title
    with transaction.atomic():
        if title and (bill := _locked_bill(print_)) and not bill.titled_by_user:
            bill.prints.filter(pk=print_id).update(title=title)
            if bill.ready_print() == print_:
                Bill.objects.filter(pk=bill.pk).update(title=title)


def announce(print_: Print) -> None:
    """The bill takes the title of its new current print, and its desk is told."""
    Bill.objects.filter(pk=print_.bill_id).update(title=print_.title)
    transaction.on_commit(lambda: print_changed.send_robust(Bill, bill_id=print_.bill_id))


def _store(print_: Print, held: QuerySet[Print], reading: Reading) -> None:
    """Stores the reading. A print that has little in common with the current one is held for staff."""
    if print_.bill.kind != Bill.Kind.BILL:
        reading = replace(reading, sections=as_typed(reading.sections))
    rows = [StoredSection.of(print_, position, section) for position, section in enumerate(reading.sections)]
    own = {"languages": list(reading.languages), "drawable": reading.drawable, "turns": reading.turns}
    own["stored_identity"] = identity_of(reading.sections, reading.masthead)
    own["stored_rivals"] = RIVALS.dump_python(list(reading.rivals), mode="json")
    own["stored_doubts"] = DOUBTS.dump_python(first_doubts(print_, reading), mode="json")
    current = print_.bill.ready_print()
    same_file = current is not None and current.file == print_.file
    match = match_of(current.read_sections(), reading.sections) if current and not same_file else None
    doubtful = match is not None and match < LEAST_MATCH
    standing = Print.Standing.HELD if doubtful else Print.Standing.ACCEPTED
    other_language = same_file and current is not None and current.language != reading.language
    with transaction.atomic():
        bill = _locked_bill(print_)
        if bill is None:
            return
        keeps_title = bill.titled_by_user or other_language or not reading.title
        print_.title = bill.title if keeps_title else reading.title
        if held.update(
            **columns_once_read(reading), **own, title=print_.title, match=match, standing=standing
        ):
            StoredSection.objects.bulk_create(rows)
            if not doubtful:
                announce(print_)


def _locked_bill(print_: Print) -> Bill | None:
    """None if it has been deleted meanwhile."""
    return Bill.objects.select_for_update(no_key=True).filter(pk=print_.bill_id).first()
