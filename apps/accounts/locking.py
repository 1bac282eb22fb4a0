"""Changes to names, owners and site admins take turns, as each is checked against all the others."""

from django.db import connection

PEOPLE_LOCK = 1  # the number of PostgreSQL's advisory lock


def lock_people() -> None:
    """Held until the transaction ends. On SQLite, every transaction already waits for the one before."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [PEOPLE_LOCK])
