"""Numbers, with either mark for decimals and any for thousands."""

import re
from collections.abc import Iterable

GAPS = re.compile(r"(?<=\d)[ '’\u202f\u2009](?=\d{3})")
FORMS = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:\{other}\d{{3}})+)(?:\{mark}\d*)?|\{mark}\d+)(?:[eE][+-]?\d{{1,3}})?"
    )
    for mark, other in (".,", ",.")
}


class NumberColumn:
    """A reader for one column of numbers. Its cells show the decimal mark, so “1,234” is never a guess."""

    def __init__(self, cells: Iterable[str], usual_mark: str) -> None:
        """`usual_mark` is the one that the file's format implies."""
        shown: set[str] = set()
        for readings in map(_readings, set(cells)):
            if len(readings) == 1:
                shown.update(readings)
        self._mark = shown.pop() if len(shown) == 1 else ""
        self._usual_mark = "" if shown else usual_mark

    def of(self, cell: str) -> float:
        """Raises ValueError with the cause."""
        found = _readings(cell)
        if not found:
            raise ValueError(f"“{cell[:30]}” is not a number")
        if len(set(found.values())) == 1:
            return next(iter(found.values()))
        if self._mark:
            return found[self._mark]
        if self._usual_mark and self._usual_mark in cell:
            return found[self._usual_mark]
        low, high = sorted(found.values())
        raise ValueError(f"“{cell}” could be {low:g} or {high:.0f}. Write it as {low:.4f} or as {high:.0f}")


def _readings(cell: str) -> dict[str, float]:
    """The numbers that a cell could be, by the mark taken as decimal."""
    text = GAPS.sub("", cell.replace("−", "-"))
    return {
        mark: float(text.replace("." if mark == "," else ",", "").replace(",", "."))
        for mark, form in FORMS.items()
        if form.fullmatch(text)
    }
