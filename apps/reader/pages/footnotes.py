"""Sets footnotes and legends aside, so that they do not interrupt a sentence."""

from apps.reader.change_marks import starts_legend
from apps.reader.document import Note, Span
from apps.reader.hyphens import Vocabulary
from apps.reader.layout import RAISED, Row, Sheet


def lift_notes(sheets: list[Sheet], body: float, vocabulary: Vocabulary) -> None:
    for sheet in sheets:
        _lift_legend(sheet, vocabulary)
        _lift_footnotes(sheet, body, vocabulary)
        if sheet.turned and sheet.rows:
            place = Span(0, sheet.page, sheet.printed_page)
            sheet.rows[-1].notes += (Note(" ".join(" ".join(sheet.turned).split()), place, sideways=True),)


def _lift_legend(sheet: Sheet, vocabulary: Vocabulary) -> None:
    """It stands at the foot of the first page only, so it is not known by repeating."""
    rows = sheet.rows
    for index in range(max(len(rows) - 6, 1), len(rows)) if sheet.page <= 3 else ():
        apart = rows[index].y > 0.7 * sheet.height and not (sheet.line_step == 1 and rows[index].number)
        if apart and starts_legend(rows[index].text):
            return _set_aside(sheet, index, [rows[index:]], vocabulary)
    return None


def _has_marker(row: Row) -> bool:
    first = row.runs[1] if row.runs[0].text.strip() == "(" and len(row.runs) > 1 else row.runs[0]
    raised = first.style & RAISED or first.y < row.y - 0.15 * row.size
    return bool(raised and first.text.strip().isdigit()) or first.text.lstrip().startswith(("*", "†"))


def _lift_footnotes(sheet: Sheet, body: float, vocabulary: Vocabulary) -> None:
    rows, start = sheet.rows, len(sheet.rows)
    for index in range(len(rows) - 1, 0, -1):
        if rows[index].size >= 0.95 * body or (rows[index].number and sheet.line_step == 1):
            break
        if _has_marker(rows[index]) and rows[index].y - rows[index - 1].y > 1.5 * body:
            start = index
    notes: list[list[Row]] = []
    for row in rows[start:]:
        if _has_marker(row):
            notes.append([])
        notes[-1].append(row)
    if notes:
        _set_aside(sheet, start, notes, vocabulary)


def _set_aside(sheet: Sheet, start: int, blocks: list[list[Row]], vocabulary: Vocabulary) -> None:
    keeper = sheet.rows[start - 1]
    for rows in blocks:
        keeper.notes += (Note(vocabulary.join([row.text for row in rows]), sheet.place(rows)),)
        keeper.notes += tuple(note for row in rows for note in (row.side_note, *row.notes) if note)
    del sheet.rows[start:]
