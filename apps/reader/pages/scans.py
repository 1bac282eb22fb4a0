"""Steadies what OCR guesses about the size of type, which later stages take at its word."""

from statistics import median

from apps.reader.layout import Sheet
from apps.reader.pages.rows import group_rows


def even_out_scans(sheets: list[Sheet]) -> None:
    scans = [sheet for sheet in sheets if sheet.scanned]
    runs = [run for sheet in scans for row in sheet.rows for run in row.runs]
    if not runs:
        return
    usual = median(run.size for run in runs for _ in range(len(run.text) // 4 + 1))
    for run in runs:
        if 0.84 * usual < run.size < 1.3 * usual:
            run.size = usual
    for sheet in scans:
        sheet.rows = group_rows([run for row in sheet.rows for run in row.runs])
