"""Documents go through the bill reader, on its queue."""

from django.db import transaction
from django.db.models import QuerySet
from django_q.tasks import async_task

from apps.bills.attempts import QUEUE, Show, abandoned, attempt, once_read
from apps.evidence.excerpts import cuts_of
from apps.evidence.models import Document, Excerpt
from apps.reader.document import Reading, UnreadableError


def hint(document: Document) -> None:
    transaction.on_commit(
        lambda: async_task("apps.evidence.tasks.read_document", str(document.pk), cluster=QUEUE)
    )


def requeue_abandoned() -> None:
    if document := abandoned(Document):
        hint(document)


def read_document(document_id: str, show: Show = lambda *_: None) -> None:
    attempt(Document, document_id, store, show)


def store(document: Document, held: QuerySet[Document], reading: Reading) -> None:
    from apps.bills.ranking import stems  # slow to load

    rows = [
        Excerpt(
            document=document, position=n, stems=" ".join(stems(cut.text, reading.language)), **cut._asdict()
        )
        for n, cut in enumerate(cuts_of(reading.sections), 1)
    ]
    if not rows:
        raise UnreadableError("There are no words in this file.")
    with transaction.atomic():
        if held.update(**once_read(reading)):
            Excerpt.objects.bulk_create(rows)
