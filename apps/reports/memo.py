"""A finished run as a document to be typeset."""

from django.template.loader import render_to_string

from apps.procedures.forms import described
from apps.render.pdf import Document
from apps.runs.models import Run
from apps.runs.results import SIMULATED, cautions


def memo_of(run: Run) -> Document:
    bill = run.print.bill
    footer = f"Run {run.reference} · {SIMULATED}{' Trial model.' if run.job.trial else ''}"
    title = f"Proposed amendments: {run.title}"
    context = {
        "run": run,
        "job": run.job,
        "bill": bill,
        "title": title,
        "footer": footer,
        "simulated": SIMULATED,
        "cautions": cautions(bill, run.job.trial),
        "settings": described(run.current_settings),
        **run.procedure.report(run.outcome),
    }
    return Document(
        html=render_to_string("reports/memo.html", context),
        css=render_to_string("reports/memo.css"),
        plain_css=render_to_string("reports/plain.css"),
        title=title,
        footer=footer,
    )
