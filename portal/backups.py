"""A backup: a zip of every table as JSON Lines, every stored file, and the secret key."""

import contextlib
import itertools
import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from portal.variables import env_text

FORMAT = 1
# Sign-ins, heartbeats and queued tasks, which a restored site does without.
NOT_BACKED_UP = ("sessions", "desk.Process", "library.EncoderFailure", "django_q")
BATCH = 200


class BackupContents(NamedTuple):
    """A count of what a backup holds."""

    rows: int
    files: int
    missing: list[str]  # files that a row names and the storage lacked


def write_backup(path: Path) -> BackupContents:
    """Whole or not at all, and readable by its owner alone."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".plenum-") as folder:
        partial = Path(folder) / "backup"
        partial.touch(mode=0o600)
        with ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            contents = _fill(archive)
        with partial.open("rb") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    return contents


def _fill(archive: ZipFile) -> BackupContents:
    with _consistent_read():
        migrations = MigrationExecutor(connection).loader.graph.leaf_nodes()
        rows, tables, names = _write_tables(archive)
    missing = _write_files(archive, names)
    archive.writestr("secret-key", settings.SECRET_KEY)
    about = {"format": FORMAT, "migrations": migrations, "tables": tables, "missing": missing}
    archive.writestr("plenum.json", json.dumps(about))
    return BackupContents(rows, len(names) - len(missing), missing)


def _write_tables(archive: ZipFile) -> tuple[int, dict[str, list[str]], set[str]]:
    """Returns the number of rows, each table's columns, and the names of the files that the rows name."""
    rows = 0
    tables = {}
    names: set[str] = set()
    for model in apps.get_models(include_auto_created=True):
        if model._meta.proxy or {model._meta.app_label, model._meta.label} & set(NOT_BACKED_UP):
            continue
        fields = model._meta.concrete_fields
        columns = tables[model._meta.db_table] = [field.attname for field in fields]
        files = [place for place, field in enumerate(fields) if isinstance(field, models.FileField)]
        with archive.open(f"tables/{model._meta.db_table}.jsonl", "w", force_zip64=True) as out:
            for row in model._base_manager.order_by("pk").values_list(*columns).iterator(BATCH):
                out.write(f"{json.dumps(row, default=str)}\n".encode())
                names.update(row[place] for place in files if row[place])
                rows += 1
    return rows, tables, names


def _write_files(archive: ZipFile, names: set[str]) -> list[str]:
    """Returns the names that the storage lacks."""
    missing = []
    for name in sorted(names):
        try:
            with (
                default_storage.open(name) as stored,
                archive.open(f"files/{name}", "w", force_zip64=True) as out,
            ):
                shutil.copyfileobj(stored, out)
        except FileNotFoundError:
            missing.append(name)
    return missing


@contextlib.contextmanager
def _consistent_read() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock and stop every run
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def restore_backup(path: Path) -> BackupContents:
    """Restores into the tables as they were then. The usual migrations then bring them up to date."""
    for table in set(connection.introspection.table_names()) - {"django_migrations"}:
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if cursor.fetchone():
                raise ValidationError(
                    f"{settings.PLENUM_HOME} has data. Set PLENUM_HOME to an empty folder."
                    if connection.vendor == "sqlite"
                    else "The database has data. Set DATABASE_URL to an empty one, and restore first."
                )
    try:
        with ZipFile(path) as archive:
            return _restore(archive)
    except (BadZipFile, zlib.error, EOFError, KeyError, json.JSONDecodeError) as error:
        raise ValidationError(f"{path.name} is damaged, or is not a backup of Plenum.") from error


def _restore(archive: ZipFile) -> BackupContents:
    about = json.loads(archive.read("plenum.json"))
    executor = MigrationExecutor(connection)
    targets = [(app, name) for app, name in about["migrations"]]
    if about["format"] > FORMAT or not all(each in executor.loader.graph for each in targets):
        raise ValidationError("This backup was made by a later Plenum. Upgrade this one first.")
    if archive.testzip():
        raise BadZipFile
    if env_text("PLENUM_SECRET_KEY") not in ("", archive.read("secret-key").decode()):
        raise ValidationError("PLENUM_SECRET_KEY differs from `secret-key` in this backup. Set it to that.")
    state = executor.migrate(targets)
    known = {
        each._meta.db_table: each
        for each in state.apps.get_models(include_auto_created=True)
        if not each._meta.proxy
    }
    names = [each.removeprefix("files/") for each in archive.namelist() if each.startswith("files/")]
    with transaction.atomic():
        rows = sum(_load(archive, known[table], columns) for table, columns in about["tables"].items())
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(known.values())):
                cursor.execute(statement)
        for name in names:
            default_storage.delete(name)  # left by an attempt that failed
            with archive.open(f"files/{name}") as stored:
                default_storage.save(name, File(stored))
        if not env_text("PLENUM_SECRET_KEY"):
            (settings.PLENUM_HOME / "secret-key").write_bytes(archive.read("secret-key"))
    return BackupContents(rows, len(names), about["missing"])


def _load(archive: ZipFile, model: Any, columns: list[str]) -> int:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    count = 0
    for field in fields.values():
        field.auto_now = field.auto_now_add = False  # on a migration's copy of the model
    with archive.open(f"tables/{model._meta.db_table}.jsonl") as lines:
        while batch := list(itertools.islice(lines, BATCH)):
            rows = (zip(columns, json.loads(line), strict=True) for line in batch)
            model._base_manager.bulk_create(
                model(**{name: fields[name].to_python(value) for name, value in row}) for row in rows
            )
            count += len(batch)
    return count
