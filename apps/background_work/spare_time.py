"""Work that nobody waits for, which is done only while its queue has nothing else to do."""

from dataclasses import dataclass

from apps.background_work.registry import Row, WorkKind, kinds_on


@dataclass(frozen=True, kw_only=True)
class SpareTimeWorkKind(WorkKind[Row]):
    """A kind of work that gives way to the others on its queue. Only the supervisor's clock queues it.

    Its task works in short steps, and returns once `must_give_way`.
    """

    has_lease: bool = False

    def must_give_way(self) -> bool:
        return any(kind.count_waiting() for kind in kinds_on(self.queue))

    def requeue_abandoned(self) -> None:
        if self.unfinished().exists() and not self.must_give_way():
            super().requeue_abandoned()

    def count_waiting(self) -> int:
        """None is counted, or the health check would report a backlog that holds nobody up."""
        return 0
