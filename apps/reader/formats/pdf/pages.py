"""Opens a PDF and reads each page, from its text layer or else by OCR."""

import contextlib
import re
from collections.abc import Iterator

import pymupdf

from apps.reader.document import UnreadableError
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
        scans: list[PageLayout] = []
        for index in range(pages):
            with _naming_damage(index + 1):
                layout, needs_ocr = _read_page(document[index], index + 1)
            layouts.append(layout)
            if needs_ocr:
                scans.append(layout)
            progress(len(layouts) - len(scans), pages, 0)
        # Last, so that it is known how long the file will take before the slow part begins.
        for done, layout in enumerate(scans, pages - len(scans)):
            progress(done, pages, len(scans))
            with _naming_damage(layout.number):
                _scan(document[layout.number - 1], layout)
        progress(pages, pages, len(scans))
        for _, title, number in document.get_toc():
            if 1 <= number <= pages:
                layouts[number - 1].bookmarks.append(title)
    return layouts


@contextlib.contextmanager
def _naming_damage(number: int) -> Iterator[None]:
    try:
        yield
    except _FAILURES as error:
        raise UnreadableError(f"The PDF is damaged at page {number}.") from error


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
    """The page's text layer, and whether it needs OCR."""
    pictures = _pictures(page) if page.get_images() else []
    layout = read_text_layer(page, number, pictures)
    text = "".join([run.text for row in layout.rows for run in row.runs])
    garbled = len(_UNKNOWN.findall(text)) > 0.2 * len(text) or _is_shredded(text)
    if len(text) < _STAMP and not layout.scanned:
        # A picture set inline is not among the page's resources.
        pictured = sum(map(abs, pictures or _pictures(page))) > (0.25 if text else 0.02) * abs(page.rect)
        if pictured or len(page.read_contents()) > _OUTLINES + 100 * len(text):
            return layout, True
    if garbled:
        layout.rows = []
        return layout, True
    layout.unread_picture = not layout.scanned and any(_hides_text(page, layout, each) for each in pictures)
    return layout, False


def _is_shredded(text: str) -> bool:
    """A font with wrong widths makes spaces appear inside the words: "Bu n de sr a t"."""
    if text.count(" ") < 0.25 * len(text):
        return False
    words = text[:1000].split()
    return len(words) > 100 and sum(len(word) < 3 and word.islower() for word in words) > 0.6 * len(words)


def _pictures(page: pymupdf.Page) -> list[pymupdf.Rect]:
    return [pymupdf.Rect(image["bbox"]) for image in page.get_image_info()]


def _hides_text(page: pymupdf.Page, layout: PageLayout, picture: pymupdf.Rect) -> bool:
    """Whether it could be a table or a form, as against a seal or a background."""
    return abs(picture) > 0.15 * abs(page.rect) and not any(
        picture.y0 < row.y < picture.y1 for row in layout.rows
    )


def _scan(page: pymupdf.Page, layout: PageLayout) -> None:
    from apps.reader.formats.pdf import ocr, ocr_engine  # slow to load, and most files have no scans

    try:
        runs, turn, shows = ocr.scan_page(page)
    except ocr_engine.NoEngineError:
        layout.source = "unread"
        return
    if runs:
        width, height = page.cropbox.width, page.cropbox.height
        total = (layout.turn + turn) % 360  # a stamp's direction may have turned the page already
        layout.width, layout.height = (height, width) if turn % 180 else (width, height)
        layout.rows = group_rows(runs)
        layout.turned = []
        layout.turn = total
        layout.source = "ocr"
    elif shows == "a picture":
        layout.unread_picture = True
    elif shows == "illegible marks":
        layout.source = "unread"
