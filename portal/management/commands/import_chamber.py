import datetime
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError

from apps.chambers import actions
from apps.chambers.import_options import ChamberOptions
from apps.chambers.models import Chamber
from apps.tables.grids import NamedBytes
from portal.management.base import PlenumCommand
from portal.management.files import check_readable
from portal.management.pools import workspace_named


class Command(PlenumCommand):
    """`plenum import_chamber`, which makes a chamber from a roster and its roll calls."""

    help = "Makes a chamber or a committee from a roster and its roll calls, in any order. All or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", type=Path, nargs="+", metavar="FILE", help="Voteview's files, or a plain spreadsheet")
        add("--chamber", required=True, metavar="SLUG")
        add("--name", default="", help="what speakers and readers call it")
        add("--workspace", default="", metavar="SLUG", help="default: offered to every workspace")
        add("--as-at", type=_day, metavar="YYYY-MM-DD", help="default: the day of the last roll call")
        add("--member", action="append", default=[], metavar="NAME", help="of a committee; once for each")
        add("--majority", action="append", default=[], metavar="PARTY", help="once for each party in it")
        add("--government", action="store_true", help="a government answers to it, as in a parliament")
        add("--replace", action="store_true", help="even parties that a curator entered or edited")

    def handle(self, *args: Any, files: list[Path], **given: Any) -> None:
        for path in files:
            check_readable(path)
        chamber = actions.chamber_at(workspace_named(given["workspace"]), given["chamber"])
        try:
            Chamber._meta.get_field("slug").clean(chamber.slug, chamber)
        except ValidationError as error:
            raise CommandError(f"“{chamber.slug}” cannot be a short name. {error.messages[0]}") from error
        if chamber.pk and not (given["replace"] or chamber.shipped or actions.is_as_imported(chamber)):
            raise CommandError(
                f"A curator entered or edited the parties of {chamber.slug}. Choose another short name, or "
                "add --replace to lose that work."
            )
        options = ChamberOptions(given["as_at"], given["member"], given["majority"], given["government"])
        try:
            actions.check_size([path.stat().st_size for path in files])
            planned = actions.plan_import([NamedBytes(p.name, p.read_bytes()) for p in files], options)
            chamber = actions.store_import(None, chamber, planned, name=given["name"], replace=True)
        except ValidationError as error:
            raise CommandError("\n".join(["Nothing was imported.", *error.messages])) from error

        lines = [f"The chamber {chamber.slug} is “{chamber}”. {chamber.description}"]
        for party in chamber.parties.all():
            lines.append(f"{party.seats:>5}  {party}{' (in the majority)' if party.coalition else ''}")
        if test := planned.report.test:
            lines.append(f"Tested with blocs found on the first {test.earlier:,} roll calls. {test.verdict}")
        lines += planned.report.notes
        if chamber.draft:
            lines.append("It is still a draft. A curator publishes it on its page.")
        lines.append(f"To seat it: plenum deliberate BILL --procedure plenary --set chamber={chamber.slug}")
        self.stdout.write("\n".join(lines))


def _day(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"“{text}” is not a date. Write it like 2024-07-01") from None
