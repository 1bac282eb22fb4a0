"""Takes measurements on the exports' queue, a few seconds' worth at a time so that no memo waits long."""

import logging
import time
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django_q.models import OrmQ
from django_q.tasks import async_task

from apps.debate_quality.measures import Embed, counted, likeness, turns_of
from apps.debate_quality.models import QualityMeasurement, said_in
from apps.exports.tasks import QUEUE

log = logging.getLogger(__name__)

SLICE = 5.0  # seconds


def hint() -> None:
    transaction.on_commit(lambda: async_task("apps.debate_quality.tasks.measure_waiting", cluster=QUEUE))


def requeue_abandoned() -> None:
    queued = OrmQ.objects.filter(key=QUEUE, lock__lte=timezone.now())
    if QualityMeasurement.objects.filter(taken=False).exists() and not queued.exists():
        hint()


def measure_waiting() -> None:
    from apps.debate_quality.embedding import EmbeddingError, embedder  # slow to load

    def embed(texts: Sequence[str]) -> Any:
        if not failures:  # a download that failed is not tried for every row
            try:
                return embedder(settings.EMBEDDING_MODEL)(texts)
            except EmbeddingError as error:
                failures.append(error)
        raise failures[0]

    began, failures = time.monotonic(), list[EmbeddingError]()
    while time.monotonic() - began < SLICE and (
        row := QualityMeasurement.objects.filter(taken=False).order_by("pk").first()
    ):
        try:
            _measure(row, embed)
        except Exception as error:
            log.exception("Measurement %s hit a fault.", row.pk)
            row.problem = f"Plenum hit a fault of its own ({type(error).__name__})."
        own = {name: getattr(row, name) for name in ("values", "decision", "embedded_by", "problem")}
        QualityMeasurement.objects.filter(pk=row.pk).update(taken=True, **own)


def _measure(row: QualityMeasurement, embed: Embed) -> None:
    from apps.debate_quality.embedding import EmbeddingError  # slow to load

    debate = row.run or row.transcript
    assert debate
    turns = turns_of(said_in(debate))
    row.values, row.problem = counted(turns), ""
    if row.run:
        rates = row.run.procedure.comparable_result(row.run.outcome)._asdict()
        row.values["undecided"] = len(row.run.outcome.undecided) if row.run.outcome else 0
        row.decision = rates.pop("decision") or ""
        row.values |= {name: rate for name, rate in rates.items() if rate is not None}
    try:
        row.values |= likeness(turns, embed)
        row.embedded_by = settings.EMBEDDING_MODEL * ("responsiveness" in row.values)
    except EmbeddingError as error:
        row.problem = f"Responsiveness was not measured. {error}"
