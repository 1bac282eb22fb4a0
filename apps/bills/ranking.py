"""Ranks texts against a query by BM25, on the stems of their words."""

import logging
import re
import unicodedata
from collections.abc import Sequence

import bm25s
import Stemmer

logging.getLogger("bm25s").setLevel(logging.WARNING)  # it sets itself to DEBUG

WORD = re.compile(r"\w+")


def stems(text: str, language: str) -> list[str]:
    words = WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    try:
        found: list[str] = Stemmer.Stemmer(language or "en").stemWords(words)
    except KeyError:  # a language with no stemmer
        return words
    return found


class Ranker:
    def __init__(self, texts: Sequence[str], language: str) -> None:
        self._language = language
        self._index = bm25s.BM25()
        self._index.index([stems(text, language) or ["_"] for text in texts], show_progress=False)

    def best(self, query: str, most: int) -> list[int]:
        """The places of texts that share a word with the query, the best first."""
        known = [stem for stem in stems(query, self._language) if stem in self._index.vocab_dict]
        if not known:
            return []
        scores = self._index.get_scores(known)
        return [int(place) for place in (-scores).argsort(kind="stable")[:most] if scores[place] > 0]
