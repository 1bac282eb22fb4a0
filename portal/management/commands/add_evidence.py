from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management.base import CommandError
from django.template.defaultfilters import pluralize
from django.utils import timezone

from apps.accounts.actions import command_line_actor
from apps.accounts.models import User
from apps.evidence import actions
from apps.evidence.forms import AboutForm
from apps.evidence.interface import KINDS
from apps.evidence.models import Collection, Document
from apps.evidence.tasks import read_document
from apps.reader.languages import NAMES
from portal.management.base import PlenumCommand
from portal.management.files import check_readable
from portal.management.pages import showing_pages
from portal.management.vectors import embed_here


class Command(PlenumCommand):
    """`plenum add_evidence`, which reads files into a collection of evidence."""

    help = (
        "Reads documents into a collection, which is made if new. A run takes it with --set collections=SLUG."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", type=Path, nargs="+", metavar="FILE", help="PDF, Word, ODT, XML, HTML or text")
        add("--collection", required=True, metavar="SLUG")
        add("--workspace", default="command-line", metavar="SLUG")
        add("--votes", choices=list(NAMES), metavar="LANGUAGE", help="they are voting records, such as in nl")
        add("--publisher", default="", metavar="NAME")
        add("--kind", default="unknown", choices=list(KINDS), help="of publisher")
        add("--published", default="", metavar="DATE", help="such as 2025-03-31 or 2025")
        add(
            "--only",
            action="append",
            default=[],
            metavar="NAME",
            help="a persona or party who alone may see it",
        )

    def handle(self, *args: Any, files: list[Path], **given: Any) -> None:
        about = AboutForm({**given, "readers": "\n".join(given["only"])})
        if not about.is_valid():
            raise CommandError(" ".join(f"--{name}: {errors[0]}" for name, errors in about.errors.items()))
        for path in files:
            check_readable(path)
        actor, workspace = command_line_actor(given["workspace"])
        slug = given["collection"]
        collection = workspace.collections.filter(slug=slug).first() or actions.add_collection(
            actor, workspace, slug.replace("-", " ").capitalize(), slug
        )
        with ExitStack() as stack:
            opened = [File(stack.enter_context(path.open("rb")), path.name) for path in files]
            if given["votes"]:
                for file in opened:
                    record = actions.add_record(actor, collection, file, about.cleaned_data, given["votes"])
                    votes = record.excerpts.count()
                    read = f"{record}: {votes:,} vote{pluralize(votes)}, by {', '.join(record.voters)}."
                    self.stdout.write(" ".join([read, *record.warnings]))
                self._embed(collection)
                return
            added = actions.add_documents(actor, collection, opened, about.cleaned_data, queue=False)
        problems = self._read_waiting(actor, collection)
        if copies := len(files) - len(added):
            self.stdout.write(f"{copies} of the files were in the collection already.")
        self._embed(collection)
        if problems:
            raise CommandError("\n".join(problems))

    def _embed(self, collection: Collection) -> None:
        embed_here(collection.current.values_list("pk", flat=True), lambda line: self.stderr.write(line, str))

    def _read_waiting(self, actor: User, collection: Collection) -> list[str]:
        """Reads the documents here, removes any that cannot be read, and returns why."""
        problems = []
        # With any that an interrupted command left. Another attempt makes a running one's result void.
        unread = collection.current.filter(status=Document.Status.READING)
        unread.update(lease_until=timezone.now())
        for document in unread:
            with showing_pages() as progress:
                read_document(str(document.pk), progress)
            document.refresh_from_db()
            if document.status == Document.Status.FAILED:
                problems.append(f"{document.file_name} was not added. {document.error}")
                actions.remove_document(actor, document)
            else:
                count = document.excerpts.count()
                read = f"{document}: {count:,} passage{pluralize(count)}."
                self.stdout.write(" ".join([read, *document.warnings]))
        return problems
