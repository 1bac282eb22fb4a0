"""Dates as spreadsheets and databases write them."""

import contextlib
import datetime
import re
from collections.abc import Iterable, Sequence

TIME = re.compile(r"[T ]\d\d?:\d\d.*")
PLAIN = ("%Y-%m-%d", "%Y%m%d", "%d-%b-%Y", "%d-%b-%y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y")
ORDERS = {"day": ("%d-%m-%Y", "%d-%m-%y"), "month": ("%m-%d-%Y", "%m-%d-%y")}  # by what comes first


class DateColumn:
    """Reads one column. Its own cells show whether the day or the month comes first."""

    def __init__(self, cells: Iterable[str]) -> None:
        shown = {next(iter(found)) for cell in set(cells) if len(found := _readings(cell)) == 1} - {""}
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
    text, found = re.sub(r"[/., ]+", "-", TIME.sub("", cell[:40]).strip()), {}
    for order, forms in {"": PLAIN, **ORDERS}.items():
        for form in forms:
            with contextlib.suppress(ValueError):
                found[order] = datetime.datetime.strptime(text, form).replace(tzinfo=datetime.UTC).date()
                break
        if "" in found:
            break
    return found
