"""The amendment sheet for counsel, as a PDF."""

from apps.exports.making import ExportInputs
from apps.exports.pdf_layout import NEUTRAL_LABEL, laid_out


def make(inputs: ExportInputs) -> bytes:
    footer = f"Sheet {inputs.export.reference} · {NEUTRAL_LABEL}"
    return inputs.typeset(laid_out("exports/sheet.html", "Amendments", footer, inputs, {}))
