"""From an ordered export to its file's bytes. Each kind's own code is in `kinds/`."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from django.core.exceptions import ValidationError

from apps.desk.bundle import Bundle
from apps.desk.models import Package
from apps.exports.kinds import ExportKind
from apps.exports.models import Export
from apps.render.pdf import PdfSource
from apps.render.references import SourceNumbers
from apps.runs.models import Run

Typesetter = Callable[[PdfSource], bytes]


class ExportInputs(NamedTuple):
    """What each kind's `make` is given."""

    export: Export
    bundle: Bundle  # the amendments, the print and the runs behind them
    references: SourceNumbers  # numbers the sources that the file cites
    typeset: Typesetter


def exportable(subject: Run | Package) -> Bundle:
    """Its contents. Raises ValidationError if its amendments conflict, or a package has none left."""
    bundle = Bundle.of(subject)
    if bundle.conflicts:
        raise ValidationError(f"{bundle.conflicts[0]} Choose between them first.")
    if isinstance(subject, Package) and not bundle.entries:
        raise ValidationError("Nothing is left in this package.")
    return bundle


def make(export: Export, typeset: Typesetter) -> tuple[bytes, list[str]]:
    """The file, and the path that each of its numbered references opens."""
    references = SourceNumbers(f"{export.site}/r/{export.reference}/")
    inputs = ExportInputs(export, exportable(export.subject), references, typeset)
    # Imported only now, as the libraries for Word and Excel are slow to load.
    module = import_module(f"apps.exports.kinds.{ExportKind(export.kind).name.lower()}")
    return module.make(inputs), references.paths
