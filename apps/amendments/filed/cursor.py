"""A position in an amendment's text, from which the grammars take one phrase at a time."""

import functools
import re
from typing import NoReturn

from apps.amendments.filed.instruction import UnplacedError
from apps.amendments.filed.openings import OPENING, SURE_OPENING
from apps.text.shortening import shortened

# Commas are too freely put in and left out to mean anything.
GAP = re.compile(r"[\s,]*")
CLOSING = {"“": "”", "«": "»", '"': '"', "‘": "’"}


class Cursor:
    """An amendment's text, a paragraph to a line, and how much of it has been read."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    @property
    def next(self) -> int:
        """Where the next phrase starts. It is never in a paragraph that opens another instruction."""
        end = self._after_gap()
        return self.at if "\n" in self.text[self.at : end] and OPENING.match(self.text, end) else end

    @property
    def is_done(self) -> bool:
        return self._after_gap() == len(self.text)

    @property
    def ends_paragraph(self) -> bool:
        return self.is_done or "\n" in self.text[self.at : self._after_gap()]

    def begin_instruction(self) -> None:
        self.at = self._after_gap()

    def _after_gap(self) -> int:
        gap = GAP.match(self.text, self.at)
        return gap.end() if gap else self.at

    def peek(self, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).match(self.text, self.next)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.peek(pattern):
            self.at = found.end()
        return found

    def need(self, pattern: str) -> re.Match[str]:
        return self.take(pattern) or self.fail()

    def fail(self) -> NoReturn:
        rest = self.text[self.next :].partition("\n")[0]
        if not rest:
            raise UnplacedError("One of its instructions breaks off.")
        raise UnplacedError(f"Plenum cannot follow its wording from “{shortened(rest, 80)}”.")

    def quotation(self) -> str | None:
        """The words between the next pair of quotation marks, which may hold other pairs."""
        start = self.next
        opening = self.text[start : start + 1]
        if opening not in CLOSING:
            return None
        end = self._closing(start)
        if end is None or not self.text[start + 1 : end].strip():
            return None
        if any(SURE_OPENING.match(each) for each in self.text[start:end].split("\n")):
            return None  # a mark is missing, and it has run on into the next instruction
        self.at = end + 1
        return self.text[start + 1 : end].strip()

    def _closing(self, start: int) -> int | None:
        opening, closing = self.text[start], CLOSING[self.text[start]]
        depth = 1
        for mark in re.compile(f"[{opening}{closing}]").finditer(self.text, start + 1):
            before, after = self.text[mark.start() - 1], self.text[mark.end() : mark.end() + 1]
            if mark[0] == "’" and after.isalpha():  # an apostrophe
                continue
            opens = mark[0] == opening and (opening != closing or (before in " (" and after.isalnum()))
            depth += 1 if opens else -1
            if not depth:
                return mark.start()
        return None


@functools.lru_cache(maxsize=512)
def _compiled(pattern: str) -> re.Pattern[str]:
    """A space in a pattern stands for any gap, and no phrase ends inside a word."""
    spaced = pattern.replace(" ", r"(?:\s+)")
    return re.compile(rf"(?:{spaced})(?:(?<!\w)|(?!\w))", re.IGNORECASE)
