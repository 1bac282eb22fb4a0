"""Steadies what OCR guesses about the size of type, which later stages take at its word."""

from statistics import median

from apps.reader.layout import PageLayout
from apps.reader.pages.rows import group_rows


def even_out_scans(pages: list[PageLayout]) -> None:
    scans = [page for page in pages if page.scanned]
    runs = [run for page in scans for row in page.rows for run in row.runs]
    if not runs:
        return
    usual = median(run.size for run in runs for _ in range(len(run.text) // 4 + 1))
    for run in runs:
        if 0.84 * usual < run.size < 1.3 * usual:
            run.size = usual
    for page in scans:
        page.rows = group_rows([run for row in page.rows for run in row.runs])
