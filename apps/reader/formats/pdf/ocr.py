"""Reads a page from its picture: decides whether it has words and which way up, and places them."""

import re
from statistics import fmean, median
from typing import Literal, NamedTuple

import numpy as np
import pymupdf

from apps.reader.characters import clean
from apps.reader.formats.pdf.ink import PALE, Ink, Picture
from apps.reader.formats.pdf.ocr_engine import FoundLines, ReadLine, certainty, find_lines, read_lines
from apps.reader.layout import TextRun

DOTS_PER_POINT = 200 / 72
LONGEST_SIDE = 2400  # dots
_SURE = 0.95  # the engine's certainty
_LINES_TRIED, _HEIGHTS_TRIED = 4, 8  # how much is read to tell which way is up
# In many typefaces a capital I and a small l are the same stroke.
_CAPITAL_I = re.compile(r"^([(“\"]?)l(?=[nft]$|n[b-df-hj-np-tv]|mp)")


class Scan(NamedTuple):
    """The words that OCR found on a page, and the turn that set it upright."""

    runs: list[TextRun]
    turn: int
    shows: Literal["words", "nothing", "a picture", "illegible marks"] = "words"


def scan_page(page: pymupdf.Page) -> Scan:
    """Reading costs far more than finding lines, so a page is read once, and only if it has any."""
    scale = min(DOTS_PER_POINT, LONGEST_SIDE / max(page.rect.width, page.rect.height, 1))
    picture = _draw(page, scale, 0)
    ink = Ink(picture, scale)
    if ink.is_blank():
        return Scan([], page.rotation, "nothing")
    found = find_lines(picture)
    shows_through = _shows_through(found)
    if shows_through:
        found, ink = _without_pale_lines(found), Ink(picture, scale, faintest=PALE)
    if turn := _upright_turn(found):
        found = find_lines(_draw(page, scale, turn))
        if shows_through:
            found = _without_pale_lines(found)
    if lines := read_lines(found):
        return Scan(_runs(lines, scale), (page.rotation + turn) % 360)
    if ink.is_only_in_margins():
        return Scan([], page.rotation, "nothing")
    return Scan([], page.rotation, "a picture" if ink.is_one_picture() else "illegible marks")


def _draw(page: pymupdf.Page, scale: float, turn: int) -> Picture:
    matrix = pymupdf.Matrix(scale, scale).prerotate(turn)
    drawn = page.get_pixmap(matrix=matrix, colorspace=pymupdf.csGRAY, annots=False)
    return np.frombuffer(drawn.samples, np.uint8).reshape(drawn.height, drawn.width)


def _shows_through(found: FoundLines) -> bool:
    """Whether the pale lines are the other side of the sheet, which reads well only in a mirror."""
    openings = _openings([strip for strip in found.strips if np.ptp(strip) < PALE])
    if not openings or certainty(openings) >= _SURE:
        return False
    return any(certainty([flip(each) for each in openings]) >= _SURE for flip in (np.fliplr, np.flipud))


def _without_pale_lines(found: FoundLines) -> FoundLines:
    """A pale line that reads well as it stands is this side's own, and stays."""
    dark = [
        at
        for at, strip in enumerate(found.strips)
        if np.ptp(strip) >= PALE or certainty(_openings([strip])) >= _SURE
    ]
    return FoundLines(found.corners[dark], [found.strips[at] for at in dark]) if dark else FoundLines([], [])


def _upright_turn(found: FoundLines) -> int:
    """The lines' shape says whether the page is on its side. A few words of them say which way is up."""
    across: list[Picture] = []
    upright: list[Picture] = []
    for corners, strip in zip(found.corners, found.strips, strict=True):
        width, height = np.ptp(corners, axis=0)
        # A lone figure is taller than it is wide, and says nothing of the page.
        if height > 2.5 * width:
            upright.append(strip)
        elif width > height:
            across.append(strip)
    sideways = _length(upright) > _length(across)
    openings = _openings(upright if sideways else across)
    if not openings:
        return 0
    as_found = certainty(openings)
    upside_down = as_found < _SURE and certainty([np.rot90(each, 2) for each in openings]) > as_found + 0.05
    if sideways:
        return 90 if upside_down else 270
    return 180 if upside_down else 0


def _openings(strips: list[Picture]) -> list[Picture]:
    """The first few words of the longest lines."""
    longest = sorted(strips, key=lambda strip: -strip.shape[1])[:_LINES_TRIED]
    return [strip[:, : _HEIGHTS_TRIED * strip.shape[0]] for strip in longest]


def _length(strips: list[Picture]) -> int:
    return sum(strip.shape[1] for strip in strips)


def _runs(lines: list[ReadLine], scale: float) -> list[TextRun]:
    long = [line for line in lines if line.width > 8 * line.height] or lines
    if not long:
        return []
    slope = median((line.corners[1][1] - line.corners[0][1]) / max(line.width, 1) for line in long)
    height = median(line.height for line in long)
    pitch = median(map(_pitch, long))
    middle = median(line.corners[0][0] + line.width / 2 for line in long)
    runs = []
    for line in lines:
        # A box's height varies with its letters' tails, and their pitch with capitals. Together they tell.
        low, high = sorted((line.height / height, _pitch(line) / pitch))
        size = 0.9 * height * (low if low > 1 else min(high, 1))
        x, y = (fmean(corner[axis] for corner in line.corners) for axis in (0, 1))
        baseline = y - slope * (x - middle) + 0.3 * size
        for word, x0, x1 in line.words:
            text = _CAPITAL_I.sub(r"\1I", clean(word)) + " "
            runs.append(TextRun(text, x0 / scale, x1 / scale, baseline / scale, size / scale))
    return runs


def _pitch(line: ReadLine) -> float:
    return max(line.width, 1) / sum(len(word) + 1 for word, _, _ in line.words)
