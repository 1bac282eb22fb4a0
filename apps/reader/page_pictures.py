"""Draws a page of a print with some of its words highlighted."""

from difflib import SequenceMatcher
from typing import Any

import pymupdf

_WIDTH = 1100  # dots
_YELLOW = (1, 0.8, 0)


def draw_page(path: str, number: int, turn: int, marks: list[dict[str, Any]]) -> bytes:
    """Each mark has a line's `box` and `text`, and the `start` and `end` of the words in it."""
    with pymupdf.open(path, filetype="pdf") as document:
        page = document[number - 1]
        page.set_rotation(turn)
        page.remove_rotation()
        letters = [
            letter
            for block in (page.get_text("rawdict", flags=0)["blocks"] if marks else ())
            for line in block["lines"]
            for span in line["spans"]
            for letter in span["chars"]
        ]
        shape = page.new_shape()
        for mark in marks:
            left, right = _extent(letters, **mark)
            shape.draw_rect(pymupdf.Rect(left - 1, mark["box"][1], right + 1, mark["box"][3]))
        shape.finish(color=None, fill=_YELLOW, fill_opacity=0.35, even_odd=False)
        shape.commit()
        scale = min(_WIDTH / page.rect.width, 2 * _WIDTH / page.rect.height)
        return bytes(page.get_pixmap(matrix=pymupdf.Matrix(scale, scale)).tobytes())


def _extent(
    letters: list[dict[str, Any]], box: list[float], text: str, start: int, end: int
) -> tuple[float, float]:
    """Exact where the page has a text layer. On a scan, in proportion to the letters."""
    x0, top, x1, bottom = box
    row = sorted(
        (each for each in letters if x0 - 1 <= each["origin"][0] <= x1 and top < each["origin"][1] <= bottom),
        key=lambda each: each["origin"][0],
    )
    matcher = SequenceMatcher(None, text, "".join(each["c"] for each in row), autojunk=False)
    found = [
        row[at + n]["bbox"]
        for offset, at, size in matcher.get_matching_blocks()
        for n in range(size)
        if start <= offset + n < end and not text[offset + n].isspace()
    ]
    if found:
        return found[0][0], found[-1][2]
    return x0 + (x1 - x0) * start / len(text), x0 + (x1 - x0) * end / len(text)
