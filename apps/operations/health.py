"""The state of the queues and their workers, for users, admins and monitors."""

from collections import Counter
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from apps.accounts.outages import FULL, disk_is_full
from apps.bills import attempts
from apps.bills.models import Print
from apps.debate_quality.models import QualityMeasurement
from apps.evidence.models import Document
from apps.exports import tasks as exports
from apps.exports.models import Export
from apps.journal import queues
from apps.journal.models import ACTIVE, SHELVED, Job
from apps.operations.models import Process

WEB = "web"
WORK = {
    attempts.QUEUE: "reading files",
    queues.HOSTED: "runs on hosted models",
    queues.LOCAL: "runs on the local model",
    exports.QUEUE: "exports",
}


class QueueState(NamedTuple):
    name: str
    work: str
    workers: int
    working: int
    waiting: int


def state_of_queues() -> list[QueueState]:
    workers, found = Counter(Process.alive().values_list("role", flat=True)), []
    for name, work in WORK.items():
        working = _unfinished(name).values("pk").filter(lease_until__gt=timezone.now()).count()
        if name == attempts.QUEUE:
            working += Document.objects.filter(status="reading", lease_until__gt=timezone.now()).count()
        found.append(QueueState(name, work, workers[name], working, _waiting(name)))
    return found


def troubles() -> list[str]:
    """Why work is not moving. It is one query while every queue has a worker."""
    served = set(Process.alive().values_list("role", flat=True))
    stalled = ", ".join(work for name, work in WORK.items() if name not in served and _waiting(name))
    idle = f"No worker is running for {stalled}. That work waits, and goes on when a site admin starts one."
    return [idle] * bool(stalled) + [f"{FULL} Work goes on when there is room."] * disk_is_full()


def in_pages(request: HttpRequest) -> dict[str, object]:
    return {"troubles": SimpleLazyObject(troubles)}


def _waiting(name: str) -> int:
    unheld = _unfinished(name).filter(lease_until__lte=timezone.now()).count()
    if name == attempts.QUEUE:
        return unheld + Document.objects.filter(status="reading", lease_until__lte=timezone.now()).count()
    return unheld + (QualityMeasurement.objects.filter(taken=False).count() if name == exports.QUEUE else 0)


def _unfinished(name: str) -> QuerySet[Any]:
    if name == attempts.QUEUE:
        return Print.objects.filter(status=Print.Status.READING)
    if name == exports.QUEUE:
        return Export.objects.filter(status=Export.Status.WAITING)
    return Job.objects.filter(queue=name, status__in=ACTIVE).exclude(lease_until=SHELVED)
