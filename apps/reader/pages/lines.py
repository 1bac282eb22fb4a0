"""Turns rows into lines of text, and finds from their geometry which ones start a paragraph."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from apps.reader.document import CELL_BREAK
from apps.reader.layout import BOLD, ITALIC, Cell, Line, PageLayout, Row
from apps.reader.patterns import CONTAINER, ENUMERATOR, LEADER, NAMED_NUMBER, SCHEDULE
from apps.reader.phrases import SIGNING
from apps.text.sentences import FullStop, full_stop_after

_STOP = re.compile(r"(?:[.:;?!—–]|:-|; (?:and|or|but|plus))[”’\"')\]]*$")
_PAUSE = re.compile(r"(?:,|\b(?:and|or))$")
_REFERENCES = re.compile(r"\(\w{1,4}\)(?:,|,? (?:and|or))$")
_CITES = re.compile(r"\b(?:sub-?)?(?:section|paragraph|clause|division|point)s?$")
_TITLED = re.compile(r"(?i:division|(?:sub)?(?:title|part|chapter)) \w{1,6}—|SEC\. \d+\. ")
_BARE_NUMBER = re.compile(
    r"(?:[“\"*]|[\d⁰¹²³⁴-⁹]{1,2}\[)?\d{1,4}[A-Z]{0,2}(?:\.\d+)*\.?(?: |[—–―−-]{1,2}\(|—)"
)


@dataclass(slots=True)
class _Placed:
    """A line, with where it stands on its page."""

    line: Line
    x0: float
    x1: float
    y: float
    size: float
    room: float  # left over at the right
    tabbed: bool  # a wide gap follows its first run
    cell: Cell | None
    capitals: set[int]  # the sizes of its letters, if it is all in capitals


def read_lines(pages: list[PageLayout], body: float) -> list[Line]:
    frames = _frames(pages)
    placed = [
        _placed_line(page, row, *frames[page.number, row.column], body) for page in pages for row in page.rows
    ]
    leading = _leading(pages)
    # A justified line is full, though a table or a list on its page may be set wider.
    edges = Counter(round(item.x1) for item in placed)
    for item in placed:
        if edges[round(item.x1)] > max(0.1 * len(placed), 20):
            item.room = 0
    _measure_by_wrapped_lines(placed)
    for before, this in pairwise(placed):
        if this.cell:
            this.line.opens = this.cell.opens_row
        else:
            this.line.opens = bool(before.cell) or _opens(before, this, leading[before.line.place.page or 0])
    return [item.line for item in placed]


def _measure_by_wrapped_lines(placed: list[_Placed]) -> None:
    """Lines that stop in mid-sentence show where the margin is, however far a masthead reaches beyond it."""
    for _, group in groupby(placed, lambda item: item.line.place.page):
        page = list(group)
        wrapped = [
            a.room for a, b in pairwise(page) if a.line.text[-1].isalpha() and b.line.text[0].islower()
        ]
        if len(wrapped) > 5 and (spare := min(wrapped)) > 0:
            for item in page:
                item.room = max(item.room - spare, 0)


def _frames(pages: list[PageLayout]) -> dict[tuple[int, int], tuple[float, float]]:
    """The text's edges by page and column. A page of short lines borrows its neighbours'."""
    own: dict[tuple[int, int], tuple[float, float]] = {}
    for page in pages:
        for column in {row.column for row in page.rows}:
            rows = [row.runs for row in page.rows if row.column == column]
            own[page.number, column] = min([runs[0].x0 for runs in rows]), max([runs[-1].x1 for runs in rows])
    frames = {}
    for (number, column), frame in own.items():
        # Pages two away come first, as facing pages have different margins.
        neighbours = [(other, column) for other in (number - 2, number + 2, number - 1, number + 1)]
        near = [own[key] for key in neighbours if key in own][:2]
        wider = [other for other in near if other[1] - other[0] > frame[1] - frame[0] + 15]
        frames[number, column] = wider[0] if wider and len(wider) == len(near) else frame
    return frames


def _leading(pages: list[PageLayout]) -> dict[int, float]:
    """Each page's distance between the lines of a paragraph, in multiples of their type size."""
    gaps: defaultdict[int, Counter[float]] = defaultdict(Counter)
    overall: Counter[float] = Counter()
    for page in pages:
        for before, row in pairwise(page.rows):
            if row.y > before.y and row.runs[0].text.lstrip()[:1].islower():
                gap = round((row.y - before.y) / max(row.size, 1), 1)
                gaps[page.number][gap] += 1
                overall[gap] += 1
    usual = overall.most_common(1)[0][0] if overall else 1.3
    leading = {}
    for page in pages:
        own = gaps[page.number]
        leading[page.number] = own.most_common(1)[0][0] if own.total() > 4 else usual
    return leading


def _placed_line(page: PageLayout, row: Row, left: float, right: float, body: float) -> _Placed:
    text = row.text
    looks = {run.style for run in row.runs}
    styles = bytes(looks) * len(text) if len(looks) == 1 else _styles(row)
    x0, x1 = row.runs[0].x0, row.runs[-1].x1
    # A heading in capitals can be centred and still nearly fill the line.
    centred = (
        x0 - left > (0.3 if text.isupper() else 1.5) * body and abs((x0 - left) - (right - x1)) < 1.2 * body
    )
    line = Line(text, styles, page.place([row]), False, row.size / body, centred, row.notes, row.side_note)
    tabbed = len(row.runs) > 1 and row.runs[1].x0 - row.runs[0].x1 > 0.5 * row.size
    if row.cell:
        breaks = CELL_BREAK.lstrip() * row.cell.breaks
        line.text, line.styles = breaks + text, bytes(len(breaks)) + styles
        line.is_row, line.centred = True, False
    capitals = {round(run.size) for run in row.runs if run.text.isupper()} if text.isupper() else set()
    return _Placed(line, x0, x1, row.y, row.size, right - x1, tabbed, row.cell, capitals)


