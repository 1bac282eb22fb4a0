"""Documents go through the bill reader, on its queue."""

from django.db import transaction
from django.db.models import QuerySet

from apps.bills.file_reading import ShowProgress, columns_once_read, reading_of, try_to_read
from apps.evidence.excerpts import excerpts_of
from apps.evidence.models import Document, Excerpt
from apps.reader.document import Reading, UnreadableError

DOCUMENT_READING = reading_of(Document, task="apps.evidence.tasks.read_document")


def read_document(document_id: str, show: ShowProgress = lambda *_: None) -> None:
    try_to_read(DOCUMENT_READING, document_id, store, show)


def store(document: Document, held: QuerySet[Document], reading: Reading) -> None:
    from apps.bills.ranking import stems  # slow to load

    rows = [
        Excerpt(
            document=document,
            position=n,
            stems=" ".join(stems(excerpt.text, reading.language)),
            **excerpt._asdict(),
        )
        for n, excerpt in enumerate(excerpts_of(reading.sections), 1)
    ]
    if not rows:
        raise UnreadableError("There are no words in this file.")
    with transaction.atomic():
        if held.update(**columns_once_read(reading)):
            Excerpt.objects.bulk_create(rows)
