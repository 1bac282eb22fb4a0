from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from apps.accounts import audit
from portal.backups import restore_backup
from portal.management.base import PlenumCommand
from portal.management.files import check_readable
from portal.prepare import prepare


class Command(PlenumCommand):
    """`plenum restore`, which brings a backup into an empty data folder."""

    help = "Brings a backup back into an empty data folder. Unfinished runs go on when Plenum next serves."
    prepares = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="BACKUP.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        check_readable(file)
        rows, files, missing = restore_backup(file)
        prepare()
        audit.record(None, "restore", None, None)
        self.stdout.write(f"Restored {rows:,} rows and {files:,} files into {settings.PLENUM_HOME}.")
        if missing:
            self.stderr.write(f"The backup lacked these files: {', '.join(missing)}.")
