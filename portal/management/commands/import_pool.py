from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError
from django.template.defaultfilters import pluralize

from apps.personas.actions import fill_pool, plan_import
from apps.personas.composition import Composition
from apps.personas.importing.interface import ImportOptions
from apps.personas.models import Pool
from apps.tables.grids import LARGEST_FILE, NamedBytes, too_large
from portal.management.base import PlenumCommand
from portal.management.files import check_readable
from portal.management.pools import workspace_named


class Command(PlenumCommand):
    """`plenum import_pool`, which makes a pool of personas from files."""

    help = (
        "Makes or replaces a pool from a list of personas, ACS tables, or weighted records. All or nothing."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", type=Path, nargs="+", metavar="FILE", help="CSV, XLSX, the Census API's JSON, or a zip")
        add("--pool", required=True, metavar="SLUG")
        add("--workspace", default="", metavar="SLUG", help="default: offered to every workspace")
        add("--add", action="store_true", help="keep the personas that the file does not name")
        add("--preview", action="store_true", help="say what would happen, and store nothing")
        add("--only", action="append", default=[], metavar="PLACE", help="a name, a code, or COLUMN=VALUE")
        add("--area", default="", metavar="NAME", help="what to call the place, such as Chicago")
        add("--year", default="", help="if the file does not say")
        add("--size", type=int, metavar="N", help="how many personas to make")
        add("--weight", default="", metavar="COLUMN", help="a survey's weight")
        add("--columns", default="", metavar="A,B", help="a survey's columns that describe people")
        add("--seed", type=int, default=1, metavar="N")

    def handle(self, *args: Any, files: list[Path], **given: Any) -> None:
        for path in files:
            check_readable(path)
        size = sum(path.stat().st_size for path in files)
        if size > LARGEST_FILE:
            raise CommandError(str(too_large("This import", size)))
        where = {"workspace": workspace_named(given["workspace"]), "slug": given["pool"]}
        pool = Pool.objects.filter(**where).first() or Pool(
            name=given["pool"].replace("-", " ").capitalize(), **where
        )
        try:
            pool.full_clean()
        except ValidationError as error:
            raise CommandError(
                f"“{pool.slug}” cannot be a pool's short name. {error.messages[-1]}"
            ) from error
        options = ImportOptions.of(given)
        try:
            after = plan_import(
                pool, [NamedBytes(p.name, p.read_bytes()) for p in files], options, given["add"]
            )
        except ValidationError as error:
            raise CommandError("\n".join(["Nothing was imported.", *error.messages])) from error
        if not given["preview"]:
            fill_pool(None, pool, after)
        has = "would have" if given["preview"] else "has"
        count = len(after.members)
        self.stdout.write(
            f"The pool {pool.slug} {has} {count:,} persona{pluralize(count)}, from {after.imported.kind}."
        )
        if pool.draft:
            self.stdout.write("It is still a draft. A curator publishes it on its page.")
        gaps = Composition(after.members, after.provenance).gaps if after.imported.provenance else []
        for line in (after.effect, *after.imported.notes, *gaps):
            self.stdout.write(line)
