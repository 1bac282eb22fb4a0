"""Puts two columns in reading order, or takes one of them where they are two languages."""

import re
from statistics import median

from apps.bills.reading.layout import Row, Run, Sheet
from apps.bills.reading.rows import group_rows

_ENGLISH = frozenset(("the", "of", "and", "to", "or", "that", "shall", "is", "by", "for", "with", "any"))


def order_columns(sheets: list[Sheet]) -> list[str]:
    """Returns warnings."""
    sample = [sheet for sheet in sheets if sheet.rows][:: len(sheets) // 40 + 1]
    gutters = [gutter for sheet in sample if (gutter := _gutter(sheet))]
    if len(gutters) <= 0.4 * len(sample):
        return []
    usual = median(gutters)
    pages = [_bands(sheet, _gutter(sheet), usual) for sheet in sheets]
    left, right = (
        _english([run for page in pages for column, runs in page if column == side for run in runs])
        for side in (1, 2)
    )
    other = 0 if min(left, right) >= max(left, right) / 3 else 2 if left > right else 1
    for sheet, page in zip(sheets, pages, strict=True):
        sheet.rows = []
        for column, runs in page:
            if not other or column != other:
                for row in group_rows(runs):
                    row.column = column
                    sheet.rows.append(row)
    return ["The print has two languages side by side. Only the English column was read."] if other else []


def _crosses(row: Row, x: float) -> bool:
    return any(run.x0 < x + 2 and run.x1 > x - 2 and not run.text.isspace() for run in row.runs)


def _gutter(sheet: Sheet) -> float | None:
    """A clear strip near the middle with full lines of text on each side."""
    strips = range(int(sheet.width * 0.42), int(sheet.width * 0.58), 2)
    crossings = {x: sum(_crosses(row, x) for row in sheet.rows) for x in strips}
    fewest = min(crossings.values(), default=len(sheet.rows))
    if fewest > 0.25 * len(sheet.rows):
        return None
    clear = [x for x, count in crossings.items() if count == fewest]
    x = clear[len(clear) // 2]
    for left in (True, False):
        inks = [sum(r.x1 - r.x0 for r in row.runs if (r.x0 < x) == left) for row in sheet.rows]
        if sum(ink > 0.22 * sheet.width for ink in inks) < max(4, 0.2 * len(inks)):
            return None
    return x


def _bands(sheet: Sheet, own: float | None, usual: float) -> list[tuple[int, list[Run]]]:
    """The page's runs by column, in reading order. Column 0 is the full width."""
    gutter = own or usual
    spanning = [_crosses(row, gutter) for row in sheet.rows]
    single = sum(spanning) > len(spanning) / 2
    bands: list[tuple[int, list[Run]]] = []
    for row, spans in zip(sheet.rows, spanning, strict=True):
        if spans or single:
            bands.append((0, row.runs))
            continue
        if not bands or bands[-1][0] == 0:
            bands += [(1, []), (2, [])]
        for run in row.runs:
            bands[-2 if run.x0 < gutter else -1][1].append(run)
    return bands


def _english(runs: list[Run]) -> float:
    words = re.findall(r"\w+", " ".join(run.text for run in runs).lower())
    share = sum(word in _ENGLISH for word in words) / max(len(words), 1)
    return max(share, 0.02)  # two columns of another language must not differ by chance
