"""What `check_model` and `backtest` share."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management.base import CommandError

from apps.accounts.actions import command_line_actor
from apps.accounts.models import User
from apps.accuracy.actions import start_measurement
from apps.accuracy.models import Benchmark, Measurement
from apps.accuracy.plan import MeasurementOptions, MeasurementPlan
from apps.journal import leases
from apps.journal.actions import LARGEST_SEED, Caps, cap_job, caps_of, resume_job
from apps.journal.models import Status
from apps.llm.catalogue import choose_model, destination
from apps.procedures.forms import checked
from apps.procedures.settings import Settings
from portal.management.base import PlenumCommand
from portal.management.files import check_writable
from portal.management.progress import outlook, work_with_progress


class MeasuringCommand(PlenumCommand):
    """A command that measures a model: it plans or resumes the job, works it, and prints the result."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("model", nargs="?", metavar="PROVIDER:ID", help="or a profile's short name")
        add("--json", type=Path, metavar="OUT", help="write the result here, not to standard output")
        add("--seed", type=int, default=1, metavar="N", help="draws the sample")
        add("--max-cost", metavar="DOLLARS", help="pause before it could spend more")
        add("--max-calls", metavar="N")
        add("--estimate", action="store_true", help="say what it would take, and send nothing")
        add("--resume", metavar="ID", help="go on with a paused one, under any new caps")
        add("--workspace", default="command-line", metavar="SLUG", help="whose model profiles to use")

    def order(self, options: dict[str, Any]) -> tuple[Benchmark | None, MeasurementOptions]:
        raise NotImplementedError

    def handle(self, *args: Any, **options: Any) -> None:
        if bool(options["model"]) == bool(options["resume"]) or (options["resume"] and options["estimate"]):
            raise CommandError("Name a model as PROVIDER:ID, or else give --resume.")
        if not 0 <= options["seed"] <= LARGEST_SEED:
            raise CommandError(f"A seed is from 0 to {LARGEST_SEED}.")
        if options["json"]:
            check_writable(options["json"])
        actor, workspace = command_line_actor(options["workspace"])
        if options["resume"]:
            measurement = _resumed(actor, options)
        else:
            spec = choose_model(workspace, options["model"], any_local=True)
            plan = MeasurementPlan(
                spec, *self.order(options), options["seed"], _caps(options, Caps())
            ).checked()
            forecast = plan.forecast
            self._say(f"Up to {forecast.calls[1]:,} calls to {destination(spec)}. {plan.estimate.sent}")
            self._say(outlook(forecast, plan.caps))
            if options["estimate"]:
                return self._write(forecast.as_json(), options["json"])
            measurement = start_measurement(actor, plan, queue=False)
        work_with_progress(measurement.job)
        measurement = Measurement.listed().get(pk=measurement.pk)
        self._write(measurement.as_json(), options["json"])
        job = measurement.job
        if job.status != Status.FINISHED:
            advice = f" Go on with: --resume {job.pk}" if job.can_resume else ""
            raise CommandError(f"It is {job.status}. {job.reason}{advice}")
        return self._sum_up(measurement)

    def _sum_up(self, measurement: Measurement) -> None:
        if fitness := measurement.fitness:
            for row in fitness.rows.values():
                self._say(f"{row.measure.title}: {row.share}; {row.measure.threshold:.0%} is needed.")
            self._say(
                f"{measurement.spec.name} {'passed' if fitness.passed else 'failed'} the fitness check."
            )
        elif backtest := measurement.backtest:
            best = backtest.best
            self._say(f"Accuracy: {backtest.accuracy}. {best.name}: {best.same.accuracy:.1%}.")

    def _say(self, text: str) -> None:
        self.stderr.write(text, str)

    def _write(self, result: dict[str, Any], path: Path | None) -> None:
        text = json.dumps(result, ensure_ascii=False, indent=1)
        if path:
            path.write_text(text + "\n", encoding="utf-8")
        else:
            self.stdout.write(text)


def _caps(options: dict[str, Any], before: Caps) -> Caps:
    given = {name: options[name] for name in Caps._fields if options[name] is not None}
    settings = checked(Settings, before._asdict() | given)
    return Caps(settings.max_cost, settings.max_calls)


def _resumed(actor: User, options: dict[str, Any]) -> Measurement:
    try:
        measurement = Measurement.listed().get(pk=UUID(options["resume"]))
    except (Measurement.DoesNotExist, ValueError):
        raise CommandError(f"There is no check or backtest {options['resume']}.") from None
    job = measurement.job
    before = caps_of(job)
    caps = _caps(options, before)
    if caps != before:
        cap_job(actor, job, caps)
    if job.can_resume:
        resume_job(actor, job, queue=False)
    leases.await_expiry(job)
    return measurement
