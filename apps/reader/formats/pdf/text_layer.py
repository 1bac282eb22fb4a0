"""Takes the visible words out of a page's text layer."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import pymupdf

from apps.reader.characters import SOFT_HYPHEN, clean
from apps.reader.document import Box
from apps.reader.formats.pdf.strikes import divide_at_rules, find_rules
from apps.reader.formats.pdf.visibility import VECTOR, VisibilityTest, is_painted
from apps.reader.layout import BOLD, ITALIC, RAISED, PageLayout, TextRun
from apps.reader.pages.rows import group_rows

_FLAGS = (
    pymupdf.TEXT_COLLECT_STYLES
    | pymupdf.TEXT_MEDIABOX_CLIP
    | pymupdf.TEXT_PRESERVE_WHITESPACE
    | pymupdf.TEXT_COLLECT_VECTORS
    | pymupdf.TEXT_COLLECT_STRUCTURE
)
_RULED, _HEAVY = 1 | 2, 8  # bits of MuPDF's char_flags
_STYLE_OF_FLAG = {1: RAISED, 2: ITALIC, 16: BOLD}  # bits of MuPDF's span flags
_STYLES = [sum(style for bit, style in _STYLE_OF_FLAG.items() if flags & bit) for flags in range(32)]
_INNER_HYPHEN = re.compile(SOFT_HYPHEN + r"(?=\S)")
# Some fonts set an apostrophe so far from its word that a space is read between them.
_LOOSE_APOSTROPHE = re.compile(r"(?<=[^\W\d]) (?=['’]s\b(?!['’]|[- ](?:Gravenhage|Hertogenbosch)))")
_TAG = 2  # a type of block
_HEADING_TAG = re.compile(r"H\d?")
_TURNS = {(1, 0): 0, (0, -1): 90, (0, 1): 270, (-1, 0): 180}  # by the direction of writing

Json = dict[str, Any]


def _blocks(content: Json, heading: bool = False) -> Iterator[Json]:
    """Out of the tags that nest them, each marked with whether one of those tags is a heading's."""
    for block in content.get("blocks", ()):
        if block["type"] == _TAG:
            yield from _blocks(block, heading or bool(_HEADING_TAG.fullmatch(block["std"])))
        else:
            block["heading"] = heading
            yield block


def _lines(blocks: Iterable[Json]) -> list[Json]:
    return [line for block in blocks for line in block.get("lines", ())]


def read_text_layer(page: pymupdf.Page, number: int, pictures: list[pymupdf.Rect]) -> PageLayout:
    text_page = page.get_textpage(flags=_FLAGS)
    blocks = list(_blocks(text_page.extractDICT()))
    lines = _lines(blocks)
    if turn := _TURNS[_main_direction(lines)]:
        page.set_rotation(turn)
        pictures = [picture * page.rotation_matrix for picture in pictures]
        page.remove_rotation()
        text_page = page.get_textpage(flags=_FLAGS)
        blocks = list(_blocks(text_page.extractDICT()))
        lines = _lines(blocks)
    if any(span["char_flags"] & _RULED for line in lines for span in line["spans"]):
        rules = find_rules(page, [span for line in lines for span in line["spans"]])
        if rules:
            lines = divide_at_rules(_lines(_blocks(text_page.extractRAWDICT())), rules)
    scanned = bool(pictures) and _is_scan(page, lines, pictures)
    runs: list[TextRun] = []
    turned, hidden = [], []
    visibility = VisibilityTest(page, blocks, pictures)
    for line in lines:
        level = line["dir"][0] > 0.99
        across = ""
        for span in line["spans"]:
            if not (scanned or visibility.is_visible(span)):
                hidden.append(span["text"])
            elif not level:
                across += span["text"]
            elif (run := _run(span, scanned)).text:
                runs.append(run)
        if across and (words := clean(across).strip()):
            turned.append(words)
    size = page.cropbox.width, page.cropbox.height
    layout = PageLayout(number, *size, group_rows(runs), turned, " ".join(hidden), turn=turn)
    layout.source = "ocr layer" if scanned else "text"
    layout.rules = [rule for block in blocks if block["type"] == VECTOR for rule in _rules(block)]
    layout.bookmarks = [
        " ".join(span["text"] for line in _lines([block]) for span in line["spans"]).strip()
        for block in blocks
        if block["heading"]
    ]
    return layout


def _rules(block: Json) -> list[Box]:
    """A thin shape is one line, and the outline of a box is four."""
    x0, y0, x1, y1 = block["bbox"]
    if min(x1 - x0, y1 - y0) < 3:
        return [(x0, y0, x1, y1)] if max(x1 - x0, y1 - y0) > 6 else []
    if block["stroked"] and block["isrect"]:
        return [(x0, y0, x1, y0), (x0, y1, x1, y1), (x0, y0, x0, y1), (x1, y0, x1, y1)]
    return []


def _is_scan(page: pymupdf.Page, lines: list[Json], pictures: list[pymupdf.Rect]) -> bool:
    """Unpainted text over a picture of the whole page is a scan's OCR layer, and is the page's text."""
    spans = [span for line in lines for span in line["spans"]]
    painted = sum(len(span["text"]) for span in spans if is_painted(span))
    unpainted = sum(len(span["text"]) for span in spans) - painted
    return unpainted > painted and sum(map(abs, pictures)) > 0.5 * abs(page.rect)


def _main_direction(lines: list[Json]) -> tuple[int, int]:
    if all(line["dir"][0] > 0.99 for line in lines):
        return 1, 0
    weights: Counter[tuple[int, int]] = Counter()
    for line in lines:
        weights[round(line["dir"][0]), round(line["dir"][1])] += sum(
            len(span["text"]) for span in line["spans"]
        )
    return max(_TURNS, key=weights.__getitem__)


def _run(span: Json, scanned: bool) -> TextRun:
    style = span.get("ruled", 0)
    box = span["bbox"]
    if not scanned:  # an OCR engine only guesses at type
        style |= _STYLES[span["flags"] & 31] | (BOLD if span["char_flags"] & _HEAVY else 0)
    text = span["text"]
    if text.isascii() and text.isprintable() and "'" not in text:
        return TextRun(text, box[0], box[2], span["origin"][1], span["size"], style)  # most runs, and quickly
    if SOFT_HYPHEN in text:  # some fonts give every hyphen this code; a real soft one is never drawn mid-line
        text = _INNER_HYPHEN.sub("-", text)
    if "'" in text or "’" in text:
        text = _LOOSE_APOSTROPHE.sub("", text)
    return TextRun(clean(text), box[0], box[2], span["origin"][1], span["size"], style)
