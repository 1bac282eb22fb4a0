"""Lays a text file that was saved from a print back out on pages, to be read like a PDF."""

import re
from itertools import pairwise

from apps.reader.characters import clean
from apps.reader.layout import PageLayout, TextRun
from apps.reader.pages.rows import group_rows

_PITCH, _LEADING, _SIZE, _MARGIN = 6, 12, 10, 36
_LINE_NUMBER = re.compile(r"\s*(\d{1,4})(?:\s+(\S)|\s*$)")
_RUN = re.compile(r"^ *\d{1,4}(?= )|\S+(?: \S+)*")


def saved_pages(text: str) -> list[PageLayout]:
    """Empty unless the text has page breaks or numbers beside its lines."""
    pages = [page.splitlines() for page in text.rstrip().split("\f")]
    if len(pages) == 1:
        pages = _numbered_pages(pages[0])
    width = max((len(row) for page in pages for row in page), default=0)
    height = max(map(len, pages), default=0)
    if not pages or width > 250:
        return []
    size = width * _PITCH + 2 * _MARGIN, height * _LEADING + 2 * _MARGIN
    return [PageLayout(number, *size, group_rows(_runs(rows))) for number, rows in enumerate(pages, 1)]


def _numbered_pages(rows: list[str]) -> list[list[str]]:
    """A page starts wherever the numbers do."""
    numbered = [(index, found) for index, row in enumerate(rows) if (found := _LINE_NUMBER.match(row))]
    steps = sum(int(b[1]) == int(a[1]) + 1 for (_, a), (_, b) in pairwise(numbered))
    wrapped = sum((found[2] or "").islower() for _, found in numbered)
    if steps < max(0.5 * sum(bool(row.strip()) for row in rows), 5) or wrapped < 0.1 * steps:
        return []
    starts = [0]
    for (before, a), (_, b), (_, c) in zip(numbered, numbered[1:], numbered[2:], strict=False):
        if int(a[1]) > 1 and (b[1], c[1]) == ("1", "2"):
            starts.append(before + 1 if a[2] else before)
    return [rows[start:end] for start, end in pairwise([*starts, len(rows)])]


def _runs(rows: list[str]) -> list[TextRun]:
    runs = []
    for number, row in enumerate(rows, 1):
        for found in _RUN.finditer(clean(row.expandtabs())):
            words = found[0].lstrip()
            x1 = _MARGIN + found.end() * _PITCH
            runs.append(TextRun(words, x1 - len(words) * _PITCH, x1, _MARGIN + number * _LEADING, _SIZE))
    return runs
