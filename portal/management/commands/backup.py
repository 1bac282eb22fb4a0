from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from apps.accounts import audit
from apps.accounts.models import User
from portal.backups import write_backup
from portal.management.base import PlenumCommand
from portal.management.files import check_writable


class Command(PlenumCommand):
    """`plenum backup`, which writes the whole site to one file."""

    help = "Writes the whole site to one file, even while it serves. The file holds every bill and key."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="OUT.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        check_writable(file)
        if not User.objects.exists():
            raise CommandError(
                f"{settings.PLENUM_HOME} has no users, so nothing to back up. Is PLENUM_HOME set?"
            )
        rows, files, missing = write_backup(file)
        audit.record(None, "back up", None, None)
        self.stdout.write(f"{file} holds {rows:,} rows, {files:,} files and the secret key. Keep it safe.")
        if missing:
            raise CommandError(f"These files were lost, or were deleted meanwhile: {', '.join(missing)}.")
