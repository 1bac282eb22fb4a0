"""Takes line numbers out of the margins, and later gives every line its number."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from apps.reader.layout import LineNumbers, PageLayout, Row, TextRun
from apps.reader.pages.rows import make_row

_NUMBER = re.compile(r"\s*(?:\d{1,3}\.(?=\d))?(\d{1,5})\s*")
_MARK_AFTER = re.compile(r"\d+ (?:\(\w{1,4}\)|[A-Z\d]{1,2}\.) ")
_STEPS = (1, 5, 10)


class _Figure(NamedTuple):
    """A number on a page that may be a line number."""

    row: int
    run: TextRun
    value: int
    whole: TextRun  # the run it was found in, which may go on with the line's words


def extract_line_numbers(pages: list[PageLayout]) -> None:
    for page in pages:
        _level_numbers(page)
    stacks = [_stacks(page) for page in pages]
    found = [
        (page, stack, _step(page, stack))
        for page, on_page in zip(pages, stacks, strict=True)
        for stack in on_page
    ]
    # One scheme holds for a whole print, which tells it from a contents list or a table.
    weights: Counter[int] = Counter()
    for _, stack, step in found:
        weights[step] += len(stack) * step
    step = max(_STEPS, key=weights.__getitem__)
    proven = [(page, stack) for page, stack, own in found if own == step]
    lines = sum(len(stack) * step for _, stack in proven)
    if not proven or (len({page.number for page, _ in proven}) < len(pages) / 6 and lines < 100):
        return
    if step == 1:
        if not _wraps(proven):
            return
        proven = [each for each in proven if _wraps([each])]
    margins = {round(figure.run.x1) for _, stack in proven for figure in stack}
    for page, on_page in zip(pages, stacks, strict=True):
        _extract(page, _line_number_stacks(page, on_page, step, margins), step)


def _level_numbers(page: PageLayout) -> None:
    """Numbers that are set in a frame of their own can stand a little off their lines."""
    rows: list[Row] = []
    for row in page.rows:
        if rows and row.y - rows[-1].y < 0.6 * row.size:
            number, words = sorted((rows[-1], row), key=lambda each: each.runs[0].x0)
            if number.text.isdecimal() and number.runs[-1].x1 < min(words.runs[0].x0, 0.2 * page.width):
                rows[-1] = Row([*number.runs, *words.runs], words.y, words.size)
                continue
        rows.append(row)
    page.rows = rows


def _line_number_stacks(
    page: PageLayout, stacks: list[list[_Figure]], step: int, margins: set[int]
) -> list[list[_Figure]]:
    """Those of one page's stacks that fit the print's scheme, the longest first."""
    fitting = []
    for stack in stacks:
        kept = [figure for figure in stack if figure.value % step == 0]
        if not kept:
            continue
        counts_lines = _step(page, kept) == step and _is_margin(page, kept, step, margins)
        if counts_lines or _stands_in(margins, kept) or _is_short(page, kept, step):
            fitting.append(kept)
    fitting.sort(key=lambda stack: (-len(stack), stack[0].run.x0))
    # Two columns may each be numbered. Beside every line, though, a second stack is a list's numbers.
    if step == 1:
        return fitting[:1]
    return fitting[:1] + [stack for stack in fitting[1:] if _step(page, stack) == step]


def _stacks(page: PageLayout) -> list[list[_Figure]]:
    """Numbers that stand clear of their row's words, grouped by the margin they line up in."""
    stacks: list[list[_Figure]] = []
    for figure in _figures(page):
        run = figure.run
        nearest, least = None, 6.0
        for stack in stacks:
            last = stack[-1].run
            if (distance := min(abs(last.x1 - run.x1), abs(last.x0 - run.x0))) < least:
                nearest, least = stack, distance
        if nearest:
            nearest.append(figure)
        else:
            stacks.append([figure])
    return stacks


def _figures(page: PageLayout) -> Iterator[_Figure]:
    for index, row in enumerate(page.rows):
        for position, run in enumerate(row.runs):
            if not (number := _NUMBER.match(run.text)):
                continue
            if number.end() == len(run.text):
                if _is_outside(row, position, page.width):
                    yield _Figure(index, run, int(number[1]), run)
            elif position == 0 and number[0][-1] == " " and run.x0 < 0.35 * page.width:
                x1 = run.x0 + 0.5 * run.size * len(number[0].rstrip())
                yield _Figure(index, replace(run, text=number[0], x1=x1), int(number[1]), run)


def _is_outside(row: Row, position: int, width: float) -> bool:
    run = row.runs[position]
    if position in (0, len(row.runs) - 1):
        return not 0.35 * width < run.x0 < 0.7 * width
    # Between the text and a side note, or in the gutter of two columns.
    return min(run.x0 - row.runs[position - 1].x1, row.runs[position + 1].x0 - run.x1) > 2


def _step(page: PageLayout, stack: list[_Figure]) -> int:
    """The interval at which these numbers count lines, or 0 if they count something else."""
    for step in _STEPS:
        good = sum(
            b.value - a.value == step and a.value % step == 0 and 0.5 * step <= b.row - a.row <= 2 * step - 1
            for a, b in pairwise(stack)
        )
        if good >= max(2 if step == 1 else 1, 0.6 * (len(stack) - 1)):
            return step
    return 0


