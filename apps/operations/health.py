"""The state of the queues and their workers, for users, admins and monitors."""

from collections import Counter
from typing import NamedTuple

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from apps.accounts.outages import FULL, disk_is_full
from apps.background_work.queues import QUEUES
from apps.background_work.registry import kinds_on
from apps.operations.models import Process

WEB = "web"  # the role of a process that serves pages, and no queue


class QueueState(NamedTuple):
    """One queue's counts: its live workers, the rows that they hold, and the rows that wait."""

    name: str
    work: str
    workers: int
    working: int
    waiting: int


def state_of_queues() -> list[QueueState]:
    workers = Counter(Process.alive().values_list("role", flat=True))
    return [
        QueueState(name, work, workers[name], _working(name), _waiting(name)) for name, work in QUEUES.items()
    ]


def troubles() -> list[str]:
    """Why work is not moving. It is one query while every queue has a worker."""
    served = set(Process.alive().values_list("role", flat=True))
    stalled = ", ".join(work for name, work in QUEUES.items() if name not in served and _waiting(name))
    found = []
    if stalled:
        found.append(
            f"No worker is running for {stalled}. That work waits, and goes on when a site admin starts one."
        )
    if disk_is_full():
        found.append(f"{FULL} Work goes on when there is room.")
    return found


def in_pages(request: HttpRequest) -> dict[str, object]:
    """The context processor behind the banner on every page."""
    return {"troubles": SimpleLazyObject(troubles)}


def _working(queue: str) -> int:
    return sum(kind.count_working() for kind in kinds_on(queue))


def _waiting(queue: str) -> int:
    return sum(kind.count_waiting() for kind in kinds_on(queue))
