"""Sets side notes and footnotes aside, so that they do not interrupt a sentence."""

import re
from itertools import pairwise

from apps.bills.reading.hyphens import Vocabulary
from apps.bills.reading.layout import RAISED, Row, Run, Sheet
from apps.bills.reading.rows import group_rows


def lift_notes(sheets: list[Sheet], body: float, vocabulary: Vocabulary) -> None:
    for sheet in sheets:
        _lift_side_notes(sheet, body, vocabulary)
        _lift_footnotes(sheet, body, vocabulary)
        if sheet.turned and sheet.rows:
            sheet.rows[-1].notes += (" ".join(sheet.turned),)


def _clusters(row: Row) -> list[list[Run]]:
    clusters = [[row.runs[0]]]
    for before, run in pairwise(row.runs):
        if run.x0 - before.x1 > 0.55 * min(before.size, run.size):
            clusters.append([])
        clusters[-1].append(run)
    return clusters


def _lift_side_notes(sheet: Sheet, body: float, vocabulary: Vocabulary) -> None:
    main: list[list[Run]] = []
    small: list[list[Run]] = []
    for row in sheet.rows:
        for cluster in _clusters(row):
            narrow = cluster[-1].x1 - cluster[0].x0 < 0.2 * sheet.width
            (small if narrow and all(run.size < 0.9 * body for run in cluster) else main).append(cluster)
    if not small or not main or len({row.column for row in sheet.rows} - {0}) > 1:
        return
    left, right = min(c[0].x0 for c in main), max(c[-1].x1 for c in main)
    margins = (
        [run for c in small if c[-1].x1 < left for run in c],
        [run for c in small if c[0].x0 > right - 1 for run in c],
    )
    worded = [runs for runs in margins if any(re.search(r"[^\W\d]{3}", run.text) for run in runs)]
    if not worded or right - left < 0.25 * sheet.width:
        return
    aside = {id(run) for runs in worded for run in runs}
    sheet.rows = group_rows([run for row in sheet.rows for run in row.runs if id(run) not in aside])
    for runs in worded:
        for block in _blocks(group_rows(runs)):
            beside = min(sheet.rows, key=lambda row: abs(row.y - block[0].y))
            note = vocabulary.join([row.text for row in block])
            beside.side_note = f"{beside.side_note} {note}" if beside.side_note else note


def _blocks(rows: list[Row]) -> list[list[Row]]:
    blocks = [rows[:1]]
    for before, row in pairwise(rows):
        ended = before.text.endswith(".") and row.text[0].isupper() and len(before.text.split()[-1]) > 4
        if row.y - before.y > (1.3 if ended else 1.6) * row.size:
            blocks.append([])
        blocks[-1].append(row)
    return blocks


def _has_marker(row: Row) -> bool:
    first = row.runs[1] if row.runs[0].text.strip() == "(" and len(row.runs) > 1 else row.runs[0]
    raised = first.style & RAISED or first.y < row.y - 0.15 * row.size
    return bool(raised and first.text.strip().isdigit()) or first.text.lstrip().startswith(("*", "†"))


def _lift_footnotes(sheet: Sheet, body: float, vocabulary: Vocabulary) -> None:
    rows, start = sheet.rows, len(sheet.rows)
    for index in range(len(rows) - 1, 0, -1):
        if rows[index].number and sheet.line_step == 1:
            break
        if _has_marker(rows[index]) and rows[index].y - rows[index - 1].y > 1.5 * body:
            start = index
        if rows[index].size >= 0.95 * body:
            break
    if start == len(rows) or rows[start].size >= 0.95 * body:
        return
    notes: list[list[str]] = []
    for row in rows[start:]:
        if _has_marker(row):
            notes.append([])
        notes[-1].append(row.text)
    rows[start - 1].notes += tuple(vocabulary.join(note) for note in notes)
    del rows[start:]
