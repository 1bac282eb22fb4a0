"""Ranks texts against a query by BM25, on the stems of their words."""

import itertools
import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import bm25s
import numpy as np
import Stemmer
from bm25s import stopwords
from numpy.typing import NDArray

logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets itself to DEBUG

WORD = re.compile(r"\w+")
# Left out of queries, or every text would match one.
COMMON = {"en": frozenset(stopwords.STOPWORDS_EN_PLUS), "nl": frozenset(stopwords.STOPWORDS_DUTCH)}


def stems(text: str, language: str, without: Collection[str] = ()) -> list[str]:
    words = [
        word for word in WORD.findall(unicodedata.normalize("NFKC", text).casefold()) if word not in without
    ]
    try:
        found: list[str] = Stemmer.Stemmer(language or "en").stemWords(words)
    except KeyError:  # a language with no stemmer
        return words
    return found


def query_stems(text: str, languages: Collection[str]) -> list[str]:
    """Its distinct stems in any of the languages, less their commonest words."""
    common = frozenset[str]().union(*(COMMON.get(language or "en", ()) for language in languages))
    return list(dict.fromkeys(stem for each in sorted(languages) for stem in stems(text, each, common)))


class Ranker:
    """A search index over a list of texts."""

    def __init__(self, stemmed: Iterable[Sequence[str]], languages: Collection[str]) -> None:
        self._languages = languages
        self._index = bm25s.BM25()
        # As numbers, or a large library's words would all be in memory at once.
        numbers: defaultdict[str, int] = defaultdict(itertools.count().__next__)
        # "_" stands in for an empty text, and for no texts at all.
        texts = [[numbers[stem] for stem in text or ["_"]] for text in stemmed]
        if not texts:
            texts = [[numbers["_"]]]
        self._size = len(texts)
        self._index.index((texts, dict(numbers)), show_progress=False)

    @classmethod
    def of(cls, texts: Iterable[str], language: str) -> "Ranker":
        return cls((stems(text, language) for text in texts), [language])

    def scores(self, query: str) -> NDArray[np.float32]:
        """Each text's score, which is 0 if it shares no word with the query."""
        known = [stem for stem in query_stems(query, self._languages) if stem in self._index.vocab_dict]
        return np.asarray(self._index.get_scores(known)) if known else np.zeros(self._size, np.float32)

    def has_every_word(self, query: str) -> NDArray[np.bool_]:
        """For each text, whether it has all the query's words. The commonest do not count."""
        words = [word for word in WORD.findall(query) if query_stems(word, self._languages)]
        has = np.full(self._size, bool(words))
        for word in words:
            has &= self.scores(word) > 0
            if not has.any():
                break
        return has

    def best(self, query: str, most: int, among: NDArray[np.bool_] | None = None) -> list[int]:
        """The places of texts that share a word with the query, the best first."""
        scores = self.scores(query)
        if not scores.any():
            return []
        matches = np.flatnonzero(scores > 0 if among is None else (scores > 0) & among)
        return [int(place) for place in matches[(-scores[matches]).argsort(kind="stable")[:most]]]
