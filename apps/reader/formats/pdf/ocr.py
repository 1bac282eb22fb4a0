"""Reads a page from its picture, with the models that RapidOCR's package carries."""

import functools
import re
from statistics import fmean, median
from typing import Any, NamedTuple

import pymupdf

from apps.reader.characters import clean
from apps.reader.layout import TextRun

DOTS_PER_POINT = 200 / 72
LONGEST_SIDE = 2400  # dots
_SURE = 0.8
# In many typefaces a capital I and a small l are the same stroke.
_CAPITAL_I = re.compile(r"^([(“\"]?)l(?=[nft]$|n[b-df-hj-np-tv]|mp)")


class NoEngineError(Exception):
    """The OCR engine cannot be loaded on this machine."""

    pass


class _Line(NamedTuple):
    corners: list[list[float]]  # clockwise from the top left
    score: float
    words: list[tuple[str, float, float]]  # text, left and right

    @property
    def width(self) -> float:
        return self.corners[1][0] - self.corners[0][0]

    @property
    def height(self) -> float:
        return self.corners[3][1] - self.corners[0][1]


class Scan(NamedTuple):
    """The words that OCR found on a page, and the turn that set it upright."""

    runs: list[TextRun]
    turn: int
    blank: bool = False


def scan_page(page: pymupdf.Page) -> Scan:
    """Tries the other ways up only if the page as shown reads badly."""
    scale = min(DOTS_PER_POINT, LONGEST_SIDE / max(page.rect.width, page.rect.height, 1))
    tried: list[tuple[float, int, list[_Line]]] = []
    for turn in (0, 90, 270, 180):
        picture = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale).prerotate(turn), annots=False)
        if turn == 0 and _is_blank(picture):
            return Scan([], page.rotation, blank=True)
        lines = _recognise(picture)
        if not lines:
            break
        certainty = fmean(line.score if line.width > line.height / 1.5 else 0 for line in lines)
        tried.append((certainty, (page.rotation + turn) % 360, lines))
        if certainty > _SURE:
            break
    _, turn, lines = max(tried, key=lambda attempt: attempt[0], default=(0, page.rotation, []))
    return Scan(_runs([line for line in lines if line.score > 0.5], scale), turn)


def _is_blank(picture: pymupdf.Pixmap) -> bool:
    dark = picture.samples.translate(bytes(shade < 170 for shade in range(256))).count(1)
    return bool(dark < 1e-4 * picture.size)


@functools.cache
def _engine() -> Any:
    try:
        from rapidocr import RapidOCR

        options = {"use_cls": False, "log_level": "critical", "text_score": 0, "max_side_len": LONGEST_SIDE}
        return RapidOCR(params={f"Global.{name}": value for name, value in options.items()})
    except (ImportError, OSError) as error:
        raise NoEngineError from error


def _recognise(picture: pymupdf.Pixmap) -> list[_Line]:
    found = _engine()(picture.tobytes(), return_word_box=True)
    if not getattr(found, "txts", None):
        return []
    lines = []
    for corners, text, score, pieces in zip(
        found.boxes, found.txts, found.scores, found.word_results, strict=False
    ):
        box = corners.tolist()
        placed = [(piece, at[0][0], at[1][0]) for piece, _, at in pieces]
        if words := _words(text, placed, box[0][0], box[1][0]):
            lines.append(_Line(box, score, words))
    return lines


def _words(
    text: str, pieces: list[tuple[str, float, float]], left: float, right: float
) -> list[tuple[str, float, float]]:
    """The engine cuts its boxes at punctuation too, so they are matched to the words letter by letter."""
    letters = [
        (x0 + (x1 - x0) * n / len(piece), x0 + (x1 - x0) * (n + 1) / len(piece))
        for piece, x0, x1 in pieces
        for n, letter in enumerate(piece)
        if not letter.isspace()
    ]
    if len(letters) != len("".join(text.split())):
        return [(text.strip(), left, right)] if text.strip() else []
    words = []
    done = 0
    for word in text.split():
        words.append((word, float(letters[done][0]), float(letters[done + len(word) - 1][1])))
        done += len(word)
    return words


def _runs(lines: list[_Line], scale: float) -> list[TextRun]:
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


def _pitch(line: _Line) -> float:
    return max(line.width, 1) / sum(len(word) + 1 for word, _, _ in line.words)
