"""Tells from the marks on a scanned page, without reading them, whether it can hold words."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Picture = NDArray[np.uint8]  # rows of shades of grey

# In shades from the paper's own, so that grey paper is not ink and white type on black is.
FAINTEST, PALE = 24, 85
_SMALLEST_LETTER = 3  # points; anything less is dust
_SMALLEST_PICTURE = 50  # points
_MARGIN = 0.08  # of each side, where a scanner leaves its shadow and a punch its holes


class Ink:
    """The marks on a page that are larger than dust."""

    def __init__(self, picture: Picture, dots_a_point: float, faintest: int = FAINTEST) -> None:
        paper = int(np.median(picture[::8, ::8]))
        self._ink = (picture < paper - faintest) | (picture > paper + faintest)
        self._dots_a_point = dots_a_point
        marks = ndimage.find_objects(ndimage.label(self._ink, np.ones((3, 3)))[0])
        self._marks = [mark for mark in marks if max(self._sides(mark)) >= _SMALLEST_LETTER]

    def is_blank(self) -> bool:
        return not self._marks

    def is_only_in_margins(self) -> bool:
        height, width = self._ink.shape
        return all(_in_margin(rows, height) or _in_margin(columns, width) for rows, columns in self._marks)

    def is_one_picture(self) -> bool:
        """Whether nearly all of it lies within one large mark, as in a photograph or a seal."""
        largest = max(self._marks, key=lambda mark: min(self._sides(mark)))
        is_large = min(self._sides(largest)) >= _SMALLEST_PICTURE
        return is_large and bool(self._ink[largest].sum() >= 0.9 * self._ink.sum())

    def _sides(self, mark: tuple[slice, ...]) -> list[float]:
        return [(side.stop - side.start) / self._dots_a_point for side in mark]


def _in_margin(mark: slice, length: int) -> bool:
    return bool(mark.stop < _MARGIN * length or mark.start > (1 - _MARGIN) * length)
