"""Gives a search's query its vector, in whichever process is searching."""

import logging
import time
from typing import TYPE_CHECKING

from apps.encoder import EncoderError, StillLoadingError, process
from apps.evidence.vectors import RETRY_AFTER

if TYPE_CHECKING:
    from apps.encoder.bert import Matrix

log = logging.getLogger(__name__)

# A longer query is searched by its words alone: it has plenty, and would take seconds to encode.
LONGEST_ENCODED = 3_000  # characters
PATIENCE = 30.0  # seconds, for the model to load

_failures: dict[str, tuple[float, str]] = {}  # by model: when to try it again, and what went wrong


def vector_of(query: str, model: str) -> "Matrix":
    """Raises EncoderError. A model that has failed is not tried again for every search."""
    retry_at, problem = _failures.get(model, (0.0, ""))
    if time.monotonic() < retry_at:
        raise EncoderError(problem)
    try:
        vector: Matrix = process.encode(model, [query], PATIENCE)[0]
    except StillLoadingError:
        raise
    except EncoderError as error:
        log.warning("Evidence is searched by words only. %s", error)
        _failures[model] = (time.monotonic() + RETRY_AFTER.total_seconds(), str(error))
        raise
    return vector
