"""Sets a `PdfSource` as a PDF. As a program, it reads one as JSON and writes the PDF to standard output."""

import atexit
import contextlib
import functools
import gc
import io
import json
import re
import sys
from collections.abc import Callable
from html import unescape
from typing import Any

from apps.render.fonts import fallback_faces
from apps.render.pdf import PdfSource

MARGIN = 56
# A memo's template marks what must fit on its first page with these.
FIRST_PAGE, FIRST_PAGE_ENDS = '<div class="first"', '<div class="first-ends"></div>'
SMALLER_TYPE = (8.75, 8.25, 7.75)  # points


def typeset(document: PdfSource) -> bytes:
    try:
        with contextlib.redirect_stdout(sys.stderr):  # it prints advice when Pango is missing
            import weasyprint
    except OSError:
        return typeset_plainly(document)

    faces = fallback_faces(unescape(document.html) + document.css)
    style, fonts, fetcher = _styles(f"{faces}{document.css} @page {{ size: {document.paper} }}")

    def laid_out(html: str) -> Any:
        return weasyprint.HTML(string=html, url_fetcher=fetcher).render(
            stylesheets=[style], font_config=fonts
        )

    gc.disable()  # layout makes millions of objects and frees few, so collecting only slows it
    try:
        html = _with_first_page_fitted(document.html, lambda html: len(laid_out(html).pages))
        page = weasyprint.HTML(string=html, url_fetcher=fetcher)
        return bytes(page.write_pdf(stylesheets=[style], font_config=fonts, pdf_variant="pdf/ua-1"))
    finally:
        gc.enable()


def _with_first_page_fitted(html: str, pages_of: Callable[[str], int]) -> str:
    """In the largest type that keeps it to one page. If none does, it runs on, since nothing may be cut."""
    first_page, end, rest = html.partition(FIRST_PAGE_ENDS)
    if not end or pages_of(first_page) == 1:
        return html
    for size in SMALLER_TYPE:
        smaller = first_page.replace(FIRST_PAGE, f'{FIRST_PAGE} style="font-size: {size}pt"', 1)
        if pages_of(smaller) == 1:
            return smaller + rest
    return html


@functools.lru_cache(maxsize=2)
def _styles(css: str) -> tuple[Any, Any, Any]:
    """Kept, with the fonts it has loaded, for the worker's next document."""
    import weasyprint
    from weasyprint.text.fonts import FontConfiguration

    fetcher, fonts = weasyprint.URLFetcher(allowed_protocols={"data"}), FontConfiguration()
    return weasyprint.CSS(string=css, url_fetcher=fetcher, font_config=fonts), fonts, fetcher


# WeasyPrint removes its temporary font files on collection, which fails once Python is shutting down.
atexit.register(_styles.cache_clear)


def typeset_plainly(document: PdfSource) -> bytes:
    """Without Pango: untagged, and with no charts."""
    import pymupdf  # 40 MB, which only a process that typesets should hold

    paper = pymupdf.paper_rect(document.paper)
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
    sys.stdout.buffer.write(typeset(PdfSource(**json.load(sys.stdin.buffer))))
