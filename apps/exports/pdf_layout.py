"""The title, footer, paper and styles that the PDF exports share."""

from typing import Any

from django.template.loader import render_to_string

from apps.exports.making import ExportInputs
from apps.render.pdf import PdfSource

NEUTRAL_LABEL = "AI-assisted draft, not yet checked by counsel."


def laid_out(
    template: str, heading: str, footer: str, inputs: ExportInputs, context: dict[str, Any]
) -> PdfSource:
    """The template as a document for the typesetter."""
    bundle, export = inputs.bundle, inputs.export
    title = f"{heading}: {bundle.print.title}"
    context |= {"bundle": bundle, "style": bundle.style, "bill": bundle.print.bill, "export": export}
    context["number"] = inputs.contents.identity.number
    return PdfSource(
        html=render_to_string(template, context | {"title": title, "footer": footer}),
        css=render_to_string("exports/memo.css"),
        plain_css=render_to_string("exports/plain.css"),
        title=title,
        footer=footer,
        paper=export.paper,
    )
