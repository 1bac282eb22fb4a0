"""Finds the cells in the text of a table's row."""

import re

from apps.reader.document import CELL_BREAK

# An empty cell leaves two bars with one space between them, or a bar at one end.
_BREAK = re.compile(rf" ?{re.escape(CELL_BREAK.strip())} ?")


def cells_of(row: str) -> list[tuple[int, int]]:
    """Where each cell starts and ends."""
    edges = [0, *(at for found in _BREAK.finditer(row) for at in found.span()), len(row)]
    return list(zip(edges[::2], edges[1::2], strict=True))
