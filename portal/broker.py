"""The broker through which django-q2 takes tasks from the database."""

import contextlib
import time
from typing import Any

from django.db import Error, connections
from django_q.brokers.orm import ORM


class PatientBroker(ORM):  # type: ignore[misc]
    """django-q2's database broker, made to wait out an outage.

    The original ends its process in one, and its cluster would lose the calls in flight.
    """

    def dequeue(self) -> Any:
        try:
            return super().dequeue()
        except Error:
            connections.close_all()
            time.sleep(1)
            return None

    def acknowledge(self, task_id: object) -> None:
        with contextlib.suppress(Error):  # a task that comes again does no harm
            super().acknowledge(task_id)
