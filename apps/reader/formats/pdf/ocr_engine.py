"""Finds and reads lines of type in a picture, with the models that RapidOCR's package carries."""

import functools
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from apps.reader.formats.pdf.ink import Picture

_SETTINGS = {
    "Global.log_level": "critical",
    "Global.return_word_box": True,
    "Global.use_vertical_padding": False,
    # A second thread spends much of its time spinning, on a core that the site needs.
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,  # or each step asks the system for new memory
    # Lines are found in a smaller copy of the page, and then read from the full one.
    "Det.limit_type": "max",
    "Det.limit_side_len": 1600,
    # A batch is padded to its longest line, and by default a line number to the length of a phrase.
    "Rec.rec_batch_num": 1,
    "Rec.rec_img_shape": [3, 48, 96],
}
_LEGIBLE = 0.5  # the engine's score for a line


class NoEngineError(Exception):
    """The OCR engine cannot be loaded on this machine."""


class ReadLine(NamedTuple):
    """A line that the engine has read."""

    corners: list[list[float]]  # clockwise from the top left
    words: list[tuple[str, float, float]]  # text, left and right

    @property
    def width(self) -> float:
        return self.corners[1][0] - self.corners[0][0]

    @property
    def height(self) -> float:
        return self.corners[3][1] - self.corners[0][1]


class FoundLines(NamedTuple):
    """The lines of type that the engine has found in a picture, and has not yet read."""

    corners: Any  # an array with each line's four corners
    strips: list[Picture]  # each line's own picture, turned anticlockwise if it runs up or down


@functools.cache
def _engine() -> Any:
    try:
        from rapidocr import RapidOCR

        return RapidOCR(params=_SETTINGS)
    except (ImportError, OSError) as error:
        raise NoEngineError from error


def find_lines(picture: Picture) -> FoundLines:
    engine = _engine()
    from rapidocr.main import RapidOCRError

    try:
        strips, found = engine.detect_and_crop(np.dstack([picture] * 3), {})
    except RapidOCRError:  # its way of saying that there are none
        return FoundLines([], [])
    return FoundLines(found.boxes, strips)


def certainty(strips: list[Picture]) -> float:
    """How well the lines read, from 0 to 1."""
    return fmean(_engine().recognize_txt(strips).scores)


def read_lines(found: FoundLines) -> list[ReadLine]:
    if not found.strips:
        return []
    read = _engine().recognize_txt(found.strips)
    read = _engine().cal_rec_boxes(found.strips, found.corners, read)
    lines = []
    for corners, text, score, pieces in zip(
        found.corners, read.txts, read.scores, read.word_results, strict=True
    ):
        box = corners.tolist()
        placed = [(piece, at[0][0], at[1][0]) for piece, _, at in pieces]
        if score > _LEGIBLE and (words := _words(text, placed, box[0][0], box[1][0])):
            lines.append(ReadLine(box, words))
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
