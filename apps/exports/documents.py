"""The memo and the sheet for counsel, as documents to be typeset."""

from typing import Any

from django.template.loader import render_to_string

from apps.desk.bundle import Bundle
from apps.exports.memo import Memo
from apps.exports.models import Export
from apps.render.pdf import PdfSource
from apps.render.references import SourceNumbers
from apps.runs.models import Run
from apps.runs.results import SIMULATED, assurance

NEUTRAL_LABEL = "AI-assisted draft, not yet checked by counsel."


def memo_of(bundle: Bundle, export: Export, references: SourceNumbers) -> PdfSource:
    subject = bundle.subject if isinstance(bundle.subject, Run) else f"Memo {export.reference}"
    context = {
        "memo": Memo(bundle),
        "references": references,
        "simulated": SIMULATED,
        **assurance(bundle.print.bill, bundle.card),
    }
    footer = f"{subject} · {SIMULATED}{' Trial model.' * bundle.card.trial}"
    return _document("memo", "Proposed amendments", footer, bundle, export, context)


def sheet_of(bundle: Bundle, export: Export) -> PdfSource:
    return _document("sheet", "Amendments", f"Sheet {export.reference} · {NEUTRAL_LABEL}", bundle, export, {})


def _document(
    name: str, kind: str, footer: str, bundle: Bundle, export: Export, context: dict[str, Any]
) -> PdfSource:
    bill = bundle.print.bill
    title = f"{kind}: {bundle.print.title}"
    context |= {"bundle": bundle, "chamber": bundle.style, "bill": bill, "export": export}
    return PdfSource(
        html=render_to_string(f"reports/{name}.html", context | {"title": title, "footer": footer}),
        css=render_to_string("reports/memo.css"),
        plain_css=render_to_string("reports/plain.css"),
        title=title,
        footer=footer,
        paper=export.paper,
    )
