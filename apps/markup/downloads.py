"""The markup book, and the bill as amended, as files. Each is made afresh, from the markup as it stands."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone

from apps.accounts import audit
from apps.accounts.models import User
from apps.markup.table import Markup
from apps.render.pdf import PdfSource, RenderError, render_pdf
from apps.runs.results import cautions

WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
FOOTER = (
    "For the office only: it holds staff's positions. Panels are simulated, and are no poll or whip count."
)


def book_source(markup: Markup) -> PdfSource:
    bill = markup.bill
    title = f"Markup book: {markup.print.title or bill.title}"
    context = {
        "markup": markup,
        "bill": bill,
        "number": bill.identity_in(markup.print).number,
        "title": title,
        "footer": FOOTER,
        "cautions": cautions(bill, markup.card),
        "export": {"issued": timezone.now()},
    }
    return PdfSource(
        html=render_to_string("markup/book.html", context),
        css=render_to_string("exports/memo.css") + render_to_string("markup/book.css"),
        plain_css=render_to_string("exports/plain.css"),
        title=title,
        footer=FOOTER,
        paper=markup.style.paper,
    )


def book(actor: User, markup: Markup, kind: str) -> HttpResponse:
    """`kind` is pdf or docx."""
    from apps.render.word import as_word  # slow to load

    if not markup.rows:
        raise ValidationError("No amendment has been filed yet.")
    source = book_source(markup)
    try:
        content = render_pdf(source) if kind == "pdf" else as_word(source, timezone.now())
    except RenderError as error:
        raise ValidationError(str(error)) from error
    audit.record(actor, "download markup book", markup.bill, markup.bill.workspace_id)
    return _attachment(content, markup, f"markup-book.{kind}")


def amended_bill(actor: User, markup: Markup) -> HttpResponse:
    """In Word, with what was adopted as tracked changes."""
    from apps.exports.kinds.word import with_tracked_changes  # slow to load
    from apps.render.word import blank_document

    alterations, now = markup.as_adopted(), timezone.now()
    note = "As amended in markup, by staff's record. Not an official print: nothing is renumbered."
    if printed := ", ".join(str(row.filing) for row in markup.printed_already):
        note += f" Adopted on an earlier print, and taken to be in this one already: {printed}."
    document = blank_document(markup.print.title, note, markup.style.paper, now)
    content = with_tracked_changes(document, markup.text, alterations, now)
    audit.record(actor, "download as amended", markup.bill, markup.bill.workspace_id)
    return _attachment(content, markup, "as-amended.docx")


def _attachment(content: bytes, markup: Markup, ending: str) -> HttpResponse:
    """Its name says nothing of the bill."""
    name = f"plenum-{str(markup.bill.pk)[:8]}-{ending}"
    kind = "application/pdf" if ending.endswith(".pdf") else WORD
    return HttpResponse(content, kind, headers={"Content-Disposition": f'attachment; filename="{name}"'})
