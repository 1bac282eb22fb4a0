"""Ranks passages by words and meaning together. `benchmarks/search.py` measures the figures chosen here."""

import math
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from apps.bills.ranking import Ranker

MEANING_WEIGHT = 8  # of a cosine, where the best match by words counts 1
# The cosine from which a passage that shares no word with the query is evidence, for a short query and for
# a long one, which is somewhat like any prose. Each model has its own scale.
FLOORS = {"paraphrase-multilingual-MiniLM-L12-v2": (0.55, 0.72)}
LONGEST_SHORT_QUERY = 200  # characters


def floor_for(model: str, query: str) -> float:
    """A model whose scale is not known only reorders what the words have found."""
    short, long = FLOORS.get(PurePath(model).name, (math.inf, math.inf))
    return short if len(query) <= LONGEST_SHORT_QUERY else long


def best_by_both(
    ranker: Ranker,
    query: str,
    cosines: NDArray[np.float32],
    floor: float,
    among: NDArray[np.bool_],
    most: int,
) -> list[int]:
    """The places of the best passages `among` those allowed. `cosines` has NaN for one with no vector yet."""
    words = np.where(among, ranker.scores(query), 0)
    if words.any():
        words = words / words.max()
    has_vector = among & ~np.isnan(cosines)
    # One with no vector is taken to be as close in meaning as in words, so it is not pushed out meanwhile.
    meaning = np.where(has_vector, cosines, words * cosines[has_vector].max(initial=0))
    # The encoder is poor at names and numbers, so passages with every word come first, ranked by words.
    first = 2 + MEANING_WEIGHT + words
    scores = np.where(ranker.has_every_word(query), first, words + MEANING_WEIGHT * meaning)
    matches = np.flatnonzero((words > 0) | (has_vector & (cosines >= floor)))
    return [int(place) for place in matches[(-scores[matches]).argsort(kind="stable")[:most]]]