def _wraps(proven: list[tuple[PageLayout, list[_Figure]]]) -> bool:
    """Numbered lines often start in mid-sentence; the items of a list do not."""
    rows = [page.rows[figure.row] for page, stack in proven[:20] for figure in stack]
    starts = ["".join([run.text for run in row.runs[:3]]).lstrip("0123456789. ") for row in rows]
    if sum(start[:1].islower() for start in starts) >= 0.08 * len(rows):
        return True
    texts = [row.text for row in rows]
    # Where all is in capitals, it shows in long lines that end with no stop, and in marks after the number.
    unfinished = sum(len(text) > 50 and text.isupper() and text[-1].isalpha() for text in texts)
    marked = sum(bool(_MARK_AFTER.match(text)) for text in texts)
    return unfinished > 2 and unfinished + marked >= 0.4 * len(texts)


def _is_margin(page: PageLayout, stack: list[_Figure], step: int, margins: set[int]) -> bool:
    """The entries of a table of contents count up by ones too, but stand elsewhere."""
    placed = any(_in_margin(figure, margins) for figure in stack)
    return step > 1 or placed or _wraps([(page, stack)])


def _in_margin(figure: _Figure, margins: set[int]) -> bool:
    return any(round(figure.run.x1) + shift in margins for shift in (-1, 0, 1))


def _stands_in(margins: set[int], stack: list[_Figure]) -> bool:
    rising = all(a.value < b.value for a, b in pairwise(stack))
    return rising and all(_in_margin(figure, margins) for figure in stack)


def _is_short(page: PageLayout, stack: list[_Figure], step: int) -> bool:
    """The first two numbers on a cover, or the one number of a short page, beyond all its words."""
    if step == 1:
        stack = _in_sequence(stack)
        return [(each.value, each.row - stack[0].row) for each in stack] == [(1, 0), (2, 1)]
    figure = stack[0]
    if len(stack) > 1 or figure.value != step or abs(figure.row - step) > 3:
        return False
    others = [run for row in page.rows for run in row.runs if run is not figure.run]
    return all(run.x0 > figure.run.x1 for run in others) or all(run.x1 < figure.run.x0 for run in others)


def _in_sequence(stack: list[_Figure]) -> list[_Figure]:
    """A page number, or the “118” of “118TH”, can stand in the same margin, above or below them."""
    if len(stack) > 2 and not 0 < stack[1].value - stack[0].value <= 20:
        stack = stack[1:]
    if len(stack) > 2 and not 0 < stack[-1].value - stack[-2].value <= 20:
        stack = stack[:-1]
    return stack


def _extract(page: PageLayout, stacks: list[list[_Figure]], step: int) -> None:
    rows: list[Row | None] = list(page.rows)
    for stack in map(_in_sequence, stacks):
        page.line_numbers.append(LineNumbers(stack[0].run.x0, [(f.run.y, f.run.text.strip()) for f in stack]))
        page.line_step = step
        for figure in stack:
            if row := rows[figure.row]:
                row = _without(row, figure)
                rows[figure.row] = row
            if row:
                row.number = figure.run.text.strip()
    if page.scanned and stacks and step == 1:
        rows = [row and _without_misread(row, stacks[0][-1].run) for row in rows]
    page.rows = [row for row in rows if row]


def _without_misread(row: Row, like: TextRun) -> Row | None:
    """OCR makes "ll" or "l3" of some numbers, but they still stand in the margin."""
    first = row.runs[0]
    if row.number or len(first.text.strip()) > 2 or abs(first.x1 - like.x1) > 8:
        return row
    return make_row(row.runs[1:])


def _without(row: Row, figure: _Figure) -> Row | None:
    number, whole = figure.run, figure.whole
    runs = [run for run in row.runs if run is not whole]
    if number is not whole:
        pitch = (whole.x1 - whole.x0) / len(whole.text)
        x0 = whole.x0 + pitch * len(number.text) if number.text.endswith("  ") else number.x1 + whole.size / 2
        runs.insert(0, replace(whole, text=whole.text[len(number.text) :], x0=x0))
    return make_row(runs)


def count_lines(pages: list[PageLayout]) -> None:
    for page in pages:
        columns = {row.column for row in page.rows if row.column}
        for column in columns or {0}:
            rows = [row for row in page.rows if row.column in (0, column)]
            if rows and page.line_numbers:
                margin = min(page.line_numbers) if column < 2 else max(page.line_numbers)
                _count(rows, margin, page.line_step)
    _count_short_pages(pages)


def _count(rows: list[Row], margin: LineNumbers, step: int) -> None:
    """Puts each printed number on its row, and counts the rows between from the nearest."""
    printed: dict[int, str] = {}
    baselines = [row.y for row in rows]
    for y, number in margin.printed:
        index = min(bisect_left(baselines, y), len(rows) - 1)
        if index and y - baselines[index - 1] < baselines[index] - y:
            index -= 1
        if abs(baselines[index] - y) < 0.7 * rows[index].size:
            printed[index] = number
    for index, row in enumerate(rows):
        row.number = printed.get(index)
        if row.number is None and printed and step > 1:
            _, nearest = min((abs(i - index), i) for i in printed)
            page, dot, line = printed[nearest].rpartition(".")
            counted = int(line) + index - nearest
            row.number = f"{page}{dot}{counted}" if counted > 0 else None


def _count_short_pages(pages: list[PageLayout]) -> None:
    """A page that ends before its fifth line prints no number, but its lines still count."""
    for before, page in pairwise(pages):
        if before.line_numbers and not page.line_numbers and len(page.rows) < before.line_step:
            restarts = before.line_numbers[0].printed[0][1] == str(before.line_step)
            last = before.rows[-1].number if before.rows else None
            if restarts or (last and last.isdigit()):
                for count, row in enumerate(page.rows, 1 if restarts else int(last or 0) + 1):
                    row.number = str(count)
