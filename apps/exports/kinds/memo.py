"""The memo for the chair, as a PDF. `first_page.py` and `memo_content.py` decide what it says."""

from apps.exports.first_page import FirstPage
from apps.exports.making import ExportInputs
from apps.exports.memo_content import Memo
from apps.exports.pdf_layout import laid_out
from apps.render.pdf import PdfSource
from apps.runs.results import SIMULATED, cautions

FAILED_CHECK = "A model behind it failed its fitness check, so its ratings and votes cannot be relied on."


def make(inputs: ExportInputs) -> bytes:
    return inputs.typeset(memo_source(inputs))


def memo_source(inputs: ExportInputs) -> PdfSource:
    bundle, card = inputs.bundle, inputs.bundle.card
    page = FirstPage(inputs.contents)
    # A model's name means nothing to a chair, so it waits for the annexes.
    unnamed = (FAILED_CHECK if each in card.failures else each for each in cautions(bundle.print.bill, card))
    context = {
        "page": page,
        "memo": Memo(bundle, page.advice),
        "references": inputs.references,
        "simulated": SIMULATED,
        "card": card,
        "cautions": list(dict.fromkeys(unnamed)),
    }
    footer = f"{SIMULATED} Trial model." if card.trial else SIMULATED
    return laid_out("exports/memo.html", "Proposed amendments", footer, inputs, context)
