from argparse import ArgumentParser
from typing import Any

from apps.background_work.queues import QUEUES
from portal.management.serving import ServingCommand, clusters


class Command(ServingCommand):
    """`plenum worker`, which starts workers alone."""

    help = "Starts workers with no site. Any number may share one database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.add_worker_arguments(parser)
        parser.add_argument("--queues", default=",".join(QUEUES), help="default: %(default)s")

    def handle(self, *args: Any, queues: str, workers: int, **options: Any) -> None:
        children = clusters([name.strip() for name in queues.split(",")], workers)
        self.stdout.write(f"Starting workers for: {', '.join(child.role for child in children)}.")
        self.stdout.flush()
        self.supervise(children)
