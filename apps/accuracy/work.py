"""Hands a stored measurement to the journal as a function it can run."""

from typing import Any

from apps.accuracy.default_model import unseat
from apps.accuracy.fitness.check import check
from apps.accuracy.fitness.measures import FitnessResult
from apps.accuracy.identity import current_prompts
from apps.accuracy.models import Measurement
from apps.accuracy.plan import MeasurementOptions, MeasurementPlan
from apps.journal.interface import Journal, Work
from apps.journal.models import Job
from apps.journal.outages import retry_through_outage

KIND = "measurement"


def load(job: Job) -> Work:
    found = Measurement.objects.get(pk=job.pk)
    plan = MeasurementPlan(
        found.spec, found.benchmark, MeasurementOptions.model_validate(found.order), job.seed
    )
    simulation = plan.simulation

    async def work(journal: Journal) -> dict[str, Any]:
        result = await simulation.run(journal) if simulation else await check(journal, plan.order.short)
        if isinstance(result, FitnessResult) and not result.passed:
            await retry_through_outage(unseat, plan.spec)
        return {**result.model_dump(mode="json"), "prompts": current_prompts()}

    return work
