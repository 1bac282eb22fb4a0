"""`plenum read`. It stores nothing, so it starts without Django or a data folder."""

import json
import sys
from argparse import ArgumentParser
from pathlib import Path

from apps.reader.as_json import summarise
from apps.reader.document import UnreadableError
from apps.reader.languages import NAMES
from apps.reader.sandbox import read_in_sandbox
from portal.management.pages import showing_pages


def print_reading(arguments: list[str]) -> None:
    parser = ArgumentParser(
        "plenum read", description="Prints how a file is read, as JSON, and stores nothing."
    )
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "--find", action="append", default=[], metavar="PHRASE", help="say where a phrase starts"
    )
    parser.add_argument(
        "--language", choices=NAMES, default="", metavar="CODE", help="such as fr, for a bilingual print"
    )
    given = parser.parse_args(arguments)
    if not given.file.is_file():
        sys.exit(f"There is no file {given.file}.")
    try:
        with showing_pages() as progress:
            reading = read_in_sandbox(given.file, language=given.language, progress=progress)
    except UnreadableError as error:
        sys.exit(f"{given.file.name}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    print(json.dumps(summarise(reading, given.find), ensure_ascii=False, indent=1))
