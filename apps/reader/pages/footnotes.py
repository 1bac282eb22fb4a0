"""Sets footnotes and legends aside, so that they do not interrupt a sentence."""

import re

from apps.reader.change_marks import starts_legend
from apps.reader.document import Note, Span
from apps.reader.hyphens import Vocabulary
from apps.reader.layout import RAISED, PageLayout, Row
from apps.reader.patterns import ENUMERATOR, NAMED_NUMBER

_FIRST_NOTE = re.compile(r"1[.)] ")


def extract_notes(pages: list[PageLayout], body: float, vocabulary: Vocabulary) -> None:
    for page in pages:
        _extract_legend(page, vocabulary)
        _extract_footnotes(page, body, vocabulary)
        _extract_imprint(page, body, vocabulary)
        if page is not pages[-1]:
            _extract_below_lines(page, vocabulary)
        if page is not pages[0]:
            _extract_above_lines(page, vocabulary)
        if page.turned and page.rows:
            place = Span(0, page.number, page.printed_page)
            page.rows[-1].notes += (Note(" ".join(" ".join(page.turned).split()), place, sideways=True),)


def _extract_legend(page: PageLayout, vocabulary: Vocabulary) -> None:
    """The key to a print's change marks. It stands at the foot of one early page, so it never repeats."""
    if page.number > 3:
        return
    rows = page.rows
    for index in range(max(len(rows) - 6, 1), len(rows)):
        apart = rows[index].y > 0.7 * page.height and not (page.line_step == 1 and rows[index].number)
        if apart and starts_legend(rows[index].text):
            _set_aside(page, index, [rows[index:]], vocabulary)
            return


def _has_marker(row: Row) -> bool:
    first = row.runs[1] if row.runs[0].text.strip() == "(" and len(row.runs) > 1 else row.runs[0]
    raised = first.style & RAISED or first.y < row.y - 0.15 * row.size
    return bool(raised and first.text.strip(" ()").isdigit()) or first.text.lstrip().startswith(("*", "†"))


def _extract_footnotes(page: PageLayout, body: float, vocabulary: Vocabulary) -> None:
    rows = page.rows
    start = len(rows)
    for index in range(len(rows) - 1, 0, -1):
        if rows[index].size >= 0.95 * body or (rows[index].number and page.line_step == 1):
            break
        gap = rows[index].y - rows[index - 1].y
        # A mark that is not raised could be a list's, so it takes smaller type and a wider gap.
        set_off = gap > 2.5 * body and rows[index].size < 0.87 * body <= rows[index - 1].size
        if (_has_marker(rows[index]) and gap > 1.5 * body) or (
            set_off and _FIRST_NOTE.match(rows[index].text)
        ):
            start = index
    notes: list[list[Row]] = []
    for row in rows[start:]:
        if not notes or _has_marker(row):
            notes.append([])
        notes[-1].append(row)
    if notes:
        _set_aside(page, start, notes, vocabulary)


def _extract_imprint(page: PageLayout, body: float, vocabulary: Vocabulary) -> None:
    """A few small lines that stand apart at the foot, such as where copies are sold."""
    rows = page.rows
    for index in range(len(rows) - 1, max(len(rows) - 5, 0), -1):
        row, above = rows[index], rows[index - 1]
        if row.size >= 0.9 * body or row.y < 0.75 * page.height or (row.number and page.line_step == 1):
            return
        if row.y - above.y > 2.5 * body and above.size >= 0.9 * body and not above.text.endswith(":"):
            if not (ENUMERATOR.match(row.text) or NAMED_NUMBER.match(row.text)):
                _set_aside(page, index, [rows[index:]], vocabulary)
            return


def _extract_below_lines(page: PageLayout, vocabulary: Vocabulary) -> None:
    """Where every line of the text has a number, a row or two under the last is the printer's."""
    if page.line_step != 1:
        return
    start = max((index + 1 for index, row in enumerate(page.rows) if row.number), default=0)
    if start and 0 < len(page.rows) - start < 3 and page.rows[start].y > 0.85 * page.height:
        _set_aside(page, start, [page.rows[start:]], vocabulary)


def _extract_above_lines(page: PageLayout, vocabulary: Vocabulary) -> None:
    """Likewise a row or two over the first."""
    first = next((index for index, row in enumerate(page.rows) if row.number), 0)
    above = page.rows[:first]
    if page.line_step == 1 and 0 < first < 3 and above[-1].y < 0.1 * page.height:
        page.rows[first].notes += (Note(vocabulary.join([row.text for row in above]), page.place(above)),)
        del page.rows[:first]


def _set_aside(page: PageLayout, start: int, blocks: list[list[Row]], vocabulary: Vocabulary) -> None:
    last_row = page.rows[start - 1]
    for rows in blocks:
        last_row.notes += (Note(vocabulary.join([row.text for row in rows]), page.place(rows)),)
        last_row.notes += tuple(note for row in rows for note in (row.side_note, *row.notes) if note)
    del page.rows[start:]
