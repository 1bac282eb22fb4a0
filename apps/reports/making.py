"""From an order to a file's bytes."""

import json
from collections.abc import Callable

from django.core.exceptions import ValidationError

from apps.render.pdf import Document
from apps.render.references import References
from apps.reports import tables
from apps.reports.documents import memo_of, sheet_of
from apps.reports.models import Export, Kind
from apps.review.bundle import Bundle
from apps.review.models import Package
from apps.runs.models import Run
from apps.runs.results import SIMULATED, cautions, result_json

Typesetter = Callable[[Document], bytes]


def exportable(subject: Run | Package) -> Bundle:
    bundle = Bundle.of(subject)
    if bundle.conflicts:
        raise ValidationError(f"{bundle.conflicts[0]} Choose between them first.")
    if isinstance(subject, Package) and not bundle.entries:
        raise ValidationError("Nothing is left in this package.")
    return bundle


def make(export: Export, typeset: Typesetter) -> tuple[bytes, list[str]]:
    """Also the paths that its references open."""
    from apps.formats import spreadsheets  # these are slow to load, and the web server seldom needs them
    from apps.reports import word

    bundle, references = exportable(export.subject), References(f"{export.site}/r/{export.reference}/")
    makers: dict[str, Callable[[], bytes]] = {
        Kind.MEMO: lambda: typeset(memo_of(bundle, export, references)),
        Kind.SHEET: lambda: typeset(sheet_of(bundle, export)),
        Kind.WORD: lambda: word.tracked_changes(bundle, export),
        Kind.WORKBOOK: lambda: spreadsheets.workbook(
            {
                "Amendments": tables.amendments(bundle),
                "Ratings": tables.ratings(bundle),
                "About": tables.about(bundle),
            }
        ),
        Kind.AMENDMENTS: lambda: spreadsheets.csv_file(tables.amendments(bundle)),
        Kind.RATINGS: lambda: spreadsheets.csv_file(tables.ratings(bundle)),
        Kind.JSON: lambda: json.dumps(_everything(bundle), ensure_ascii=False).encode(),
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
