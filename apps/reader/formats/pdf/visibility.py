"""Tells the words that a reader of the page would see from those that are only in the file."""

from functools import cached_property
from typing import Any

import pymupdf

VECTOR = 3  # a type of block
_PAINTED = 16 | 32  # bits of MuPDF's char_flags
_SMALLEST, _FAINTEST = 2.5, 12  # points, and alpha out of 255
_CONTRAST = 24  # shades of grey out of 255


def is_painted(span: dict[str, Any]) -> bool:
    return bool(span["alpha"] > _FAINTEST and span["char_flags"] & _PAINTED)


def _is_fill(block: dict[str, Any]) -> bool:
    if block["type"] != VECTOR or block["stroked"]:
        return False
    is_paper = block["number"] == 0 and block["color"] == 0xFFFFFF
    return not is_paper and bool(block["bbox"][3] - block["bbox"][1] > _SMALLEST)


class VisibilityTest:
    """A test, for one page, of whether some words can be seen on it."""

    def __init__(
        self, page: pymupdf.Page, blocks: list[dict[str, Any]], pictures: list[pymupdf.Rect]
    ) -> None:
        self._page = page
        # What could be painted under words or over them, other than the paper itself.
        self._backgrounds = [(each.x0, each.y0, each.x1, each.y1) for each in pictures]
        self._backgrounds += [block["bbox"] for block in blocks if _is_fill(block)]

    def is_visible(self, span: dict[str, Any]) -> bool:
        if not is_painted(span) or span["size"] <= _SMALLEST:
            return False
        if self._backgrounds and not span["text"].isspace():
            x0, _, x1, _ = span["bbox"]
            y = span["origin"][1] - span["size"] / 4
            if any(
                left <= x0 + 1 and x1 - 1 <= right and top < y < bottom
                for left, top, right, bottom in self._backgrounds
            ):
                return self._shows(span)
        return bool(span["color"] & 0xF0F0F0 != 0xF0F0F0)

    @cached_property
    def _picture(self) -> tuple[bytes, int, float]:
        page = self._page
        scale = min(1.5, 2000 / max(page.rect.width, page.rect.height, 1))
        matrix = pymupdf.Matrix(scale, scale).prerotate(-page.rotation)
        picture = page.get_pixmap(matrix=matrix, colorspace=pymupdf.csGRAY, annots=False)
        return picture.samples, picture.width, scale

    def _shows(self, span: dict[str, Any]) -> bool:
        """Against a fill or a picture, only the drawn page can tell."""
        if not any(map(str.isalnum, span["text"])):
            return True  # a full stop may fall between the dots that are looked at
        shades, width, scale = self._picture
        left, right = (min(max(int(span["bbox"][side] * scale), 0), width) for side in (0, 2))
        top, bottom = (int((span["origin"][1] - rise * span["size"]) * scale) for rise in (0.55, 0.05))
        seen = b"".join(
            shades[y * width + left : y * width + right + 1] for y in range(max(top, 0), bottom + 1)
        )
        return bool(seen) and max(seen) - min(seen) > _CONTRAST
