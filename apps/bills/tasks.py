"""Reads prints on their own queue, so that a long file never waits behind a run, nor a run behind it."""

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django_q.tasks import async_task

from apps.bills.attempts import QUEUE, Show, abandoned, attempt, once_read
from apps.bills.models import Bill, Print, StoredSection
from apps.bills.reading.document import Reading

print_read = Signal()  # with `print_id`, once its reading is stored


def hint(print_: Print) -> None:
    transaction.on_commit(lambda: async_task("apps.bills.tasks.read_print", str(print_.pk), cluster=QUEUE))


def requeue_abandoned() -> None:
    if print_ := abandoned(Print):
        hint(print_)


def read_print(print_id: str, show: Show = lambda *_: None) -> None:
    attempt(Print, print_id, _store, show)


def _store(print_: Print, held: QuerySet[Print], reading: Reading) -> None:
    rows = [StoredSection.of(print_, position, section) for position, section in enumerate(reading.sections)]
    own = {"languages": list(reading.languages), "drawable": reading.drawable, "turns": reading.turns}
    with transaction.atomic():
        if held.update(**once_read(reading), **own):
            StoredSection.objects.bulk_create(rows)
            transaction.on_commit(lambda: print_read.send_robust(Print, print_id=print_.pk))
            if reading.title:
                Bill.objects.filter(pk=print_.bill_id, titled_by_user=False).update(title=reading.title)
