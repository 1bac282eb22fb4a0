"""Takes side notes out of the margins, and later attaches each to the row it belongs to."""

import re
from itertools import pairwise

from apps.reader.document import Note
from apps.reader.hyphens import Vocabulary
from apps.reader.layout import PageLayout, Row, TextRun
from apps.reader.pages.rows import group_rows
from apps.reader.patterns import NAMED_NUMBER

_WORD = re.compile(r"[^\W\d]{2}")
_WIDEST = 0.22  # of the page
_LEFT, _RIGHT = 1, -1


def extract_side_notes(pages: list[PageLayout], body: float) -> None:
    """Small type shows a margin on any one page. Notes in the body's own size must show on many."""
    sample = [page for page in pages if len(page.rows) > 8][:: len(pages) // 20 + 1]
    full_size = sum(
        any(_margin(page, side, body, any_size=True) for side in (_LEFT, _RIGHT)) for page in sample
    )
    any_size = bool(sample) and full_size >= 0.6 * len(sample)
    for page in pages:
        for side in (_LEFT, _RIGHT):
            aside = _margin(page, side, body, any_size=False)
            if not aside and any_size:
                aside = _margin(page, side, body, any_size=True)
            if aside:
                taken = set(map(id, aside))
                page.rows = group_rows([run for row in page.rows for run in row.runs if id(run) not in taken])
                page.margin += _blocks(group_rows(aside))


def _margin(page: PageLayout, side: int, body: float, any_size: bool) -> list[TextRun]:
    """The runs beyond the best clear strip at the left or right, if they are notes."""
    small = 0.9 * body
    if not any_size and not _stands_out(page, side, small):
        return []
    # Mirrored for the right, so that `near` is always the edge towards the margin.
    spots = [
        (run.x0, run.x1, run) if side == _LEFT else (-run.x1, -run.x0, run)
        for row in page.rows
        for run in row.runs
        if not run.text.isspace()
    ]
    limit = min((near for near, _, _ in spots), default=0) + _WIDEST * page.width
    outer = [spot for spot in spots if spot[0] < limit]
    clearance = 0.7 * body if any_size else 0.5
    best: tuple[float, list[TextRun]] = (0, [])
    for edge in sorted({round(far) + 0.5 for _, far, run in outer if far < limit}):
        aside = [run for _, far, run in outer if far <= edge]
        crossing = [run for near, far, run in outer if far > edge and near < edge + clearance]
        if any_size:
            worth = sum(len(run.text) if _WORD.search(run.text) else -1 for run in aside)
            worth -= 1000 * len(crossing)
        else:
            worth = sum(len(run.text) * (1 if run.size < small else -2) for run in aside)
            worth -= sum(25 if run.size >= small else 5 for run in crossing)
        if worth > best[0]:
            best = worth, aside
    return best[1] if best[1] and _are_notes(page, best[1], body, any_size) else []


def _stands_out(page: PageLayout, side: int, small: float) -> bool:
    """Whether any small type lies beyond where nearly all the other rows end."""
    ends = [row.runs[0 if side == _LEFT else -1] for row in page.rows]
    notes = [run.x1 if side == _LEFT else -run.x0 for run in ends if run.size < small]
    if not notes:
        return False
    others = sorted(run.x0 if side == _LEFT else -run.x1 for run in ends if run.size >= small)
    return not others or min(notes) < others[len(others) // 4]


def _are_notes(page: PageLayout, aside: list[TextRun], body: float, any_size: bool) -> bool:
    texts = [row.text for row in group_rows(aside)]
    worded = [
        text for text in texts if re.search(r"[^\W\d]{3}|\d of \d", text) and not NAMED_NUMBER.match(text)
    ]
    taken = set(map(id, aside))
    rest = [run for row in page.rows for run in row.runs if id(run) not in taken]
    if not rest or len(worded) < (0.7 if any_size else 0.3) * len(texts):
        return False
    text_width = max(run.x1 for run in rest) - min(run.x0 for run in rest)
    wide = text_width > (0.45 if any_size else 0.25) * page.width
    beside = sum(len(run.text) for run in rest if run.size >= 0.9 * body) > sum(map(len, texts))
    return wide and beside and (not any_size or len(texts) < 0.6 * len(page.rows))


def _blocks(rows: list[Row]) -> list[list[Row]]:
    blocks = [rows[:1]]
    for before, row in pairwise(rows):
        ended = before.text.endswith(".") and row.text[0].isupper() and len(before.text.split()[-1]) > 4
        if row.y - before.y > (1.3 if ended else 1.6) * row.size:
            blocks.append([])
        blocks[-1].append(row)
    return blocks


def attach_side_notes(pages: list[PageLayout], vocabulary: Vocabulary) -> None:
    """Done once the columns are known, so that a note goes with the text it stands next to."""
    for page in pages:
        if not page.rows:
            continue
        for block in page.margin:
            column = 1 if block[0].runs[0].x0 < page.width / 2 else 2
            near = [row for row in page.rows if row.column in (0, column)] or page.rows
            beside = min(near, key=lambda row: abs(row.y - block[0].y))
            note = Note(vocabulary.join([row.text for row in block]), page.place(block))
            if beside.side_note:
                beside.notes += (note,)
            else:
                beside.side_note = note
