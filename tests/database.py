"""Puts the database back as it was between tests, far faster than flushing and loading it again."""

from django.db import connection, transaction

from portal.prepare import load_shipped_data


class Snapshot:
    """Every table as it is on a site's first start."""

    def __init__(self):
        load_shipped_data()
        self._tables = connection.introspection.django_table_names(only_existing=True)
        with transaction.atomic(), connection.cursor() as cursor:
            for table in self._tables:
                cursor.execute(f'CREATE TABLE "kept_{table}" AS SELECT * FROM "{table}"')

    def restore(self):
        with transaction.atomic(), connection.cursor() as cursor:
            for table in self._tables:
                cursor.execute(f'DELETE FROM "{table}"')
                cursor.execute(f'INSERT INTO "{table}" SELECT * FROM "kept_{table}"')
