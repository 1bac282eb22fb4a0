"""Reports a supervisor's processes to the database, where every host can see them."""

import socket
from collections.abc import Sequence
from datetime import timedelta

from django.core.management.base import CommandError
from django.utils import timezone
from django.utils.crypto import salted_hmac

from apps.operations.models import Process
from portal.supervisor import SupervisedProcess

KEPT = timedelta(hours=1)  # so that an admin sees what went silent


class Heartbeat:
    """One supervisor's regular report that its processes are alive."""

    def __init__(self, children: Sequence[SupervisedProcess]) -> None:
        self._children = children
        self._started = timezone.now()
        self._mark = salted_hmac("hosts", "", algorithm="sha256").hexdigest()

    def check_key(self) -> None:
        if other := Process.alive().exclude(key_mark=self._mark).first():
            raise CommandError(
                f"{other.host} uses this database with another secret key. "
                "Give every host the same PLENUM_SECRET_KEY, or share the data folder."
            )

    def beat(self) -> None:
        now = timezone.now()
        own = {"host": socket.gethostname(), "key_mark": self._mark, "started": self._started, "seen": now}
        Process.objects.bulk_create(
            [Process(id=c.id, role=c.role, restarts=c.restarts, **own) for c in self._children if c.steady],
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["seen", "restarts"],
        )

    def forget_the_silent(self) -> None:
        Process.objects.filter(seen__lt=timezone.now() - KEPT).delete()

    def leave(self) -> None:
        Process.objects.filter(pk__in=[child.id for child in self._children]).delete()
