from argparse import ArgumentParser
from typing import Any

from portal.management.serving import ServingCommand, web_server


class Command(ServingCommand):
    """`plenum web`, which starts the web server alone."""

    help = "Starts the site with no workers. `plenum worker` starts those, here or on other hosts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.add_web_arguments(parser)
        parser.add_argument("--bind", default="127.0.0.1", metavar="ADDRESS", help="default: 127.0.0.1")

    def handle(self, *args: Any, bind: str, port: int, **options: Any) -> None:
        self.supervise([web_server(bind, port)], (bind, port))
