"""Stores calls and counts them on their job's row. In SQL, as the ORM costs more CPU than a call."""

from collections.abc import Sequence

from django.db import DEFAULT_DB_ALIAS, connections

from apps.journal.models import Call, Job, Outcome

FIELDS = [field for field in Call._meta.concrete_fields if not field.primary_key]
COLUMNS = ", ".join(f'"{field.column}"' for field in FIELDS)
INSERT = f"INSERT INTO {Call._meta.db_table} ({COLUMNS}) VALUES ({', '.join(['%s'] * len(FIELDS))})"


def store_calls(held: Job, calls: Sequence[Call]) -> bool:
    """False if the job has another holder now. The caller opens the transaction."""
    added = {
        "answered": sum(call.outcome == Outcome.ANSWERED for call in calls),
        "failed": sum(call.outcome in (Outcome.REFUSED, Outcome.UNUSABLE) for call in calls),
        "sent": sum(call.attempts > 0 and not call.tool for call in calls),
        "estimated": sum(call.estimated for call in calls),
        "spent": sum(call.cost for call in calls),
        "input_tokens": sum(call.input_tokens for call in calls),
        "cached_tokens": sum(call.cached_tokens for call in calls),
        "output_tokens": sum(call.output_tokens for call in calls),
    }
    counting = ", ".join(f"{name} = {name} + %s" for name in added)
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {Job._meta.db_table} SET {counting}, fruitless_claims = 0 WHERE id = %s AND epoch = %s",
            [*added.values(), Job._meta.pk.get_db_prep_save(held.pk, connection), held.epoch],
        )
        if not cursor.rowcount:
            return False
        rows = [[f.get_db_prep_save(getattr(call, f.attname), connection) for f in FIELDS] for call in calls]
        cursor.executemany(INSERT, rows)
    return True
