"""Brings the data folder up to date. Every command that stores anything calls this first."""

import contextlib
from collections.abc import Iterator

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from apps.chambers.shipped import load_chambers
from apps.evidence.models import Standard
from apps.experiments.models import Arm
from apps.llm.models import ModelProfile
from apps.personas.shipped import load_pools
from apps.procedures.models import Preset
from apps.procedures.registry import PROCEDURES

LOCK = int.from_bytes(b"plenum")


def prepare() -> None:
    with _one_host_at_a_time():
        if needs_migrating():
            call_command("migrate", verbosity=0, interactive=False)
        load_shipped_data()


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextlib.contextmanager
def _one_host_at_a_time() -> Iterator[None]:
    """Hosts that start together take turns."""
    if connection.vendor == "sqlite":
        with FileLock(settings.PLENUM_HOME / "prepare.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [LOCK])


@transaction.atomic
def load_shipped_data() -> None:
    """Adds what is missing and changes nothing, so an admin's edits last."""
    ModelProfile.ship(settings.SHIPPED_DATA / "models.toml")
    load_pools(settings.SHIPPED_DATA / "pools")
    for procedure in PROCEDURES.values():
        Preset.ship(procedure.presets)
    load_chambers(settings.SHIPPED_DATA / "chambers.toml")
    Arm.ship(settings.SHIPPED_DATA / "arms.toml")
    Standard.ship(settings.SHIPPED_DATA / "standards.toml")
