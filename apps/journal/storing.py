"""Stores calls and events, and counts them on their job. In SQL, as the ORM costs more CPU than a call."""

import functools
from collections.abc import Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models

from apps.journal.models import Call, CallOutcome, Event, Job

ROWS_PER_STATEMENT = 40  # older SQLite takes 999 values
JOBS = Job._meta.db_table


def update_job_row(held: Job, calls: Sequence[Call], events: Sequence[Event], **values: Any) -> bool:
    """Adds the calls to the job's totals, numbers the events and sets the `values`.

    Returns False, and changes nothing, if another worker now holds the job.
    """
    added = {
        "answered": sum(call.outcome == CallOutcome.ANSWERED for call in calls),
        "failed": sum(call.outcome in (CallOutcome.REFUSED, CallOutcome.UNUSABLE) for call in calls),
        "sent": sum(call.attempts > 0 and not call.tool for call in calls),
        "estimated": sum(call.estimated for call in calls),
        "spent": sum(call.cost for call in calls),
        "set_aside": -sum(call.set_aside for call in calls),
        "input_tokens": sum(call.input_tokens for call in calls),
        "cached_tokens": sum(call.cached_tokens for call in calls),
        "output_tokens": sum(call.output_tokens for call in calls),
        "last_seq": len(events),
    }
    if calls:
        values["fruitless_claims"] = 0
    changes = ", ".join([*(f"{name} = {name} + %s" for name in added), *(f"{name} = %s" for name in values)])
    connection = connections[DEFAULT_DB_ALIAS]
    given = [
        _job_field(name).get_db_prep_save(value, connection)
        for name, value in (values | {"id": held.pk}).items()
    ]
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {JOBS} SET {changes} WHERE id = %s AND epoch = %s", [*added.values(), *given, held.epoch]
        )
        if not cursor.rowcount:
            return False
        if events:
            cursor.execute(f"SELECT last_seq FROM {JOBS} WHERE id = %s", given[-1:])
            for seq, event in enumerate(events, cursor.fetchone()[0] - len(events) + 1):
                event.job_id = held.pk
                event.seq = seq
                event.key = event.key or f"#{seq}"
    return True


def insert(rows: Sequence[Call] | Sequence[Event]) -> None:
    """Inserts many rows to a statement, as each gives up the interpreter while the database is locked."""
    connection = connections[DEFAULT_DB_ALIAS]
    for start in range(0, len(rows), ROWS_PER_STATEMENT):
        own = rows[start : start + ROWS_PER_STATEMENT]
        opening, fields = _inserting(type(rows[0]))
        placeholders = f"({', '.join(['%s'] * len(fields))})"
        values = [f.get_db_prep_save(getattr(row, f.attname), connection) for row in own for f in fields]
        with connection.cursor() as cursor:
            cursor.execute(opening + ", ".join([placeholders] * len(own)), values)


@functools.cache
def _inserting(model: type[models.Model]) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ", fields


def _job_field(name: str) -> Any:
    return Job._meta.get_field(name)
