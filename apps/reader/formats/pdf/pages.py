"""Opens a PDF and reads each page, from its text layer or else by OCR."""

import re

import pymupdf

from apps.reader.document import UnreadableError
from apps.reader.formats.pdf import ocr
from apps.reader.formats.pdf.text_layer import read_text_layer
from apps.reader.layout import PageLayout
from apps.reader.limits import MOST_PAGES, Progress
from apps.reader.pages.rows import group_rows

_FAILURES = (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase)
_DAMAGED = "The PDF is damaged and cannot be opened. Save or download it again."
_UNKNOWN = re.compile("[\ufffd\ue000-\uefff]")  # what a font with no map to Unicode yields
_STAMP = 300  # characters; a scan may carry this much real text, such as a filing stamp
_OUTLINES = 20_000  # bytes of drawing; letters drawn as shapes take more


def extract_pages(data: bytes, progress: Progress) -> list[PageLayout]:
    pymupdf.TOOLS.mupdf_display_errors(False)  # they would go to standard output
    layouts: list[PageLayout] = []
    with _open(data) as document:
        pages = document.page_count
        scans = 0
        for index in range(pages):
            try:
                layout, scanned = _read_page(document[index], index + 1)
            except _FAILURES as error:
                raise UnreadableError(f"The PDF is damaged at page {index + 1}.") from error
            layouts.append(layout)
            if scanned:
                scans += 1
            progress(index + 1, pages, scans)
        for _, title, number in document.get_toc():
            if 1 <= number <= pages:
                layouts[number - 1].bookmarks.append(title)
    return layouts


def _open(data: bytes) -> pymupdf.Document:
    cut_short = UnreadableError("The PDF is truncated: its end is missing. Download it again.")
    ended = b"%%EOF" in data.rstrip(b"\0 \r\n")[-2048:]
    try:
        document = pymupdf.open(stream=data, filetype="pdf")
        if document.needs_pass:
            raise UnreadableError("The PDF is password-protected. Upload a copy that opens without one.")
        pages = document.page_count
    except _FAILURES as error:
        raise (UnreadableError(_DAMAGED) if ended else cut_short) from error
    # MuPDF would read what is left of a cut file, and its last pages would be lost unseen.
    if document.is_repaired and not ended:
        raise cut_short
    if not pages:
        raise UnreadableError("The PDF is damaged: it has no pages.")
    if pages > MOST_PAGES:
        raise UnreadableError(f"The PDF has {pages:,} pages, and the limit is {MOST_PAGES:,}.")
    return document


def _read_page(page: pymupdf.Page, number: int) -> tuple[PageLayout, bool]:
    """The page, and whether OCR was tried on it."""
    pictures = _pictures(page) if page.get_images() else []
    layout = read_text_layer(page, number, pictures)
    text = "".join([run.text for row in layout.rows for run in row.runs])
    garbled = len(_UNKNOWN.findall(text)) > 0.2 * len(text)
    if len(text) < _STAMP and not layout.scanned:
        # A picture set inline is not among the page's resources.
        pictured = sum(map(abs, pictures or _pictures(page))) > (0.25 if text else 0.02) * abs(page.rect)
        if pictured or len(page.read_contents()) > _OUTLINES + 100 * len(text):
            return _scan(page, layout), True
    if garbled:
        layout.rows = []
        return _scan(page, layout), True
    layout.unread_picture = not layout.scanned and any(_hides_text(page, layout, each) for each in pictures)
    return layout, False


def _pictures(page: pymupdf.Page) -> list[pymupdf.Rect]:
    return [pymupdf.Rect(image["bbox"]) for image in page.get_image_info()]


def _hides_text(page: pymupdf.Page, layout: PageLayout, picture: pymupdf.Rect) -> bool:
    """Whether it could be a table or a form, as against a seal or a background."""
    return abs(picture) > 0.15 * abs(page.rect) and not any(
        picture.y0 < row.y < picture.y1 for row in layout.rows
    )


def _scan(page: pymupdf.Page, layout: PageLayout) -> PageLayout:
    try:
        runs, turn, blank = ocr.scan_page(page)
    except ocr.NoEngineError:
        layout.source = "unread"
        return layout
    if runs:
        width, height = page.cropbox.width, page.cropbox.height
        total = (layout.turn + turn) % 360  # a stamp's direction may have turned the page already
        layout.width, layout.height = (height, width) if turn % 180 else (width, height)
        layout.rows = group_rows(runs)
        layout.turned = []
        layout.turn = total
        layout.source = "ocr"
    elif not blank:
        layout.source = "unread"
    return layout
