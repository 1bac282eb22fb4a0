"""Scores evidence search on labelled queries: `.venv/bin/python -m benchmarks.search ../shared`.

It reports on the held-out half. Choose any figure in `apps/evidence/fusion.py` with `--tuning`, on the other.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from django.conf import settings

from apps.bills.ranking import Ranker
from apps.encoder import process
from apps.evidence.fusion import best_by_both, floor_for
from apps.evidence.vectors import packed, unpacked
from benchmarks.search_sets import Library, Query, Sets

SHOWN = 4  # the passages that a persona is shown, with a hosted model
DEPTH = 10  # for the reciprocal rank, and the most that a debater's search returns
WAYS = ("words", "meaning", "both")


class Searcher:
    """One library, ranked as `apps.evidence.index` ranks it."""

    def __init__(self, library: Library) -> None:
        texts = [each.text for each in library.passages]
        self.labels = [each.label for each in library.passages]
        self.ranker = Ranker.of(texts, library.language)
        vectors = process.encode(settings.EMBEDDING_MODEL, texts)
        self._vectors = np.array([unpacked(packed(each)) for each in vectors])

    def best(self, query: str) -> dict[str, list[int]]:
        cosines = self._vectors @ process.encode(settings.EMBEDDING_MODEL, [query])[0]
        floor, everything = floor_for(settings.EMBEDDING_MODEL, query), np.ones(len(cosines), bool)
        return {
            "words": self.ranker.best(query, DEPTH),
            "meaning": (-cosines).argsort()[:DEPTH].tolist(),
            "both": best_by_both(self.ranker, query, cosines, floor, everything, DEPTH),
        }


def recall(found: Sequence[str], wanted: frozenset[str]) -> float:
    """Of as many as could be shown."""
    return len(wanted.intersection(found[:SHOWN])) / min(SHOWN, len(wanted))


def reciprocal_rank(found: Sequence[str], wanted: frozenset[str]) -> float:
    return next((1 / rank for rank, label in enumerate(found, 1) if label in wanted), 0.0)


def with_interval(values: Sequence[float]) -> str:
    """The mean, and its 95% bootstrap interval over queries."""
    means = np.random.default_rng(1).choice(values, (5_000, len(values))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return f"{np.mean(values):.2f} ({low:.2f} to {high:.2f})"


def report(name: str, queries: list[Query], searchers: dict[str, Searcher]) -> None:
    print(f"{name}: {len(queries)} queries")
    found: dict[str, list[list[str]]] = {way: [] for way in WAYS}
    for query in queries:
        searcher = searchers[query.library]
        for way, places in searcher.best(query.text).items():
            found[way].append([searcher.labels[place] for place in places])
    for title, measure in ((f"recall at {SHOWN}", recall), ("MRR", reciprocal_rank)):
        scores = {
            way: [measure(labels, query.wanted) for labels, query in zip(found[way], queries, strict=True)]
            for way in WAYS
        }
        scores["gain"] = [both - words for both, words in zip(scores["both"], scores["words"], strict=True)]
        print(f"  {title}: " + ", ".join(f"{way} {with_interval(each)}" for way, each in scores.items()))


def report_unrelated(name: str, queries: list[Query], searchers: dict[str, Searcher]) -> None:
    by_words = by_both = added = 0
    for query in queries:
        searcher = searchers[query.library]
        best, words = searcher.best(query.text), searcher.ranker.scores(query.text)
        by_words += bool(best["words"])
        by_both += bool(best["both"])
        added += any(words[place] == 0 for place in best["both"][:SHOWN])
    print(f"Off the subject. {name}: {len(queries)} queries")
    print(f"  return anything: words {by_words}, both {by_both}; show a passage for meaning alone: {added}")


def main(shared: Path, tuning: bool) -> None:
    sets = Sets(shared)
    searchers = {name: Searcher(library) for name, library in sets.libraries.items()}
    half = slice(0 if tuning else 1, None, 2)
    for name, queries in sets.queries().items():
        report(name, queries[half], searchers)
    for name, queries in sets.off_the_subject().items():
        report_unrelated(name, queries[half], searchers)


if __name__ == "__main__":
    main(Path(sys.argv[1]), tuning="--tuning" in sys.argv[2:])
