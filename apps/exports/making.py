"""From an ordered export to its file's bytes. Each kind's own code is in `kinds/`."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from django.core.exceptions import ValidationError

from apps.desk.bundle import Bundle
from apps.desk.models import Package
from apps.exports.comparative_print import comparative_print, law_digest
from apps.exports.contents import Contents
from apps.exports.kinds import ExportKind
from apps.exports.models import Export
from apps.journal.models import Status
from apps.render.pdf import PdfSource
from apps.render.references import SourceNumbers
from apps.runs.models import Run

Typesetter = Callable[[PdfSource], bytes]


class ExportInputs(NamedTuple):
    """What each kind's `make` is given."""

    export: Export
    contents: Contents
    references: SourceNumbers  # numbers the sources that the file cites
    typeset: Typesetter

    @property
    def bundle(self) -> Bundle:
        """The amendments, the print and the runs behind them."""
        return self.contents.bundle


def exportable(subject: Run | Package) -> Contents:
    """Its contents. Raises ValidationError if it has none yet, or none left, or its amendments conflict."""
    if isinstance(subject, Run) and subject.job.status != Status.FINISHED:
        raise ValidationError(f"This run is {subject.job.status}. Only a finished run has a report.")
    contents = Contents.of(subject)
    bundle = contents.bundle
    if bundle.conflicts:
        raise ValidationError(f"{bundle.conflicts[0]} Choose between them first.")
    if isinstance(subject, Package) and not bundle.entries:
        raise ValidationError("Nothing is left in this package.")
    return contents


def make(export: Export, typeset: Typesetter) -> tuple[bytes, dict[str, object]]:
    """The file, and what to record of it. Its subject may have changed since it was ordered."""
    if export.is_of_a_print:
        assert export.print
        return comparative_print(export, export.print, typeset), {"content": law_digest(export.print)}
    references = SourceNumbers(f"{export.site}/r/{export.reference}/")
    contents = exportable(export.subject)
    inputs = ExportInputs(export, contents, references, typeset)
    # Imported only now, as the libraries for Word and Excel are slow to load.
    module = import_module(f"apps.exports.kinds.{ExportKind(export.kind).name.lower()}")
    file = module.make(inputs)
    record = {"print": contents.bundle.print, "chamber": contents.bundle.style.name}
    return file, {**record, "content": contents.digest(export.kind), "sources": references.paths}
