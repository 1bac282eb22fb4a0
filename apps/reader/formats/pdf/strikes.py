"""Finds exactly which letters a drawn rule strikes or underlines.

MuPDF's own flags spill onto the neighbouring letter and count table borders, so they only say where to look.
"""

from itertools import groupby
from typing import Any, NamedTuple

import pymupdf

from apps.reader.layout import STRUCK, UNDERLINED

Json = dict[str, Any]


class DrawnLine(NamedTuple):
    """A level line drawn on a page, which may strike or underline words."""

    x0: float
    x1: float
    y: float


def find_rules(page: pymupdf.Page, spans: list[Json]) -> list[DrawnLine]:
    rules = []
    for drawing in page.get_cdrawings():
        for kind, *shape in drawing["items"]:
            if kind == "l":
                (x0, y0), (x1, y1) = shape
            elif kind == "re":
                x0, y0, x1, y1 = shape[0]
            else:
                continue
            if abs(y1 - y0) < 2.5 and abs(x1 - x0) > 1.5:
                rules.append(DrawnLine(min(x0, x1), max(x0, x1), (y0 + y1) / 2))
    return [rule for rule in rules if _fits_text(rule, spans)]


def divide_at_rules(lines: list[Json], rules: list[DrawnLine]) -> list[Json]:
    """Turn spans of characters into spans of text, each wholly `ruled` in one way."""
    for line in lines:
        line["spans"] = [piece for span in line["spans"] for piece in _divide(span, rules)]
    return lines


def _mark(rule: DrawnLine, span: Json) -> int:
    """The style that the rule gives these words, or 0."""
    if span["size"] > 36:
        return 0  # a watermark, which many rules cross
    rise = (span["origin"][1] - rule.y) / max(span["size"], 1)
    if 0.12 < rise < 0.55:
        return STRUCK
    return UNDERLINED if -0.35 < rise <= 0.12 else 0


def _fits_text(rule: DrawnLine, spans: list[Json]) -> bool:
    """A border or a rule under a running head reaches well beyond the words on it."""
    boxes = [span["bbox"] for span in spans if _mark(rule, span)]
    return bool(boxes) and rule.x0 > min(b[0] for b in boxes) - 40 and rule.x1 < max(b[2] for b in boxes) + 40


def _divide(span: Json, rules: list[DrawnLine]) -> list[Json]:
    near = [(rule, mark) for rule in rules if (mark := _mark(rule, span))]

    def marks(character: Json) -> int:
        middle = (character["bbox"][0] + character["bbox"][2]) / 2
        return sum({mark for rule, mark in near if rule.x0 <= middle <= rule.x1})

    if not near:
        return [{**span, "text": "".join(character["c"] for character in span["chars"])}]
    pieces = []
    for ruled, group in groupby(span["chars"], marks):
        characters = list(group)
        box = (characters[0]["bbox"][0], span["bbox"][1], characters[-1]["bbox"][2], span["bbox"][3])
        pieces.append({**span, "text": "".join(c["c"] for c in characters), "bbox": box, "ruled": ruled})
    return pieces
