"""Opens a PDF and reads each page, from its text layer or else by OCR."""

import re

import pymupdf

from apps.reader.document import UnreadableError
from apps.reader.formats.pdf import ocr
from apps.reader.formats.pdf.text_layer import read_text_layer
from apps.reader.layout import Sheet
from apps.reader.limits import MOST_PAGES, Progress
from apps.reader.pages.rows import group_rows

_FAILURES = (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase)
_DAMAGED = "The PDF is damaged and cannot be opened. Save or download it again."
_UNKNOWN = re.compile("[\ufffd\ue000-\uefff]")  # what a font with no map to Unicode yields
_STAMP = 300  # characters; a scan may carry this much real text, such as a filing stamp
_OUTLINES = 20_000  # bytes of drawing; letters drawn as shapes take more


def extract_sheets(data: bytes, progress: Progress) -> list[Sheet]:
    pymupdf.TOOLS.mupdf_display_errors(False)  # they would go to standard output
    sheets: list[Sheet] = []
    with _open(data) as document:
        pages, scans = document.page_count, 0
        for index in range(pages):
            try:
                sheet, scanned = _sheet(document[index], index + 1)
            except _FAILURES as error:
                raise UnreadableError(f"The PDF is damaged at page {index + 1}.") from error
            sheets.append(sheet)
            scans += scanned
            progress(index + 1, pages, scans)
    return sheets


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


def _sheet(page: pymupdf.Page, number: int) -> tuple[Sheet, bool]:
    """The page, and whether OCR was tried on it."""
    pictures = _pictures(page) if page.get_images() else []
    sheet = read_text_layer(page, number, pictures)
    text = "".join([run.text for row in sheet.rows for run in row.runs])
    garbled = len(_UNKNOWN.findall(text)) > 0.2 * len(text)
    if len(text) < _STAMP and not sheet.scanned:
        # A picture set inline is not among the page's resources.
        pictured = sum(map(abs, pictures or _pictures(page))) > (0.25 if text else 0.02) * abs(page.rect)
        if pictured or len(page.read_contents()) > _OUTLINES + 100 * len(text):
            return _scan(page, sheet), True
    if garbled:
        sheet.rows = []
        return _scan(page, sheet), True
    sheet.unread_picture = not sheet.scanned and any(_hides_text(page, sheet, each) for each in pictures)
    return sheet, False


def _pictures(page: pymupdf.Page) -> list[pymupdf.Rect]:
    return [pymupdf.Rect(image["bbox"]) for image in page.get_image_info()]


def _hides_text(page: pymupdf.Page, sheet: Sheet, picture: pymupdf.Rect) -> bool:
    """Whether it could be a table or a form, as against a seal or a background."""
    return abs(picture) > 0.15 * abs(page.rect) and not any(picture.y0 < r.y < picture.y1 for r in sheet.rows)


def _scan(page: pymupdf.Page, sheet: Sheet) -> Sheet:
    try:
        runs, turn, blank = ocr.scan_page(page)
    except ocr.NoEngineError:
        runs, turn, blank = [], 0, False
    if runs:
        width, height = page.cropbox.width, page.cropbox.height
        total = (sheet.turn + turn) % 360  # a stamp's direction may have turned the page already
        sheet.width, sheet.height = (height, width) if turn % 180 else (width, height)
        sheet.rows, sheet.turned, sheet.turn, sheet.source = group_rows(runs), [], total, "ocr"
    elif not blank:
        sheet.source = "unread"
    return sheet
