from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from apps.accuracy.models import Benchmark
from apps.accuracy.plan import USUAL_ITEMS, USUAL_VOTERS, MeasurementOptions, chamber_for
from portal.management.measuring import MeasuringCommand


class Command(MeasuringCommand):
    """`plenum backtest`, which scores a model against real answers."""

    help = "Has a model predict a benchmark's real answers, and scores it beside simple baselines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--benchmark", default="", metavar="SLUG")
        add("--items", type=int, default=USUAL_ITEMS, metavar="N", help="questions or motions to draw")
        add("--voters", type=int, default=USUAL_VOTERS, metavar="N", help="respondents, or largest parties")
        add("--chamber", default="", metavar="SLUG", help="the one that cast the votes")

    def order(self, options: dict[str, Any]) -> tuple[Benchmark, MeasurementOptions]:
        benchmark = Benchmark.objects.filter(slug=options["benchmark"]).first()
        if benchmark is None:
            known = (
                ", ".join(Benchmark.objects.values_list("slug", flat=True)) or "none; use import_benchmark"
            )
            raise CommandError(f"Name a --benchmark. There are: {known}.")
        if min(options["items"], options["voters"]) < 1:
            raise CommandError("--items and --voters are at least 1.")
        chamber = chamber_for(benchmark, options["chamber"])
        return benchmark, MeasurementOptions(items=options["items"], voters=options["voters"], house=chamber)
