"""Doubts about the words that were taken from a print's pages."""

import re
from collections.abc import Iterator
from itertools import groupby
from statistics import median

from apps.reader.document import Doubt
from apps.reader.layout import Line, PageLayout

_MARKS_CHANGES = re.compile(
    r"\bamended (?:\w+ ){0,12}to read\b|\bstri(?:cken|ke-?through|ke-?out)"
    r"|\bstruck (?:through|out)|\bunderscor",
    re.I,
)
_GARBLED = re.compile(r"[a-z]{2}[A-Z\d~|^:;,][a-z]|[a-z]{3}[A-Z]\b|\b\d+[lIO]\d*\b|\b[lI]\d+")
_MOST_LOST = 300  # characters on one page, beyond what the running heads of the others hold


def characters_on(pages: list[PageLayout]) -> list[int]:
    return [sum([len(run.text) for row in page.rows for run in row.runs]) for page in pages]


def doubt_lost_words(pages: list[PageLayout], at_first: list[int]) -> Iterator[Doubt]:
    """Compares each page's text, once its heads and margins are taken off, with what it had `at_first`."""
    lost = [before - after for before, after in zip(at_first, characters_on(pages), strict=True)]
    usual = min(median(lost), _MOST_LOST)
    numbers = [
        page.number
        for page, gone, before in zip(pages, lost, at_first, strict=True)
        if gone - usual > max(_MOST_LOST, 0.3 * before)
    ]
    if numbers:
        text = (
            f"Much of the text on {page_list(numbers)} was taken for headers or margin notes, and left out."
        )
        yield Doubt(text, page=numbers[0])


def doubt_scans(pages: list[PageLayout], lines: list[Line]) -> Iterator[Doubt]:
    if unread := [page.number for page in pages if page.source == "unread"]:
        yield Doubt(f"The words on {page_list(unread)} are missing from the reading.", page=unread[0])
    scanned = {page.number for page in pages if page.scanned}
    text = " ".join(line.text for line in lines if line.place.page in scanned)
    if (garbled := len(_GARBLED.findall(text))) > max(0.01 * text.count(" "), 3):
        yield Doubt(f"The scan's text is noisy: {garbled:,} words look misread.", page=min(scanned))
    if _MARKS_CHANGES.search(text):
        yield Doubt(
            "This is a scan of a bill that amends other law. Any words that it strikes through may have "
            "been read as live text.",
            page=min(scanned),
        )


def page_list(pages: list[int]) -> str:
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    names = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"pages {names}" if len(pages) > 1 else f"page {names}"
