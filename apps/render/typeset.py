"""Reads a `Document` as JSON on standard input and writes its PDF to standard output."""

import contextlib
import io
import json
import re
import sys

from apps.render.pdf import Document

MARGIN = 56


def typeset(document: Document) -> bytes:
    try:
        import weasyprint
    except OSError:  # the system has no Pango
        return typeset_plainly(document)
    fetcher = weasyprint.URLFetcher(allowed_protocols={"data"})
    page = weasyprint.HTML(string=document.html, url_fetcher=fetcher)
    return bytes(page.write_pdf(stylesheets=[weasyprint.CSS(string=document.css, url_fetcher=fetcher)]))


def typeset_plainly(document: Document) -> bytes:
    import pymupdf

    paper = pymupdf.paper_rect("a4")
    body = pymupdf.Rect(MARGIN, MARGIN, paper.width - MARGIN, paper.height - MARGIN)
    written = io.BytesIO()
    writer = pymupdf.DocumentWriter(written)
    html = re.sub(r"<img [^>]*>", "", document.html)  # Story draws no SVG; each chart has a table beside it
    pymupdf.Story(html, user_css=document.plain_css).write(writer, lambda *_: (paper, body, None))
    writer.close()
    with pymupdf.open(stream=written) as pdf:
        for number in range(len(pdf)):
            footer = f"{document.footer} · Page {number + 1} of {len(pdf)}"
            pdf[number].insert_text((MARGIN, paper.height - MARGIN / 2), footer, fontsize=7.5)
        pdf.set_metadata({"title": document.title, "subject": document.footer})
        return bytes(pdf.tobytes(garbage=3, deflate=True))


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):  # WeasyPrint prints advice when Pango is missing
        content = typeset(Document(**json.load(sys.stdin.buffer)))
    sys.stdout.buffer.write(content)
