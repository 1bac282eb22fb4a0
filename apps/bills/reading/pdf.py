"""Takes the visible words out of a PDF's text layer."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import pymupdf

from apps.bills.reading.characters import clean
from apps.bills.reading.document import UnreadableError
from apps.bills.reading.layout import BOLD, ITALIC, RAISED, Run, Sheet
from apps.bills.reading.rows import group_rows
from apps.bills.reading.rules import divide_at_rules, find_rules

_FLAGS = pymupdf.TEXT_COLLECT_STYLES | pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_PRESERVE_WHITESPACE
_RULED, _HEAVY, _PAINTED = 1 | 2, 8, 16 | 32  # bits of MuPDF's char_flags
_TYPED_NUMBER = re.compile(r" *\d{1,4} {2,}(?=\S)")
_FAILURES = (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase)
_DAMAGED = "The PDF is damaged and cannot be opened. Save or download it again."

Json = dict[str, Any]


def extract_sheets(data: bytes, progress: Callable[[int, int], None] | None = None) -> list[Sheet]:
    pymupdf.TOOLS.mupdf_display_errors(False)  # they would go to standard output
    sheets = []
    with _open(data) as document:
        for index in range(document.page_count):
            try:
                sheets.append(_sheet(document[index], index + 1))
            except _FAILURES as error:
                raise UnreadableError(f"The PDF is damaged at page {index + 1}.") from error
            if progress:
                progress(index + 1, document.page_count)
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
    return document


def _lines(content: Json) -> list[Json]:
    return [line for block in content["blocks"] for line in block.get("lines", ())]


def _sheet(page: pymupdf.Page, number: int) -> Sheet:
    text_page = page.get_textpage(flags=_FLAGS)
    lines = _lines(text_page.extractDICT())
    if any(span["char_flags"] & _RULED for line in lines for span in line["spans"]):
        lines = divide_at_rules(_lines(text_page.extractRAWDICT()), find_rules(page))
    scanned = _is_scan(page, lines)
    direction = _main_direction(lines)
    width, height = page.cropbox.width, page.cropbox.height
    runs: list[Run] = []
    turned, hidden = [], []
    grounds: list[pymupdf.Rect] | None = None
    for line in lines:
        spans = []
        for span in line["spans"]:
            seen = scanned or (span["alpha"] > 0 and span["char_flags"] & _PAINTED)
            if seen and not scanned and span["color"] & 0xF8F8F8 == 0xF8F8F8:
                grounds = _dark_grounds(page) if grounds is None else grounds
                seen = any(pymupdf.Point(span["origin"]) in ground for ground in grounds)
            if seen:
                spans.append(span)
            else:
                hidden.append(span["text"])
        if _direction(line) == direction:
            for span in spans:
                runs.extend(_runs(span, direction, width, height, scanned))
        elif words := clean("".join(span["text"] for span in spans)).strip():
            turned.append(words)
    if direction[1]:
        width, height = height, width
    return Sheet(number, width, height, group_rows(runs), turned, " ".join(hidden))


def _is_scan(page: pymupdf.Page, lines: list[Json]) -> bool:
    """Unpainted text over a picture is a scan's OCR layer, and is the page's text."""
    balance = sum(
        len(span["text"]) * (-1 if span["alpha"] and span["char_flags"] & _PAINTED else 1)
        for line in lines
        for span in line["spans"]
    )
    return balance > 0 and bool(page.get_image_info())


def _dark_grounds(page: pymupdf.Page) -> list[pymupdf.Rect]:
    return [pymupdf.Rect(d["rect"]) for d in page.get_cdrawings() if d.get("fill") and min(d["fill"]) < 0.8]


def _direction(line: Json) -> tuple[int, int]:
    return round(line["dir"][0]), round(line["dir"][1])


def _main_direction(lines: list[Json]) -> tuple[int, int]:
    weights: Counter[tuple[int, int]] = Counter()
    for line in lines:
        weights[_direction(line)] += sum(len(span["text"]) for span in line["spans"])
    return max(((1, 0), (0, -1), (0, 1), (-1, 0)), key=weights.__getitem__)


def _runs(span: Json, direction: tuple[int, int], width: float, height: float, scanned: bool) -> list[Run]:
    text = clean(span["text"])
    if not text:
        return []
    x0, top, x1, bottom = span["bbox"]
    x, y = span["origin"]
    if direction == (0, -1):
        x0, x1, y = height - bottom, height - top, x
    elif direction == (0, 1):
        x0, x1, y = top, bottom, width - x
    elif direction == (-1, 0):
        x0, x1, y = width - x1, width - x0, height - y
    style = span.get("ruled", 0)
    if not scanned:  # an OCR engine only guesses at type
        flags = span["flags"]
        style |= BOLD * bool(flags & 16 or span["char_flags"] & _HEAVY)
        style |= ITALIC * bool(flags & 2) | RAISED * (flags & 1)
    size = span["size"]
    # Typewritten prints set a line's number and its words as one string.
    if typed := _TYPED_NUMBER.match(text):
        pitch = (x1 - x0) / len(text)
        number, rest = typed[0].rstrip(), text[typed.end() :]
        return [
            Run(number, x0, x0 + pitch * len(number), y, size, style),
            Run(rest, x0 + pitch * typed.end(), x1, y, size, style),
        ]
    return [Run(text, x0, x1, y, size, style)]
