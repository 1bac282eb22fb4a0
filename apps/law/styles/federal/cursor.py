"""A position in a sentence, which the grammar's rules move forward, and back if they fail."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from apps.law.styles.statements import QUOTE

T = TypeVar("T")
ASIDE = r"⟨(\d+)⟩"  # stands for words in parentheses

_EXPLAINS = re.compile(
    r"^as (?:so |\w+ly |further )*(?:\w+ed\b|in effect after)|^(?:relating|pertaining|related) to "
    r"|^here(?:in)?after |\b(?:known|referred to|cited) as\b|^(?:agreed to|approved|enacted) "
    r"|\bU\.? ?S\.? ?C\b|\bStat\.|\bPub(?:lic Law|\. ?L\.)|\bet seq"
    r"|^(?:sub)?(?:title|division|chapter) \w+ of "
    r"|\b(?:margins?|ems|indent\w*|table of (?:contents|sections))\b"
)
_LIMITS = re.compile(
    r"(?:other than|except|but|excluding|only|insofar|to the extent|as applied)\b|.*\band (?:by )?re"
)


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

    def aside(self) -> str | None:
        """Words in parentheses that only explain. Others may limit the instruction, and stay unread."""
        found = self.sees(rf",? ?{ASIDE}")
        if not found or not only_explains(self.asides[int(found[1])]):
            return None
        self.at = found.end()
        return self.asides[int(found[1])]

    def attempt(self, rule: Callable[[], T | None]) -> T | None:
        start = self.at
        found = rule()
        if found is None:
            self.at = start
        return found

    def after(self, pattern: str, rule: Callable[[], T | None]) -> T | None:
        """The rule, if these words come first."""
        return self.attempt(lambda: rule() if self.take(pattern) else None)


def only_explains(aside: str) -> bool:
    return bool(_EXPLAINS.search(aside)) and not _LIMITS.match(aside)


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
