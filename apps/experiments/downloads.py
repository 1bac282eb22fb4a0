"""The two files of an ensemble or an experiment: its report as a PDF, and a CSV with a row for each run."""

from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.template.loader import render_to_string

from apps.accounts import audit
from apps.accounts.models import User
from apps.render.pdf import PdfSource, RenderError, render_pdf
from apps.runs.results import SIMULATED

MEDIA_TYPES = {"pdf": "application/pdf", "csv": "text/csv; charset=utf-8"}


def results_file(actor: User, context: dict[str, Any], kind: str) -> HttpResponse:
    """`context` is that of its page: its `controls`, and its `results` if it has any yet."""
    from apps.tables.writing import csv_file  # slow to load

    noun, group = context["controls"].noun, context["controls"].group
    if "results" not in context:
        raise ValidationError(f"This {noun} can be downloaded once it has stopped, and has results.")
    reference = str(group.pk)[:8]
    if kind == "csv":
        content = csv_file(context["results"].table())
    else:
        content = _report(context, f"experiments/{noun}_report.html", f"{noun.capitalize()} {reference}")
    audit.record(actor, "download", group, group.workspace_id)
    headers = {"Content-Disposition": f'attachment; filename="plenum-{noun}-{reference}.{kind}"'}
    return HttpResponse(content, MEDIA_TYPES[kind], headers=headers)


def _report(context: dict[str, Any], template: str, reference: str) -> bytes:
    footer = f"{reference} · {SIMULATED}"
    if context["card"].trial:
        footer += " Trial model."
    source = PdfSource(
        html=render_to_string(
            template, context | {"footer": footer, "simulated": SIMULATED, "printed": True}
        ),
        css=render_to_string("exports/memo.css"),
        plain_css=render_to_string("exports/plain.css"),
        title=context["title"],
        footer=footer,
    )
    try:
        return render_pdf(source)
    except RenderError as error:
        raise ValidationError(str(error)) from error
