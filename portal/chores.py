"""What is done on a clock. Not by django-q2's scheduler, which dies with its cluster."""

import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from django.db import connections
from django_q.models import Task

from apps.background_work.registry import WORK_KINDS
from apps.deletion import retention
from apps.experiments.ab import dispatch
from apps.overview import news
from apps.personas import uploads

log = logging.getLogger(__name__)

AFTER_A_FAILURE = 5.0


@dataclass
class Chore:
    """A function that is called at an interval, and again soon if it fails."""

    work: Callable[[], object]
    every: float  # seconds
    due: float = -math.inf

    def do_if_due(self) -> None:
        if time.monotonic() >= self.due:
            try:
                self.work()
                self.due = time.monotonic() + self.every
            except Exception:
                log.exception(
                    "%s.%s failed, and will be tried again.", self.work.__module__, self.work.__name__
                )
                connections.close_all()
                self.due = time.monotonic() + max(AFTER_A_FAILURE, self.every / 60)


def do_chores() -> None:
    """For ever, on a host that has workers. Each is safe to do on many hosts at once."""
    mail = [Chore(news.mail_the_unseen, 60)]
    threading.Thread(target=_keep_doing, args=[mail], daemon=True).start()  # as a mail server may hang
    _keep_doing(worker_chores())


def _keep_doing(chores: Sequence[Chore]) -> None:
    while True:
        for chore in chores:
            chore.do_if_due()
        time.sleep(max(0, min(chore.due for chore in chores) - time.monotonic()))


def worker_chores() -> list[Chore]:
    return [
        *(Chore(kind.requeue_abandoned, 2) for kind in WORK_KINDS),
        Chore(dispatch.advance_all, 2),
        Chore(uploads.discard_stale, 60),
        Chore(forget_failed_tasks, 60),
        Chore(retention.expire, 3_600),
    ]


def forget_failed_tasks() -> None:
    """django-q2 keeps their error messages, which may quote a bill."""
    Task.objects.all().delete()
