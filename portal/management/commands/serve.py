from argparse import ArgumentParser
from typing import Any

from apps.background_work.queues import QUEUES
from portal.management.serving import ServingCommand, clusters, web_server


class Command(ServingCommand):
    """`plenum serve`, which starts the web server and a worker for each queue."""

    help = "Starts the site and its workers on 127.0.0.1. Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.add_web_arguments(parser)
        self.add_worker_arguments(parser)

    def handle(self, *args: Any, port: int, workers: int, **options: Any) -> None:
        self.supervise([web_server("127.0.0.1", port), *clusters(list(QUEUES), workers)], ("127.0.0.1", port))