def _styles(row: Row) -> bytes:
    """A space has only the styles that the words on both sides share."""
    styles = bytearray()
    before = 0
    for run in row.runs:
        for word in run.text.split():
            if row.text[len(styles)] == " ":
                styles.append(before & run.style)
            styles += bytes([run.style]) * len(word)
            before = run.style
    return bytes(styles)


def _is_all(line: Line, style: int) -> bool:
    """Whether the whole line has a style, going by its ends and its middle."""
    return bool(line.styles[0] & line.styles[-1] & line.styles[len(line.styles) // 2] & style)


def _ends_clause(text: str) -> bool:
    if text.endswith(".") and full_stop_after(text[:-1]) in (FullStop.ABBREVIATION, FullStop.INITIAL):
        return False
    return bool(_STOP.search(text))


def _opens(before: _Placed, this: _Placed, leading: float) -> bool:
    """Whether `this` line starts a paragraph."""
    above, line = before.line, this.line
    if above.text[-1] in "-\u00ad" and above.text[-2:-1].isalnum() and not ENUMERATOR.match(line.text):
        return False
    size = before.size
    gap = this.y - before.y if above.place.page == line.place.page else 0
    runs_on = above.text[-1].islower() and line.text[:4].islower() and line.text[:4].isalpha()
    if runs_on and not before.room and 0 < gap <= 1.25 * leading * size and abs(this.x0 - before.x0) < 3:
        return False  # most lines, and quickly
    # `spaced`: there is extra space above. `short`: this line's first word would have fitted on the last.
    spaced = gap > (1.25 * leading + 0.1) * max(size, this.size)
    word = len(line.text.split(" ", 1)[0]) + 1
    short = before.room > word * (this.x1 - this.x0) / len(line.text) * 1.15 + 1.5 * size
    ending = above.text[-24:]
    stopped = _ends_clause(ending)
    bold_above = _is_all(above, BOLD)
    if max(size, this.size) > 1.6 * min(size, this.size) and not line.text[0].islower():
        return True  # display type is never in one paragraph with text type
    if gap < 0 and not stopped and not short and line.text[0].islower() and not ENUMERATOR.match(line.text):
        return False  # a sentence that goes on in the next column

    if (ending[-1].isdigit() and LEADER.search(ending)) or (
        stopped and line.place.line and not above.place.line and gap == 0
    ):
        return True  # after an entry in the contents, or a cover

    if ENUMERATOR.match(line.text):
        if _CITES.search(ending) and not spaced:
            return False
        listed = _PAUSE.search(ending) and not _REFERENCES.search(ending)
        sibling = abs(this.x0 - before.x0) < 2 and above.opens and ENUMERATOR.match(above.text)
        hanging = this.tabbed and this.x0 < before.x0 - 3 and bool(_PAUSE.search(ending))
        return bool(stopped or short or spaced or listed or sibling or hanging or bold_above or above.centred)
    if line.text[0].islower():
        if bold_above and short and above.opens and not _is_all(line, BOLD):
            return True  # a defined term, under its heading
        closed = stopped or _PAUSE.search(ending)
        outdented = this.x0 < before.x0 - 3 and not above.opens
        return (spaced and (short or stopped)) or bool(closed and (short or outdented))
    if line.centred and this.capitals and before.capitals not in (set(), this.capitals):
        return True  # headings of two ranks, such as an agency and its account
    if above.centred and above.opens and before.capitals and not this.capitals:
        return True
    if line.text[0] in '“‘"' and ending.endswith(";"):
        return True  # the next in a list of definitions
    if _TITLED.match(line.text) and (bold_above or above.centred or CONTAINER.match(above.text)):
        return True
    if any(pattern.match(line.text) for pattern in (NAMED_NUMBER, CONTAINER, SCHEDULE, _BARE_NUMBER)):
        fresh = line.styles[0] & BOLD and not above.styles[-1] & BOLD
        fresh = fresh or (line.text.isupper() and ending[-3:].islower() and not _BARE_NUMBER.match(line.text))
        if (
            stopped
            or fresh
            or (short and not (bold_above and _is_all(line, BOLD) and line.text.endswith(".")))
        ):
            return True
        if bold_above and not _is_all(line, BOLD) and (NAMED_NUMBER.match(line.text) or this.tabbed):
            return True  # a heading that fills its line, over the number
    alike = abs(above.size - line.size) < 0.08 and (above.styles[-1] ^ line.styles[0]) & (BOLD | ITALIC) == 0
    if bold_above and alike and not stopped and gap < 2.8 * size and not short:
        return False  # a heading in smaller type, on the body's leading
    if stopped and SIGNING.match(line.text):
        return True
    if stopped and _is_all(line, BOLD) and not above.styles[-1] & BOLD:
        return True
    if spaced or (bold_above and not line.styles[0] & BOLD and above.opens):
        return True
    if short:
        return not (alike and not stopped and above.centred and line.centred and _wraps(above, line))
    if stopped:
        moved = abs(this.x0 - before.x0) > 0.5 * size and (gap > 0 or this.x0 > before.x0)
        return (moved and not above.opens) or line.centred or (bold_above and not alike)
    return False


def _wraps(above: Line, line: Line) -> bool:
    """Whether two centred lines are one heading."""
    return len(above.text) > 35 and not line.text.startswith("(")
