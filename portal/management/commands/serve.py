import http.client
import logging
import math
import signal
import socket
import time
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import DatabaseError

from apps.accounts.setup import setup_path
from apps.bills import attempts
from apps.bills import tasks as reading
from apps.desk import retention
from apps.experiments.ab import dispatch
from apps.journal import queues
from apps.library import tasks as documents
from apps.measures import tasks as measures
from apps.personas import uploads
from apps.reports import tasks as exports
from portal.management.base import PlenumCommand
from portal.supervisor import Child, supervised

log = logging.getLogger(__name__)

TICK = 0.25
SWEEP_EVERY = 2.0
EXPIRE_EVERY = 3_600


class Command(PlenumCommand):
    help = "Starts the site and its workers on 127.0.0.1. Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: 8000")
        parser.add_argument(
            "--workers", type=int, default=1, help="processes for runs; each hosts many at once (default: 1)"
        )

    def handle(self, *args: Any, port: int, workers: int, **options: Any) -> None:
        if not 1 <= workers <= 64:
            raise CommandError("--workers must be from 1 to 64.")
        check_port(port)
        children = [
            Child("The web server", ["web", str(port)]),
            Child("The reading worker", ["cluster", attempts.QUEUE]),
            Child("The export worker", ["cluster", exports.QUEUE]),
            Child("The local model's worker", ["cluster", queues.LOCAL]),
            *(Child(f"Run worker {n}", ["cluster", queues.HOSTED]) for n in range(1, workers + 1)),
        ]
        stopping: list[int] = []
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda received, frame: stopping.append(received))
        announced, swept, expired = False, 0.0, -math.inf
        with supervised(children) as lifeline:
            while not stopping:
                for child in children:
                    child.keep_alive(lifeline)
                if not announced and (announced := answers(port)):
                    self.announce(f"http://127.0.0.1:{port}")
                if time.monotonic() - swept > SWEEP_EVERY:
                    swept = time.monotonic()
                    sweep()
                if announced and time.monotonic() - expired > EXPIRE_EVERY:
                    expired = time.monotonic()
                    expire()
                time.sleep(TICK)
        self.stderr.write("Stopped. Unfinished runs go on when Plenum next starts.", style_func=str)

    def announce(self, address: str) -> None:
        self.stdout.write(f"Plenum is running at {address}/ with its data in {settings.PLENUM_HOME}")
        if path := setup_path():
            self.stdout.write(f"Create the first admin with this one-time link: {address}{path}")
        self.stdout.flush()


def check_port(port: int) -> None:
    if not 1 <= port <= 65535:
        raise CommandError("--port must be from 1 to 65535.")
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise CommandError(f"Port {port} is in use or not allowed. Choose another with --port.") from error


def answers(port: int) -> bool:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=2)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()


def sweep() -> None:
    """Done here because django-q2's own scheduler dies with its cluster."""
    try:
        queues.requeue_abandoned()
        reading.requeue_abandoned()
        documents.requeue_abandoned()
        exports.requeue_abandoned()
        dispatch.advance_all()
        measures.requeue_abandoned()
        uploads.discard_stale()
    except DatabaseError:
        log.exception("Abandoned work could not be queued again; this will be retried.")


def expire() -> None:
    try:
        retention.expire()
    except (DatabaseError, OSError):
        log.exception("What is past its time could not be deleted; this will be retried.")
