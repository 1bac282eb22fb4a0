"""The kinds of background work. Each app registers its own, for the supervisor and the health check."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Generic, TypeVar

from django.db.models import Model, QuerySet
from django.utils import timezone

from apps.background_work import queues

GRACE = timedelta(seconds=2)  # for a worker to claim a row, before the row counts as abandoned
Row = TypeVar("Row", bound=Model)


def _its_id(row: Model) -> Sequence[str]:
    return [str(row.pk)]


@dataclass(frozen=True, kw_only=True)
class WorkKind(Generic[Row]):
    """One kind of background work: the rows that need it, and the task that does it."""

    queue: str
    task: str  # the dotted path of the function that a worker calls
    unfinished: Callable[[], QuerySet[Row]]  # in the order in which they are queued again
    task_arguments: Callable[[Row], Sequence[str]] = _its_id
    has_lease: bool = True  # a worker holds a row until the time in its `lease_until`

    def enqueue(self, row: Row | None = None) -> None:
        """Queues the task. One that finds its own rows needs none."""
        arguments = () if row is None else self.task_arguments(row)
        queues.enqueue(self.queue, self.task, *arguments)

    def requeue_abandoned(self) -> None:
        """Queues one row whose task was lost or whose worker died.

        It waits for an empty queue, since until then the row's own task may still be to come.
        """
        abandoned = self.unfinished()
        if self.has_lease:
            abandoned = abandoned.filter(lease_until__lt=timezone.now() - GRACE)
        row = abandoned.first()
        if row is not None and queues.is_empty(self.queue):
            self.enqueue(row)

    def count_waiting(self) -> int:
        if not self.has_lease:
            return self.unfinished().count()
        return self.unfinished().filter(lease_until__lte=timezone.now()).count()

    def count_working(self) -> int:
        if not self.has_lease:
            return 0
        return self.unfinished().filter(lease_until__gt=timezone.now()).count()


WORK_KINDS: list[WorkKind[Any]] = []


def register(kind: WorkKind[Any]) -> None:
    """Of the kinds that share a queue, the first to be registered is the first to be queued again."""
    WORK_KINDS.append(kind)


def kinds_on(queue: str) -> list[WorkKind[Any]]:
    return [kind for kind in WORK_KINDS if kind.queue == queue]
