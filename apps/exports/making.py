"""From an order to a file's bytes."""

import json
from collections.abc import Callable

from django.core.exceptions import ValidationError

from apps.desk.bundle import Bundle
from apps.desk.models import Package
from apps.exports import tables
from apps.exports.documents import memo_of, sheet_of
from apps.exports.models import Export, ExportKind
from apps.render.pdf import PdfSource
from apps.render.references import SourceNumbers
from apps.runs.models import Run
from apps.runs.results import SIMULATED, cautions, result_json

Typesetter = Callable[[PdfSource], bytes]


def exportable(subject: Run | Package) -> Bundle:
    bundle = Bundle.of(subject)
    if bundle.conflicts:
        raise ValidationError(f"{bundle.conflicts[0]} Choose between them first.")
    if isinstance(subject, Package) and not bundle.entries:
        raise ValidationError("Nothing is left in this package.")
    return bundle


def make(export: Export, typeset: Typesetter) -> tuple[bytes, list[str]]:
    """Also the paths that its references open."""
    from apps.exports import word
    from apps.tables import writing

    bundle, references = exportable(export.subject), SourceNumbers(f"{export.site}/r/{export.reference}/")
    makers: dict[str, Callable[[], bytes]] = {
        ExportKind.MEMO: lambda: typeset(memo_of(bundle, export, references)),
        ExportKind.SHEET: lambda: typeset(sheet_of(bundle, export)),
        ExportKind.WORD: lambda: word.tracked_changes(bundle, export),
        ExportKind.WORKBOOK: lambda: writing.workbook(
            {
                "Amendments": tables.amendments(bundle),
                "Ratings": tables.ratings(bundle),
                "About": tables.about(bundle),
            }
        ),
        ExportKind.AMENDMENTS: lambda: writing.csv_file(tables.amendments(bundle)),
        ExportKind.RATINGS: lambda: writing.csv_file(tables.ratings(bundle)),
        ExportKind.JSON: lambda: json.dumps(_everything(bundle), ensure_ascii=False).encode(),
    }
    return makers[export.kind](), references.paths


def _everything(bundle: Bundle) -> dict[str, object]:
    if isinstance(bundle.subject, Run):
        return result_json(bundle.subject)
    tested = bundle.score.current
    return {
        "name": bundle.subject.name,
        "notices": [SIMULATED, *cautions(bundle.print.bill, bundle.card)],
        "accuracy": bundle.card.as_json(),
        "amendments": [
            {"number": entry.number, **entry.amendment.model_dump(mode="json")}
            for entry in (*bundle.entries, *bundle.left_out)
        ],
        "package": tested and tested.confirmation.model_dump(mode="json"),
        "runs": [result_json(run) for run in bundle.runs],
    }
