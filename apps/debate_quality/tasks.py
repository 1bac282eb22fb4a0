"""Takes measurements on the exports' queue, a few seconds' worth at a time so that no memo waits long."""

import logging
import time
from collections.abc import Sequence
from typing import Any

from django.conf import settings

from apps.background_work.queues import EXPORTS
from apps.background_work.registry import WorkKind
from apps.debate_quality.measures import Embed, count_measures, similarity_measures, turns_of
from apps.debate_quality.models import QualityMeasurement, said_in
from apps.encoder import EncoderError, StillLoadingError, process
from apps.text.tracebacks import own_fault

log = logging.getLogger(__name__)

SLICE = 5.0  # seconds
MEASURING = WorkKind(
    queue=EXPORTS,
    task="apps.debate_quality.tasks.measure_waiting",
    task_arguments=lambda _: [],  # the task takes whichever are waiting
    unfinished=lambda: QualityMeasurement.objects.filter(taken=False).order_by("pk"),
    has_lease=False,  # two workers that take the same measurement store the same values
)


def measure_waiting() -> None:
    def embed(texts: Sequence[str]) -> Any:
        if not failures:  # a download that failed is not tried for every row
            try:
                return process.encode(settings.EMBEDDING_MODEL, texts, patience=SLICE)
            except EncoderError as error:
                failures.append(error)
        raise failures[0]

    failures: list[EncoderError] = []
    deadline = time.monotonic() + SLICE
    while time.monotonic() < deadline:
        row = MEASURING.unfinished().first()
        if row is None:
            return
        try:
            _measure(row, embed)
        except StillLoadingError:  # a download goes on by itself, and the supervisor queues this again
            return
        except Exception as error:
            log.exception("Measurement %s hit a fault.", row.pk)
            row.problem = own_fault(error)
        own = {name: getattr(row, name) for name in ("values", "decision", "embedded_by", "problem")}
        QualityMeasurement.objects.filter(pk=row.pk).update(taken=True, **own)


def _measure(row: QualityMeasurement, embed: Embed) -> None:
    debate = row.run or row.transcript
    assert debate
    turns = turns_of(said_in(debate))
    row.values, row.problem = count_measures(turns), ""
    if row.run:
        rates = row.run.procedure.comparable_result(row.run.outcome)._asdict()
        row.values["undecided"] = len(row.run.outcome.undecided) if row.run.outcome else 0
        row.decision = rates.pop("decision") or ""
        row.values |= {name: rate for name, rate in rates.items() if rate is not None}
    try:
        row.values |= similarity_measures(turns, embed)
        row.embedded_by = settings.EMBEDDING_MODEL if "responsiveness" in row.values else ""
    except StillLoadingError:
        raise
    except EncoderError as error:
        row.problem = f"Responsiveness was not measured. {error}"
