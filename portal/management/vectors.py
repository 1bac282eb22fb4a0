"""Prepares evidence for search by meaning in a command, which has no worker to do it."""

from collections.abc import Callable, Iterable
from uuid import UUID

from django.conf import settings

from apps.encoder import EncoderError
from apps.evidence.models import Excerpt
from apps.evidence.vectors import embed_some, without_vectors
from portal.management.pages import showing_pages


def embed_here(document_ids: Iterable[UUID | str], say: Callable[[str], None]) -> None:
    """A model that cannot be had is no failure of the command, since search by words still works."""
    documents = without_vectors().filter(pk__in=list(document_ids))
    total = (
        Excerpt.objects.filter(document__in=documents).exclude(embedded_by=settings.EMBEDDING_MODEL).count()
    )
    if total:
        say(f"Passages to prepare for search by meaning: {total:,}. The first time, this downloads a model.")
    done = 0
    try:
        with showing_pages() as progress:
            for document in documents:
                while count := embed_some(document):
                    done += count
                    progress(done, total)
    except EncoderError as error:
        say(f"Search is by words only. {error}")
