"""Claiming a row under a lease, so that another worker tries again if this one dies, but not for ever."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Generic

from django.db.models import F, QuerySet
from django.utils import timezone

from apps.background_work.registry import Row, WorkKind

FAILED = "failed"


@dataclass(frozen=True, kw_only=True)
class RetriedWorkKind(WorkKind[Row]):
    """A kind of work that is tried a few times, and then given up.

    Its rows have the columns `attempts`, `lease_until`, `error` and `status`, which may be "failed".
    """

    lease: timedelta
    most_attempts: int
    given_up: str  # the error that users see once every attempt has been cut short

    def claim(self, pk: str) -> "Attempt[Row] | None":
        """Starts an attempt. None if the row is finished, gone, held by another worker or now given up."""
        unfinished = self.unfinished().filter(pk=pk)
        free = unfinished.filter(lease_until__lte=timezone.now())
        if not free.update(attempts=F("attempts") + 1, lease_until=timezone.now() + self.lease):
            return None
        row = unfinished.first()
        if row is None:
            return None
        attempt = Attempt(self, row, row.serializable_value("attempts"))
        if attempt.number > self.most_attempts:
            attempt.fail(self.given_up)
            return None
        return attempt


@dataclass(frozen=True)
class Attempt(Generic[Row]):
    """One worker's try at one row. Its methods change nothing once a later attempt has claimed the row."""

    kind: RetriedWorkKind[Row]
    row: Row
    number: int  # from 1

    @property
    def is_last(self) -> bool:
        return self.number >= self.kind.most_attempts

    @property
    def held(self) -> QuerySet[Row]:
        """A query that finds the row only while this attempt still holds it."""
        return self.kind.unfinished().filter(pk=self.row.pk, attempts=self.number)

    def renew(self, **progress: Any) -> bool:
        """Extends the lease, and stores any other columns given. False if the row is no longer held."""
        return bool(self.held.update(lease_until=timezone.now() + self.kind.lease, **progress))

    def hand_back(self) -> None:
        """Frees the row at once, and does not count this attempt."""
        self.held.update(attempts=F("attempts") - 1, lease_until=timezone.now())

    def fail(self, error: str) -> None:
        self.held.update(status=FAILED, error=error)
