"""Measurements and benchmarks belong to the whole site, so only its admins change them."""

import datetime
from collections.abc import Sequence
from functools import partial

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.models import User
from apps.accuracy.backtests.importing import read_benchmark
from apps.accuracy.backtests.survey_files import SurveyOptions
from apps.accuracy.identity import subject_of
from apps.accuracy.models import Benchmark, Measurement
from apps.accuracy.plan import MeasurementPlan
from apps.accuracy.work import KIND
from apps.journal.actions import check_waiting, create_job
from apps.journal.events import lock_all
from apps.journal.models import Job
from apps.reader.big_imports import parse_import
from apps.tables.grids import NamedBytes, too_large
from apps.tables.problems import TableError
from apps.tables.sizes import unpacked_size

LARGEST_IMPORT = 100 * 2**20
MOST_FILES = 20


@transaction.atomic
def start_measurement(actor: User, plan: MeasurementPlan, *, queue: bool = True) -> Measurement:
    access.require_site_admin(actor)
    check_waiting(actor, KIND)
    spec = plan.checked().spec
    job = create_job(
        actor,
        None,
        KIND,
        specs={"cheap": spec, "strong": spec},
        seed=plan.seed,
        concurrency=spec.concurrency,
        caps=plan.caps,
        queue=queue,
    )
    measurement = Measurement.objects.create(
        job=job, subject=subject_of(spec), benchmark=plan.benchmark, order=plan.order.model_dump(mode="json")
    )
    audit.record(actor, "start", measurement, None)
    return measurement


def check_size(sizes: Sequence[int]) -> None:
    if len(sizes) > MOST_FILES:
        raise ValidationError(f"That is {len(sizes)} files, and the limit is {MOST_FILES}.")
    if sum(sizes) > LARGEST_IMPORT:
        raise ValidationError(str(too_large("This import", sum(sizes), LARGEST_IMPORT)))


def import_benchmark(
    actor: User,
    benchmark: Benchmark,
    files: Sequence[NamedBytes],
    questions: NamedBytes | None,
    options: SurveyOptions,
    since: datetime.date | None,
) -> Benchmark:
    """With `questions` it is a survey, and else recorded votes. All or nothing."""
    access.require_site_admin(actor)
    if Benchmark.objects.filter(slug=benchmark.slug).exists():
        raise ValidationError({"slug": f"There is already a benchmark called “{benchmark.slug}”."})
    if questions and (len(files) > 1 or since):
        raise ValidationError("A survey has one file of respondents, and no date.")
    if not questions and any(options):
        raise ValidationError("Those options are for a survey, which also needs its file of questions.")
    size = unpacked_size(*files, *filter(None, [questions]))
    try:
        read = parse_import(partial(read_benchmark, files, questions, options, since), size)
    except TableError as error:
        raise ValidationError(["Nothing was imported.", *error.problems]) from error
    benchmark.kind, benchmark.summary, benchmark.notes = read.kind, read.summary, read.notes
    benchmark.stored = read.stored
    with transaction.atomic():
        benchmark.save()
        audit.record(actor, "import", benchmark, None)
    return benchmark


@transaction.atomic
def delete_benchmark(actor: User, benchmark: Benchmark) -> None:
    """With its backtests' calls, whose prompts hold the respondents' traits."""
    access.require_site_admin(actor)
    audit.record(actor, "delete", benchmark, None)
    jobs = Job.objects.filter(measurement__benchmark=benchmark)
    lock_all(jobs)
    jobs.delete()
    benchmark.delete()
