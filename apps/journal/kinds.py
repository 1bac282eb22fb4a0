"""The kinds of job there are. Apps above the journal register theirs when they load."""

from collections.abc import Callable

from apps.journal.interface import Work
from apps.journal.models import Job

LOADERS: dict[str, Callable[[Job], Work]] = {}


def register_kind(kind: str, load: Callable[[Job], Work]) -> None:
    """`load` reads what the job needs from the database, so that its work need not."""
    LOADERS[kind] = load
