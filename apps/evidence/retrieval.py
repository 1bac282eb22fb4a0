"""Searches documents by passage. Restrictions are enforced here, before anything reaches a prompt."""

import asyncio
import functools
import threading
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, TypeVar
from uuid import UUID

from django.conf import settings
from django.db import connections

from apps.bills.models import Bill
from apps.encoder import EncoderError
from apps.evidence.interface import DocumentOrigin, FoundPassage, Holdings
from apps.evidence.models import Document, Excerpt
from apps.evidence.queries import LONGEST_ENCODED, vector_of
from apps.evidence.voting_records import OVERFETCH, recalled

if TYPE_CHECKING:
    from apps.evidence.index import Index

KEPT_INDEXES = 4  # in each process
_BUILDING = threading.Lock()
T = TypeVar("T")


@functools.lru_cache(maxsize=KEPT_INDEXES)
def _index_of(documents: tuple[str, ...]) -> "Index":
    from apps.evidence.index import Index  # slow to load

    return Index(documents)


class StoredLibrary:
    """The `Library` that searches a run's documents in the database."""

    def __init__(self, holdings: Holdings, bill: UUID | None = None) -> None:
        self.holdings = holdings
        self._bill = bill
        self._documents = {document.id: document for document in holdings.papers}
        self.encoder_problem = ""  # why a search had to do without meaning, if one had to
        self.lacked_meaning = False

    async def search(self, query: str, names: Collection[str], most: int) -> Sequence[FoundPassage]:
        allowed = [document.id for document in self.holdings.open_to(names)]
        return await _in_own_thread(lambda: self.find(query, allowed, most))

    async def past_votes(self, query: str, names: Collection[str], most: int) -> Sequence[FoundPassage]:
        allowed = [document.id for document in self.holdings.open_to(names, record=True)]

        def find() -> list[FoundPassage]:
            found = []
            for row in self._rows(query, allowed, most * OVERFETCH):
                if text := recalled(row.votes or {}, names, row.text):
                    found.append(self._found(row).model_copy(update={"text": text}))
            return found[:most]

        return await _in_own_thread(find)

    async def web_is_open(self) -> bool:
        return await _in_own_thread(lambda: self._bill is not None and open_to_the_web(self._bill))

    def find(self, query: str, allowed: Sequence[str], most: int) -> list[FoundPassage]:
        return [self._found(row) for row in self._rows(query, allowed, most)]

    def _rows(self, query: str, allowed: Sequence[str], most: int) -> list[Excerpt]:
        if not allowed:
            return []
        best = self._best(query, allowed, most)
        rows = Excerpt.objects.defer("stems", "vector").in_bulk(best)
        return [rows[pk] for pk in best if pk in rows]

    def _best(self, query: str, allowed: Sequence[str], most: int) -> list[int]:
        model = settings.EMBEDDING_MODEL
        finished = Document.objects.filter(pk__in=allowed, embedded_by=model).order_by()
        embedded = list(finished.values_list("pk", flat=True))
        if len(embedded) < len(allowed):
            self.lacked_meaning = True
        with _BUILDING:
            index = _index_of(tuple(sorted(self._documents)))
            index.load_vectors(model, embedded)
        if embedded and query.strip() and len(query) <= LONGEST_ENCODED:
            try:
                return index.best_by_both(query, allowed, most, model, vector_of(query, model))
            except EncoderError as error:
                self.encoder_problem = str(error)
                self.lacked_meaning = True
        return index.best_by_words(query, allowed, most)

    def _found(self, row: Excerpt) -> FoundPassage:
        document = self._documents[str(row.document_id)]
        origin = document.model_dump(include=set(DocumentOrigin.model_fields))
        return FoundPassage(
            **origin,
            text=row.text,
            place=row.place,
            address=row.get_absolute_url(),
            restricted=bool(document.readers),
        )


def open_to_the_web(bill: UUID) -> bool:
    """Read afresh each time, since a bill can be made private while a run is under way."""
    return Bill.objects.filter(pk=bill, private=False, confidential=False).exists()


async def _in_own_thread(find: Callable[[], T]) -> T:
    """Not on the journal's own thread, whose heartbeat must go on while an index is built."""

    def closing() -> T:
        try:
            return find()
        finally:
            connections.close_all()

    return await asyncio.to_thread(closing)
