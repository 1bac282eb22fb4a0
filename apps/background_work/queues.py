"""The django-q2 queues. Each has workers of its own, so that a long file never waits behind a run."""

from django.db import transaction
from django.utils import timezone
from django_q.conf import Conf
from django_q.models import OrmQ
from django_q.tasks import async_task

READING = "reading"
HOSTED = "runs"
LOCAL = "local"  # one worker serves it, so the local model is loaded once
EXPORTS = "exports"

# What each queue is for, in the words that users are shown.
QUEUES = {
    READING: "reading files",
    HOSTED: "runs on hosted models",
    LOCAL: "runs on the local model",
    EXPORTS: "exports",
}


def enqueue(queue: str, task: str, *arguments: str) -> None:
    """Has a worker call the function at the dotted path `task`, once the current transaction commits.

    The path is stored, so moving or renaming the function needs a migration like `0001_moved_tasks`.
    """
    transaction.on_commit(lambda: async_task(task, *arguments, cluster=queue))


def is_served_here(queue: str) -> bool:
    """Whether this process is one of its workers."""
    return bool(queue == Conf.CLUSTER_NAME)


def is_empty(queue: str) -> bool:
    """Whether no task waits in it. One that a worker has taken is locked, and does not count."""
    return not OrmQ.objects.filter(key=queue, lock__lte=timezone.now()).exists()
