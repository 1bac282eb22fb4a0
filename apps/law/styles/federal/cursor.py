"""A position in a sentence, which the grammar's rules move forward, and back if they fail."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from apps.law.styles.statements import QUOTE

T = TypeVar("T")
ASIDE = r"⟨(\d+)⟩"  # stands for words in parentheses


class Cursor:
    """The words still to be read. A rule that finds nothing returns None."""

    def __init__(self, text: str, quotes: Sequence[str], asides: Sequence[str]) -> None:
        self.text, self.at = text, 0
        self.quotes, self.asides = quotes, asides

    def over(self, text: str) -> "Cursor":
        """For other words of the same statement."""
        return Cursor(text, self.quotes, self.asides)

    @property
    def rest(self) -> str:
        return self.text[self.at :].strip()

    def sees(self, pattern: str) -> re.Match[str] | None:
        """Spaces before it are passed over, and it never ends inside a word."""
        return _compiled(pattern).match(self.text, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        found = self.sees(pattern)
        if found:
            self.at = found.end()
        return found

    def quote(self) -> str | None:
        found = self.take(QUOTE)
        return self.quotes[int(found[1])] if found else None

    def attempt(self, rule: Callable[[], T | None]) -> T | None:
        start = self.at
        found = rule()
        if found is None:
            self.at = start
        return found

    def after(self, pattern: str, rule: Callable[[], T | None]) -> T | None:
        """The rule, if these words come first."""
        return self.attempt(lambda: rule() if self.take(pattern) else None)


@functools.cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\s*(?:{pattern})(?:(?<!\w)|(?!\w))", re.IGNORECASE)


def set_asides_apart(text: str) -> tuple[str, list[str]]:
    """Parentheses with more than a label in them, such as “(as so redesignated)”."""
    asides: list[str] = []
    outside, depth, done, start = "", 0, 0, 0
    for bracket in re.finditer(r"[()]", text):
        if bracket[0] == "(":
            start = start if depth else bracket.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth and " " in text[start : bracket.end()]:
                outside += f"{text[done:start]}⟨{len(asides)}⟩"
                asides.append(text[start + 1 : bracket.start()])
                done = bracket.end()
    return outside + text[done:], asides
