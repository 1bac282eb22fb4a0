"""The index of some documents' passages that a process keeps in memory. It is slow to import."""

from collections.abc import Sequence
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from apps.bills.ranking import Ranker
from apps.evidence.fusion import best_by_both, floor_for
from apps.evidence.models import Document, Excerpt
from apps.evidence.vectors import unpacked


class Index:
    """The stems of these documents' passages, and such of their vectors as have been loaded."""

    def __init__(self, documents: tuple[str, ...]) -> None:
        self._numbers = {UUID(each): number for number, each in enumerate(documents)}
        excerpts = Excerpt.objects.filter(document__in=list(self._numbers)).order_by("pk")
        rows = list(excerpts.values_list("pk", "document", "stems"))
        languages = set(Document.objects.filter(pk__in=documents).values_list("language", flat=True))
        self._excerpts = [row[0] for row in rows]
        self._owners = np.array([self._numbers[row[1]] for row in rows])
        self._ranker = Ranker((row[2].split() for row in rows), languages)
        self._vectors: dict[tuple[str, UUID], tuple[NDArray[np.intp], NDArray[np.float32]]] = {}

    def load_vectors(self, model: str, documents: Sequence[UUID]) -> None:
        """Of documents that the model has finished. Each is read once."""
        for document in documents:
            if (model, document) in self._vectors:
                continue
            excerpts = Excerpt.objects.filter(document=document, embedded_by=model)
            if rows := dict(excerpts.values_list("pk", "vector")):
                places = np.flatnonzero(self._owners == self._numbers[document])
                places = np.array([place for place in places if self._excerpts[place] in rows])
                vectors = np.array([unpacked(rows[self._excerpts[place]]) for place in places])
                self._vectors[model, document] = (places, vectors)

    def best_by_words(self, query: str, allowed: Sequence[str], most: int) -> list[int]:
        return [self._excerpts[place] for place in self._ranker.best(query, most, self._among(allowed))]

    def best_by_both(
        self, query: str, allowed: Sequence[str], most: int, model: str, vector: NDArray[np.float32]
    ) -> list[int]:
        cosines = np.full(len(self._excerpts), np.nan, np.float32)
        for document in allowed:
            if loaded := self._vectors.get((model, UUID(document))):
                places, vectors = loaded
                cosines[places] = vectors @ vector
        best = best_by_both(self._ranker, query, cosines, floor_for(model, query), self._among(allowed), most)
        return [self._excerpts[place] for place in best]

    def _among(self, allowed: Sequence[str]) -> NDArray[np.bool_]:
        return np.isin(self._owners, [self._numbers[UUID(each)] for each in allowed])
