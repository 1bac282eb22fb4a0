"""Dates as spreadsheets and databases write them."""

import contextlib
import datetime
import re
from collections.abc import Iterable, Sequence

TIME = re.compile(r"[T ]\d\d?:\d\d.*")
PLAIN = ("%Y-%m-%d", "%Y%m%d", "%d-%b-%Y", "%d-%b-%y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y")
ORDERS = {"day": ("%d-%m-%Y", "%d-%m-%y"), "month": ("%m-%d-%Y", "%m-%d-%y")}  # by what comes first


class DateColumn:
    """A reader for one column of dates. Its own cells show whether the day or the month comes first."""

    def __init__(self, cells: Iterable[str]) -> None:
        shown: set[str] = set()
        for readings in map(_readings, set(cells)):
            if len(readings) == 1 and "" not in readings:
                shown.update(readings)
        self._order = shown.pop() if len(shown) == 1 else ""

    @staticmethod
    def fill(cells: Sequence[str]) -> bool:
        """Whether most of a column's first cells are dates."""
        return 2 * sum(bool(_readings(cell)) for cell in cells[:50]) > len(cells[:50])

    def of(self, cell: str) -> datetime.date:
        """Raises ValueError with the cause."""
        found = _readings(cell)
        if len(set(found.values())) == 1:
            return next(iter(found.values()))
        if found and self._order:
            return found[self._order]
        problem = "could have the day or the month first" if found else "is not a date"
        raise ValueError(f"“{cell[:30]}” {problem}. Write it as 2025-04-24")


def _readings(cell: str) -> dict[str, datetime.date]:
    """The dates that a cell could be, by what comes first: “day”, “month”, or “” where that is plain."""
    text = re.sub(r"[/., ]+", "-", TIME.sub("", cell[:40]).strip())
    found = {}
    for order, forms in {"": PLAIN, **ORDERS}.items():
        for form in forms:
            with contextlib.suppress(ValueError):
                found[order] = datetime.datetime.strptime(text, form).replace(tzinfo=datetime.UTC).date()
                break
        if "" in found:
            break
    return found
