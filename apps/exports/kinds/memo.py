"""The memo for the chair, as a PDF. `memo_content.py` decides what it says."""

from apps.exports.making import ExportInputs
from apps.exports.memo_content import Memo
from apps.exports.pdf_layout import laid_out
from apps.runs.models import Run
from apps.runs.results import SIMULATED, assurance


def make(inputs: ExportInputs) -> bytes:
    bundle, export = inputs.bundle, inputs.export
    subject = bundle.subject if isinstance(bundle.subject, Run) else f"Memo {export.reference}"
    context = {
        "memo": Memo(bundle),
        "references": inputs.references,
        "simulated": SIMULATED,
        **assurance(bundle.print.bill, bundle.card),
    }
    footer = f"{subject} · {SIMULATED}"
    if bundle.card.trial:
        footer += " Trial model."
    return inputs.typeset(laid_out("exports/memo.html", "Proposed amendments", footer, inputs, context))
