"""Changes to a row of a table. The bars between its cells are not printed, so no edit may take one in."""

from apps.amendments.edits import Edit, edits_between
from apps.amendments.words import words_of
from apps.reader.cells import cells_of


def problem_with_cells(old: str, new: str) -> str:
    """Why a row cannot be reworded so, or nothing if it can."""
    count = len(cells_of(old))
    if len(cells_of(new)) == count:
        return ""
    return f"This is a row of a table. Keep its {count} cells, with “|” between them."


def edits_in_cells(old: str, new: str) -> list[Edit]:
    if problem_with_cells(old, new):
        return edits_between(old, new)
    edits = []
    for (start, end), (first, last) in zip(cells_of(old), cells_of(new), strict=True):
        cell = old[start:end]
        if not cell and first < last:
            # An empty cell has no spaces of its own around its words.
            lead = "" if old[start - 1 : start] in ("", " ") else " "
            trail = "" if old[end : end + 1] in ("", " ") else " "
            edits.append(Edit(start, end, lead + new[first:last] + trail))
            continue
        for edit in edits_between(cell, new[first:last]):
            # Words put at the start of a cell would be placed after the bar, so they replace its first word.
            word = cell[: words_of(cell)[0].end] if edit.end == 0 else ""
            edits.append(Edit(start + edit.start, start + edit.end + len(word), edit.new + word))
    return edits
