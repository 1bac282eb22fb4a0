from argparse import ArgumentParser
from typing import Any

from apps.accuracy.plan import MeasurementOptions
from portal.management.measuring import MeasuringCommand


class Command(MeasuringCommand):
    """`plenum check_model`, which runs the fitness check on a model."""

    help = "Runs the fitness check, which sends no bill. Exits 0 if it finished, pass or fail."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--short", action="store_true", help="a sample of about a third of the cases")

    def order(self, options: dict[str, Any]) -> tuple[None, MeasurementOptions]:
        return None, MeasurementOptions(short=options["short"])
