"""The kinds of job there are. Apps above the journal register theirs when they load."""

from collections.abc import Callable

from apps.journal.interface import Work
from apps.journal.models import Job

LOADERS: dict[str, Callable[[Job], Work]] = {}
REPLAYED_EXACTLY: set[str] = set()


def register_kind(kind: str, load: Callable[[Job], Work], *, replayed_exactly: bool = False) -> None:
    """`load` reads what the job needs from the database, so that its work need not.

    After an upgrade, a job asks again whatever question has changed. One whose page is drawn from its events
    must be `replayed_exactly`, and so pauses instead, to go on as a fork.
    """
    LOADERS[kind] = load
    if replayed_exactly:
        REPLAYED_EXACTLY.add(kind)
