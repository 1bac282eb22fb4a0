"""Works out the numbers of an OpenDocument list, which are not in the text."""

import re

from apps.reader.formats.markup import Element, attributes, numeral, whole_number

_DEEPEST = 10


class ListCounter:
    """One list, and the count that each of its levels has reached."""

    def __init__(self, style: Element | None) -> None:
        levels = [attributes(level) for level in ([] if style is None else style)]
        self._levels = {whole_number(level.get("level"), 0): level for level in levels}
        self._counts: dict[int, int] = {}

    def next(self, depth: int, start: str | None = None) -> str:
        """Counts an item at a depth from 1, and returns its number as printed."""
        depth = min(depth, _DEEPEST)
        level = self._levels.get(depth, {})
        count = self._counts[depth] + 1 if depth in self._counts else self._first(depth)
        self._counts = {outer: self._counts.get(outer, self._first(outer)) for outer in range(1, depth)}
        self._counts[depth] = whole_number(start, count)
        if "bullet-char" in level:
            return "•"
        if pattern := level.get("num-list-format"):
            return re.sub(r"%(\d{1,2})%", lambda found: self._figure(int(found[1])), pattern)
        shown = range(max(depth - whole_number(level.get("display-levels"), 1), 0) + 1, depth + 1)
        figures = ".".join(filter(None, map(self._figure, shown)))
        return level.get("num-prefix", "") + figures + level.get("num-suffix", "")

    def _first(self, depth: int) -> int:
        return whole_number(self._levels.get(depth, {}).get("start-value"), 1)

    def _figure(self, depth: int) -> str:
        form = self._levels.get(depth, {}).get("num-format", "")
        return numeral(self._counts.get(depth, 1), form) if form else ""
