import datetime
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from apps.accounts.actions import command_line_actor
from apps.accuracy.actions import check_size, import_benchmark
from apps.accuracy.backtests.content import Survey
from apps.accuracy.backtests.survey_files import SurveyOptions
from apps.accuracy.models import Benchmark
from apps.tables.grids import NamedBytes
from portal.management.base import PlenumCommand
from portal.management.files import check_readable


class Command(PlenumCommand):
    """`plenum import_benchmark`, which stores a survey or recorded votes for backtests."""

    help = "Stores recorded votes or, with --questions, a survey, and prints its baselines. All or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", type=Path, nargs="+", metavar="FILE", help="respondents or votes, as CSV, XLSX or JSON")
        add("--benchmark", required=True, metavar="SLUG")
        add("--name", default="", help="default: the short name")
        add("--source", default="", help="who collected it")
        add(
            "--since",
            type=datetime.date.fromisoformat,
            metavar="DATE",
            help="default: the latest 30%% of votes",
        )
        add("--questions", type=Path, metavar="FILE", help="a survey's codes and wording")
        add("--only", action="append", default=[], metavar="COLUMN=VALUE", help="chooses among the questions")
        add("--columns", default="", metavar="A,B", help="the traits that personas are told")
        add("--groups", default="", metavar="A,B", help="traits to compare groups by; default: the party")
        add("--weight", default="", metavar="COLUMN")
        add("--area", default="", metavar="NAME", help="where the respondents live")

    def handle(self, *args: Any, files: list[Path], **given: Any) -> None:
        paths = [*files, *filter(None, [given["questions"]])]
        for path in paths:
            check_readable(path)
        check_size([path.stat().st_size for path in paths])
        benchmark = Benchmark(
            name=given["name"] or given["benchmark"], slug=given["benchmark"], source=given["source"]
        )
        read = [NamedBytes(path.name, path.read_bytes()) for path in paths]
        questions = read.pop() if given["questions"] else None
        actor, _ = command_line_actor("command-line")
        try:
            benchmark.clean_fields(exclude={"kind", "summary", "notes", "stored"})
            import_benchmark(actor, benchmark, read, questions, SurveyOptions.of(given), given["since"])
        except ValidationError as error:
            raise CommandError("\n".join(error.messages)) from error
        for line in (f"The benchmark {benchmark.slug} has {benchmark.summary}.", *benchmark.notes):
            self.stdout.write(line)
        self._print_baselines(benchmark)

    def _print_baselines(self, benchmark: Benchmark) -> None:
        from apps.accuracy.backtests.baselines import of_survey, of_votes  # slow to load

        content = benchmark.content
        if isinstance(content, Survey):
            truth, baselines = of_survey(content)
        else:
            truth, baselines = of_votes(content, dict.fromkeys(content.parties, 1))
        for name, guess in baselines.items():
            scores = truth.score(guess)
            line = f"{name}: {scores.accuracy:.1%} right"
            # A vote's topline needs seats, which only a backtest's chamber gives.
            if isinstance(content, Survey):
                line += f", topline error {scores.topline_error * 100:.1f} points"
            self.stdout.write(f"{line}.")
