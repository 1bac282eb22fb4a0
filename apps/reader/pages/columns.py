"""Puts a page of two columns in reading order."""

from itertools import pairwise
from statistics import median

from apps.reader.layout import PageLayout, Row, TextRun
from apps.reader.pages.rows import group_rows


def order_columns(pages: list[PageLayout]) -> None:
    gutters = [_gutter(page) for page in pages]
    found = [gutter for gutter in gutters if gutter]
    throughout = len(found) > 0.4 * sum(bool(page.rows) for page in pages)
    for page, gutter in zip(pages, gutters, strict=True):
        if throughout and page.rows:
            _divide(page, gutter or _clearest(page, median(found), 0.07 * page.width)[0])
        elif gutter and min(_full_rows(page, gutter)) > max(12, 0.35 * len(page.rows)):
            _divide(page, gutter)  # with less to show for it, a lone page is more likely a table


def _covered(row: Row) -> list[tuple[float, float]]:
    """The stretches that a row's words take up, word spaces included."""
    stretches: list[tuple[float, float]] = []
    for run in row.runs:
        if run.text.isspace():
            continue
        if stretches and run.x0 - stretches[-1][1] < 0.45 * row.size:
            stretches[-1] = (stretches[-1][0], run.x1)
        else:
            stretches.append((run.x0, run.x1))
    return stretches


def _clearest(page: PageLayout, middle: float, reach: float) -> tuple[float, int]:
    """The strip near `middle` that fewest rows cross, and how many do."""
    near = [
        (a, b) for row in page.rows for a, b in _covered(row) if a < middle + reach and b > middle - reach
    ]
    strips = range(int(middle - reach), int(middle + reach) + 1, 2)
    crossings = {x: sum(a < x + 1 and b > x - 1 for a, b in near) for x in strips}
    # On a page of few rows, the strip with words on both sides of it is the likelier.
    gaps = [(a[1], b[0]) for row in page.rows for a, b in pairwise(_covered(row))]
    costs = {x: count - sum(a < x < b for a, b in gaps) / 2 for x, count in crossings.items()}
    clear = [x for x, cost in costs.items() if cost == min(costs.values())]
    return clear[len(clear) // 2], crossings[clear[len(clear) // 2]]


def _gutter(page: PageLayout) -> float | None:
    """A clear strip near the middle with full lines of text on each side."""
    middle = page.width / 2
    reach = 0.08 * page.width
    broken = sum(
        row.runs[0].x0 > middle - reach
        or row.runs[-1].x1 < middle + reach
        or any(
            abs(b.x0 - middle) < 2 * reach and (b.x0 - a.x1 > 4 or a.text.isspace())
            for a, b in pairwise(row.runs)
        )
        for row in page.rows
    )
    if broken <= 0.7 * len(page.rows):
        return None  # most pages, and quickly
    x, crossings = _clearest(page, middle, reach)
    full = min(_full_rows(page, x)) >= max(4, 0.2 * len(page.rows))
    return x if full and crossings <= 0.25 * len(page.rows) else None


def _full_rows(page: PageLayout, x: float) -> tuple[int, int]:
    """How many rows fill most of the left column, and how many the right."""
    full = 0.22 * page.width
    left = right = 0
    for row in page.rows:
        covered = _covered(row)
        if sum(end - start for start, end in covered if end <= x) > full:
            left += 1
        if sum(end - start for start, end in covered if start >= x) > full:
            right += 1
    return left, right


def _divide(page: PageLayout, gutter: float) -> None:
    """A row that crosses the gutter is in column 0, and ends the columns above it."""
    spanning = [any(a < gutter < b for a, b in _covered(row)) for row in page.rows]
    bands: list[tuple[int, list[TextRun]]] = []
    for row, spans in zip(page.rows, spanning, strict=True):
        if spans:
            bands.append((0, row.runs))
            continue
        if not bands or bands[-1][0] == 0:
            bands += [(1, []), (2, [])]
        for run in row.runs:
            _, column_runs = bands[-2] if run.x0 < gutter else bands[-1]
            column_runs.append(run)
    page.rows = []
    for column, runs in bands:
        for row in group_rows(runs):
            row.column = column
            page.rows.append(row)
