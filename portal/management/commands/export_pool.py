from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from apps.personas.exporting import persona_rows
from apps.personas.models import Pool
from apps.tables.writing import csv_file
from portal.management.base import PlenumCommand
from portal.management.pools import workspace_named


class Command(PlenumCommand):
    """`plenum export_pool`, which prints a pool's personas as CSV."""

    help = "Prints a pool as CSV: name, description, weight, then its traits."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", metavar="SLUG")
        parser.add_argument("--workspace", default="", metavar="SLUG", help="if it is one workspace's own")

    def handle(self, *args: Any, slug: str, workspace: str, **options: Any) -> None:
        own = workspace_named(workspace)
        pools = Pool.objects.filter(slug=slug)
        found = pools.filter(workspace=own)
        if not found:
            found = pools.filter(workspace=None) if own else pools
        if len(found) > 1:
            raise CommandError(f"Several workspaces have a pool “{slug}”. Name one with --workspace.")
        if not found:
            known = ", ".join(dict.fromkeys(Pool.objects.values_list("slug", flat=True)))
            raise CommandError(f"There is no pool “{slug}”. There are: {known}.")
        self.stdout.write(csv_file(persona_rows(found[0].members())).decode("utf-8-sig"), ending="")
