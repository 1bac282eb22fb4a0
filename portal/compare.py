"""`plenum compare`. It stores nothing, so it starts without Django or a data folder."""

import json
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from apps.law.as_json import comparison_json
from apps.law.bill_law import BillLaw
from apps.law.files.reading import read_law
from apps.law.files.spool import SpooledSections
from apps.reader.document import UnreadableError
from apps.reader.identity import identity_of
from apps.reader.sandbox import read_in_sandbox
from portal.management.pages import showing_pages


def print_comparison(arguments: list[str]) -> None:
    parser = ArgumentParser(
        "plenum compare",
        description="Prints how a bill would change current law, as JSON, and stores nothing.",
    )
    parser.add_argument("bill", type=Path)
    parser.add_argument(
        "--law",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="the US Code in XML, an Act, or one section as text under its citation",
    )
    parser.add_argument("--place", default="", help="where it would be law; default: read from the bill")
    given = parser.parse_args(arguments)
    if absent := [each for each in (given.bill, *given.law) if not each.is_file()]:
        sys.exit(f"There is no file {absent[0]}.")
    path, warnings = given.bill, []
    with tempfile.TemporaryFile() as spool:
        shelf = SpooledSections(spool)
        try:
            with showing_pages() as progress:
                reading = read_in_sandbox(path, progress=progress)
            warnings += [*reading.warnings, *(doubt.text for doubt in reading.doubts)]
            for path in given.law:
                doubts: list[str] = []
                shelf.add_file(read_law(path, warn=doubts.append))
                warnings += [f"{path.name}: {each}" for each in doubts]
        except UnreadableError as error:
            sys.exit(f"{path.name}: {error}")
        except KeyboardInterrupt:
            sys.exit(130)
        place = given.place or identity_of(reading.sections, reading.masthead).place
        comparison = comparison_json(BillLaw(reading.sections, place, shelf).comparison)
    print(json.dumps({**comparison, "warnings": warnings}, ensure_ascii=False, indent=1))
