"""A passage as a page shows it: in stretches that are linked, marked or highlighted alike."""

from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from apps.reader.cells import cells_of
from apps.reader.document import Link, Mend, Passage, Section


class Highlight(NamedTuple):
    """Words to highlight. They may run on through later passages."""

    passage: str
    start: int
    end: int


class Stretch(NamedTuple):
    """A run of a passage's words that is shown in one way."""

    text: str
    struck: bool = False
    inserted: bool = False
    cited: bool = False
    link: Link | None = None
    mend: Mend | None = None
    parts_cells: bool = False  # it is the bar between two cells of a row


class ShownPassage(NamedTuple):
    """A passage in stretches, and its count in its section."""

    passage: Passage
    stretches: list[Stretch]
    number: int
    columns: int  # of its table; 0 if it is not a row


def shown_passages(
    section: Section, cited: Mapping[str, tuple[int, int]] | None = None
) -> list[ShownPassage]:
    shown: list[ShownPassage] = []
    for is_table, run in groupby(section.passages, lambda each: each.is_row):
        passages = list(run)
        columns = max(len(cells_of(each.text)) for each in passages) if is_table else 0
        for passage in passages:
            stretches = list(stretches_of(passage, (cited or {}).get(passage.id, (0, 0))))
            shown.append(ShownPassage(passage, stretches, len(shown) + 1, columns))
    return shown


def cited_ranges(section: Section, highlight: Highlight | None) -> dict[str, tuple[int, int]]:
    """Where the highlight starts and ends in each passage that it touches, by the passage's id."""
    if highlight is None:
        return {}
    ranges: dict[str, tuple[int, int]] = {}
    start, end = highlight.start, highlight.end
    for passage in (*section.head, *section.passages):
        if passage.text and (ranges or passage.id == highlight.passage):
            if start < min(end, len(passage.text)):
                ranges[passage.id] = start, min(end, len(passage.text))
            start, end = 0, end - len(passage.text) - 1
    return ranges


def stretches_of(passage: Passage, cited: tuple[int, int]) -> Iterator[Stretch]:
    cells = cells_of(passage.text) if passage.is_row else []
    ranges = [cited, *cells, *passage.inserted]
    ranges += [(link.start, link.end) for link in passage.links]
    ranges += [(mend.start, mend.end) for mend in passage.mended]
    cuts = {
        0,
        len(passage.text),
        *(at for each in ranges for at in each),
        *(each.at for each in passage.struck),
    }
    for start, end in pairwise([*sorted(cuts), len(passage.text)]):
        yield from (Stretch(struck.text, struck=True) for struck in passage.struck if struck.at == start)
        if start < end:
            yield Stretch(
                passage.text[start:end],
                inserted=any(a <= start < b for a, b in passage.inserted),
                cited=cited[0] <= start < cited[1],
                link=next((link for link in passage.links if link.start <= start < link.end), None),
                mend=next((mend for mend in passage.mended if mend.start <= start < mend.end), None),
                parts_cells=passage.is_row and not any(a <= start < b for a, b in cells),
            )


def marks_on(section: Section, page: int, highlight: Highlight | None) -> list[dict[str, Any]]:
    """The cited words on one page, line by line."""
    ranges = cited_ranges(section, highlight)
    marks = []
    for passage in (*section.head, *section.passages):
        start, end = ranges.get(passage.id, (0, 0))
        stops = [*(span.start for span in passage.spans[1:]), len(passage.text)]
        for span, stop in zip(passage.spans, stops, strict=True):
            first, last = max(start, span.start), min(end, stop)
            if span.page == page and span.box and first < last:
                text = passage.text[span.start : stop]
                marks.append(
                    {"box": span.box, "text": text, "start": first - span.start, "end": last - span.start}
                )
    return marks
