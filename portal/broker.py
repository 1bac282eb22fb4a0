"""The broker through which django-q2 takes tasks from the database."""

import os
import time
from typing import Any

from django.conf import settings
from django.db import Error, connections
from django_q.brokers.orm import ORM

from portal.supervisor import NO_MORE_WORK


class PatientBroker(ORM):  # type: ignore[misc]
    """django-q2's database broker, made to wait out an outage and to end a cluster that is idle.

    The original ends its process in an outage, and its cluster would lose the calls in flight.
    """

    def __init__(self, list_key: str | None = None) -> None:
        super().__init__(list_key)
        self._taken: list[int] = []
        self._last_busy = time.monotonic()

    def dequeue(self) -> Any:
        try:
            self._end_if_idle()
            tasks = super().dequeue()
        except Error:
            connections.close_all()
            time.sleep(1)
            return None
        self._taken += [pk for pk, _ in tasks or ()]
        return tasks

    def acknowledge(self, task_id: object) -> None:
        """Until its row is deleted, the cluster counts as busy."""
        while True:
            try:
                super().acknowledge(task_id)
                return
            except Error:
                connections.close_all()
                time.sleep(1)

    def _end_if_idle(self) -> None:
        """That gives its memory back. Only this process takes tasks, so none can begin meanwhile."""
        if self._taken:
            # A task's row is deleted when it ends.
            self._taken = list(self.get_connection().filter(pk__in=self._taken).values_list("pk", flat=True))
            self._last_busy = time.monotonic()
        elif time.monotonic() - self._last_busy > settings.IDLE_SECONDS:
            os.killpg(0, NO_MORE_WORK)
