"""Brings the data folder up to date. Every command that stores anything calls this first."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from apps.llm.shipped import load_profiles
from apps.personas.shipped import load_pools
from apps.procedures.shipped import load_presets


def prepare() -> None:
    with FileLock(settings.PLENUM_HOME / "prepare.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
        load_shipped_data()


@transaction.atomic
def load_shipped_data() -> None:
    """Adds what is missing and changes nothing, so an admin's edits last."""
    load_profiles(settings.SHIPPED_DATA / "models.toml")
    load_pools(settings.SHIPPED_DATA / "pools")
    load_presets(settings.SHIPPED_DATA / "presets.toml")
