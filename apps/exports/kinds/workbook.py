"""The amendments, the ratings and a sheet that explains them, as one Excel file."""

from apps.desk.bundle import Bundle
from apps.exports.kinds.amendments import amendment_rows
from apps.exports.kinds.ratings import rating_rows
from apps.exports.making import ExportInputs
from apps.runs.results import SIMULATED, cautions
from apps.tables.cells import Rows
from apps.tables.writing import workbook


def make(inputs: ExportInputs) -> bytes:
    bundle = inputs.bundle
    return workbook(
        {"Amendments": amendment_rows(bundle), "Ratings": rating_rows(bundle), "About": _about(bundle)}
    )


def _about(bundle: Bundle) -> Rows:
    yield [bundle.print.title]
    yield [f"{bundle.subject}, on the print {bundle.print.file_name}, worded for the {bundle.style.title}."]
    for caution in (SIMULATED, *cautions(bundle.print.bill, bundle.card), *bundle.card.lines):
        yield [caution]
    yield ["Ratings run from −1 to +1. A gain is the mean difference in them, with its 95% interval."]
    for scale in sorted({run.procedure.scale for run in bundle.runs} - {""}):
        yield [scale]
