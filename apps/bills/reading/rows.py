"""Regroups runs by baseline, whatever order the file holds them in."""

from operator import attrgetter

from apps.bills.reading.layout import RAISED, Row, Run


def group_rows(runs: list[Run]) -> list[Row]:
    _seat_drop_capitals(runs)
    groups: list[list[Run]] = []
    anchor: Run | None = None
    for run in sorted(runs, key=attrgetter("y")):
        if anchor is None or not _level(anchor, run):
            groups.append([])
            anchor = run
        elif run.size > anchor.size and not run.text.isspace():
            anchor = run
        groups[-1].append(run)
    return [row for group in groups if (row := make_row(group))]


def make_row(runs: list[Run]) -> Row | None:
    runs = sorted((run for run in runs if run.text), key=attrgetter("x0"))
    inked = [i for i, run in enumerate(runs) if not run.text.isspace()]
    if not inked:
        return None
    main = max((runs[i] for i in inked), key=lambda run: len(run.text))
    # Small capitals take the size of their initials.
    size = max(runs[i].size for i in inked) if main.text.isupper() else main.size
    return Row(runs[inked[0] : inked[-1] + 1], main.y, size)


def _level(anchor: Run, run: Run) -> bool:
    small, large = sorted((anchor.size, run.size))
    shifted = anchor.style & RAISED or (small < 0.75 * large and min(len(anchor.text), len(run.text)) < 5)
    return run.y - anchor.y <= min((0.5 if shifted else 0.36) * large, 1.2 * small)


def _seat_drop_capitals(runs: list[Run]) -> None:
    """Move an initial that spans several lines up to the word it starts."""
    for initial in runs:
        letter = initial.text.strip()
        if len(letter) != 1 or initial.size < 18 or not letter.isupper():
            continue
        beside = [
            run
            for run in runs
            if run.size < initial.size / 1.7
            and initial.y - 0.8 * initial.size < run.y < initial.y + 2
            and abs(run.x0 - initial.x1) < initial.size / 3
            and run.text.strip()
        ]
        if len({round(run.y) for run in beside}) > 1:
            first = min(beside, key=attrgetter("y"))
            initial.text, initial.x1, initial.y, initial.size = letter, first.x0, first.y, first.size
