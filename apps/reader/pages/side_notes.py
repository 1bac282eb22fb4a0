"""Lifts side notes out of the margins, and later puts each beside the row it belongs to."""

import re
from itertools import pairwise

from apps.reader.document import Note
from apps.reader.hyphens import Vocabulary
from apps.reader.layout import Row, Sheet, TextRun
from apps.reader.pages.rows import group_rows
from apps.reader.patterns import NAMED_NUMBER

_WORD = re.compile(r"[^\W\d]{2}")
_WIDEST = 0.22  # of the page


def lift_side_notes(sheets: list[Sheet], body: float) -> None:
    """Small type shows a margin on any one page. Notes in the body's own size must show on many."""
    sample = [sheet for sheet in sheets if len(sheet.rows) > 8][:: len(sheets) // 20 + 1]
    full_size = sum(any(_margin(sheet, side, body, True) for side in (1, -1)) for sheet in sample)
    any_size = full_size >= 0.6 * len(sample) > 0
    for sheet in sheets:
        for side in (1, -1):
            if aside := _margin(sheet, side, body, False) or (any_size and _margin(sheet, side, body, True)):
                taken = set(map(id, aside))
                sheet.rows = group_rows(
                    [run for row in sheet.rows for run in row.runs if id(run) not in taken]
                )
                sheet.margin += _blocks(group_rows(aside))


def _margin(sheet: Sheet, side: int, body: float, any_size: bool) -> list[TextRun]:
    """The runs beyond the best clear strip at the left (1) or right (-1), if they are notes."""
    small = 0.9 * body
    if not any_size and not _stands_out(sheet, side, small):
        return []
    # Mirrored for the right, so that `near` is always the edge towards the margin.
    spots = [
        (run.x0, run.x1, run) if side > 0 else (-run.x1, -run.x0, run)
        for row in sheet.rows
        for run in row.runs
        if not run.text.isspace()
    ]
    limit = min((near for near, _, _ in spots), default=0) + _WIDEST * sheet.width
    outer = [spot for spot in spots if spot[0] < limit]
    clearance = 0.7 * body if any_size else 0.5
    best: tuple[float, list[TextRun]] = (0, [])
    for edge in sorted({round(far) + 0.5 for _, far, run in outer if far < limit}):
        aside = [run for _, far, run in outer if far <= edge]
        crossing = [run for near, far, run in outer if far > edge and near < edge + clearance]
        if any_size:
            worth = sum(len(run.text) if _WORD.search(run.text) else -1 for run in aside) - 1000 * len(
                crossing
            )
        else:
            worth = sum(len(run.text) * (1 if run.size < small else -2) for run in aside)
            worth -= sum(25 if run.size >= small else 5 for run in crossing)
        if worth > best[0]:
            best = worth, aside
    return best[1] if best[1] and _are_notes(sheet, best[1], body, any_size) else []


def _stands_out(sheet: Sheet, side: int, small: float) -> bool:
    """Whether any small type lies beyond where nearly all the other rows end."""
    ends = [row.runs[0 if side > 0 else -1] for row in sheet.rows]
    notes = [run.x1 if side > 0 else -run.x0 for run in ends if run.size < small]
    if not notes:
        return False
    others = sorted(run.x0 if side > 0 else -run.x1 for run in ends if run.size >= small)
    return not others or min(notes) < others[len(others) // 4]


def _are_notes(sheet: Sheet, aside: list[TextRun], body: float, any_size: bool) -> bool:
    texts = [row.text for row in group_rows(aside)]
    worded = [
        text for text in texts if re.search(r"[^\W\d]{3}|\d of \d", text) and not NAMED_NUMBER.match(text)
    ]
    taken = set(map(id, aside))
    rest = [run for row in sheet.rows for run in row.runs if id(run) not in taken]
    if not rest or len(worded) < (0.7 if any_size else 0.3) * len(texts):
        return False
    wide = (
        max(run.x1 for run in rest) - min(run.x0 for run in rest) > (0.45 if any_size else 0.25) * sheet.width
    )
    beside = sum(len(run.text) for run in rest if run.size >= 0.9 * body) > sum(map(len, texts))
    return wide and beside and (not any_size or len(texts) < 0.6 * len(sheet.rows))


def _blocks(rows: list[Row]) -> list[list[Row]]:
    blocks = [rows[:1]]
    for before, row in pairwise(rows):
        ended = before.text.endswith(".") and row.text[0].isupper() and len(before.text.split()[-1]) > 4
        if row.y - before.y > (1.3 if ended else 1.6) * row.size:
            blocks.append([])
        blocks[-1].append(row)
    return blocks


def seat_side_notes(sheets: list[Sheet], vocabulary: Vocabulary) -> None:
    """Done once the columns are known, so that a note goes with the text it stands next to."""
    for sheet in sheets:
        for block in sheet.margin if sheet.rows else ():
            column = 1 if block[0].runs[0].x0 < sheet.width / 2 else 2
            near = [row for row in sheet.rows if row.column in (0, column)] or sheet.rows
            beside = min(near, key=lambda row: abs(row.y - block[0].y))
            note = Note(vocabulary.join([row.text for row in block]), sheet.place(block))
            if beside.side_note:
                beside.notes += (note,)
            else:
                beside.side_note = note
