"""Gives each passage its vector of meaning, in a worker's spare time. Until then it is found by its words."""

import base64
import logging
import time
from datetime import timedelta
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, QuerySet
from django.utils import timezone

from apps.background_work.queues import EXPORTS
from apps.background_work.spare_time import SpareTimeWorkKind
from apps.encoder import EncoderError, StillLoadingError, process
from apps.evidence.models import Document, EncoderFailure, Excerpt

if TYPE_CHECKING:
    from apps.encoder.bert import Matrix

log = logging.getLogger(__name__)

AT_ONCE = 8  # passages, which is about a second's work
SLICE = 5.0  # seconds
RETRY_AFTER = timedelta(minutes=15)
STORED_AS = "<f2"  # half precision moves a cosine by less than 0.001


def without_vectors() -> QuerySet[Document]:
    """The documents that the site's embedding model has not finished, the newest first."""
    readable = Document.objects.filter(status=Document.Status.READY, withdrawn=False)
    return readable.exclude(embedded_by=settings.EMBEDDING_MODEL).order_by("-created")


def failures() -> QuerySet[EncoderFailure]:
    return EncoderFailure.objects.filter(model=settings.EMBEDDING_MODEL)


def _due() -> QuerySet[Document]:
    recent_failure = failures().filter(happened__gt=timezone.now() - RETRY_AFTER)
    return without_vectors().filter(~Exists(recent_failure))


EMBEDDING = SpareTimeWorkKind(
    queue=EXPORTS,
    task="apps.evidence.vectors.embed_waiting",
    task_arguments=lambda _: [],  # the task takes whichever are waiting
    unfinished=_due,
)


def embed_waiting() -> None:
    deadline = time.monotonic() + SLICE
    while time.monotonic() < deadline and not EMBEDDING.must_give_way():
        document = _due().first()
        if document is None:
            return
        try:
            embed_some(document, patience=SLICE)
        except StillLoadingError:  # a download goes on by itself, and holds up no memo
            return
        except EncoderError as error:
            log.warning("Evidence is searched by words only. %s", error)


def embed_some(document: Document, patience: float | None = None) -> int:
    """Stores the vectors of a few more passages, and says how many: 0 once the document is finished.

    Raises EncoderError, which is also kept for the library's pages.
    """
    model = settings.EMBEDDING_MODEL
    stored = Document.objects.filter(pk=document.pk)
    rows = list(document.excerpts.exclude(embedded_by=model).only("document", "text")[:AT_ONCE])
    if not rows:
        stored.update(embedded_by=model)
        return 0
    try:
        vectors = process.encode(model, [row.text for row in rows], patience)
    except StillLoadingError:
        raise
    except EncoderError as error:
        failure = {"problem": str(error), "happened": timezone.now()}
        EncoderFailure.objects.update_or_create(model=model, defaults=failure)
        raise
    for row, vector in zip(rows, vectors, strict=True):
        row.vector, row.embedded_by = packed(vector), model
    with transaction.atomic():
        stored.update(embedded_by="")  # an earlier model's vectors are no longer whole
        Excerpt.objects.bulk_update(rows, ["vector", "embedded_by"])
        failures().delete()
    return len(rows)


def packed(vector: "Matrix") -> str:
    """As text, which backups and both databases keep alike."""
    return base64.b64encode(vector.astype(STORED_AS).tobytes()).decode()


def unpacked(text: str) -> "Matrix":
    import numpy as np  # slow to load

    return np.frombuffer(base64.b64decode(text), STORED_AS).astype(np.float32)


def why_by_words(documents: QuerySet[Document]) -> str:
    """What a page says if some of these documents cannot be searched by meaning."""
    count = without_vectors().filter(pk__in=documents.values("pk")).count()
    if not count:
        return ""
    which = "1 document is" if count == 1 else f"{count:,} documents are"
    if failure := failures().first():
        minutes = RETRY_AFTER // timedelta(minutes=1)
        again = f"Plenum tries again every {minutes} minutes."
        return f"{which} searched by words only, not by meaning. {failure.problem} {again}"
    return f"{which} searched by words only for now. Search by meaning is being prepared in the background."
