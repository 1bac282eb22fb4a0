import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from apps.bills.reading.document import UnreadableError
from apps.bills.reading.languages import NAMES
from apps.bills.reading.sandbox import read_apart
from apps.bills.reading.summary import summarise
from portal.management.base import PlenumCommand
from portal.management.files import check_readable
from portal.management.pages import showing_pages


class Command(PlenumCommand):
    help = "Prints how a file is read, as JSON, and stores nothing."
    stores = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--find", action="append", default=[], metavar="PHRASE", help="say where a phrase starts"
        )
        parser.add_argument(
            "--language", choices=NAMES, default="", metavar="CODE", help="such as fr, for a bilingual print"
        )

    def handle(self, *args: Any, file: Path, find: list[str], language: str, **options: Any) -> None:
        check_readable(file)
        try:
            with showing_pages() as progress:
                reading = read_apart(file, language=language, progress=progress)
        except UnreadableError as error:
            raise CommandError(f"{file.name}: {error}") from error
        self.stdout.write(json.dumps(summarise(reading, find), ensure_ascii=False, indent=1))
