"""Regroups runs by baseline, whatever order the file holds them in."""

from operator import attrgetter

from apps.reader.layout import RAISED, Row, TextRun

_X0, _Y = attrgetter("x0"), attrgetter("y")


def group_rows(runs: list[TextRun]) -> list[Row]:
    _raise_drop_capitals(runs)
    groups: list[list[TextRun]] = []
    anchor: TextRun | None = None
    for run in sorted(runs, key=_Y):
        if anchor is None or (run.y != anchor.y and not _on_one_baseline(anchor, run)):
            groups.append([])
            anchor = run
        elif run.size > anchor.size and not run.text.isspace():
            anchor = run
        groups[-1].append(run)
    return [row for group in groups if (row := make_row(sorted(group, key=_X0)))]


def make_row(runs: list[TextRun]) -> Row | None:
    """Of runs that are in order from the left."""
    main = None  # the longest run, which gives the row its baseline
    first = last = 0
    largest = 0.0
    for index, run in enumerate(runs):
        if not run.text.isspace():
            if main is None:
                main = run
                first = index
            elif len(run.text) > len(main.text):
                main = run
            if run.size > largest and run.text.strip(" ,.()"):  # marks are not set in small capitals
                largest = run.size
            last = index
    if main is None:
        return None
    # Small capitals take the size of their initials.
    return Row(runs[first : last + 1], main.y, largest if largest and main.text.isupper() else main.size)


def _on_one_baseline(anchor: TextRun, run: TextRun) -> bool:
    if run.y - anchor.y > 0.5 * (anchor.size + run.size):
        return False
    small, large = sorted((anchor.size, run.size))
    shifted = anchor.style & RAISED or (small < 0.75 * large and min(len(anchor.text), len(run.text)) < 5)
    return run.y - anchor.y <= min((0.5 if shifted else 0.36) * large, 1.2 * small)


def _raise_drop_capitals(runs: list[TextRun]) -> None:
    """Move an initial that spans several lines up to the word it starts."""
    for initial in [run for run in runs if run.size >= 18]:
        letter = initial.text.strip()
        if len(letter) != 1 or not letter.isupper():
            continue
        alike = [
            run for run in runs if run.size == initial.size and run.y == initial.y and not run.text.isspace()
        ]
        if len(alike) > 1:
            continue  # a letter of a large word
        beside = [
            run
            for run in runs
            if run.size < initial.size / 1.7
            and initial.y - 0.8 * initial.size < run.y < initial.y + 2
            and abs(run.x0 - initial.x1) < initial.size / 3
            and run.text.strip()
        ]
        if len({round(run.y) for run in beside}) > 1:
            first = min(beside, key=_Y)
            initial.text = letter
            initial.x1 = first.x0
            initial.y = first.y
            initial.size = first.size
