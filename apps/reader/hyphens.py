"""Decides whether a hyphen at a line's end belongs to the word, from how the document spells elsewhere."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from apps.reader.characters import SOFT_HYPHEN

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_TAIL = re.compile(r"(?:[^\W\d_]+-)+$")
_LETTERS = re.compile(r"[^\W\d_]+")
_BROKEN = re.compile(r"[^\W\d_]+[-\u00ad]$")
_ALWAYS_HYPHENATED = frozenset(("self", "quasi"))
# These end words that are written solid, though each is also a word.
_ENDINGS = frozenset(("able", "ability", "age", "ance", "ant", "ate", "less", "ship", "hood", "ward", "wise"))
_PREFIXES = frozenset(("under", "over", "with", "there", "here", "where", "out", "for", "sub", "inter"))


class Vocabulary:
    """The words that one document uses, and which of them it writes with a hyphen."""

    def __init__(self, lines: Iterable[str]) -> None:
        tokens: Counter[str] = Counter()
        breaks = []  # the two halves of each word that a hyphen breaks at a line's end
        first = ""
        for line in lines:
            words = line.lower().split()
            if first and words and (second := _LETTERS.match(words[0])):
                if first.endswith("-"):
                    breaks.append((first[:-1], second[0]))
                words[0] = words[0][second.end() :]
            broken = _BROKEN.search(words[-1]) if line.endswith(("-", SOFT_HYPHEN)) else None
            first = broken[0] if broken else ""
            tokens.update([*words[:-1], words[-1][: broken.start()]] if broken else words)
        self.words: Counter[str] = Counter()
        for token, count in tokens.items():
            for word in _WORD.findall(token):
                self.words[word] += count
        self.pairs: Counter[tuple[str, str]] = Counter()
        for word, count in list(self.words.items()):
            if "-" in word:
                parts = word.split("-")
                for pair in pairwise(parts):
                    self.pairs[pair] += count
        self.leads = {lead for lead, _ in self.pairs}
        self.tails = {tail for _, tail in self.pairs}
        solid = sum(a + b in self.words for a, b in breaks)
        # A word processor breaks a line only at a hyphen that was already there.
        self.hyphenates = solid >= 0.2 * len(breaks) and solid > 0

    def joint(self, before: str, after: str) -> tuple[int, str]:
        """How two lines meet: the characters to take off the first, and what goes between."""
        if after.startswith("| "):
            return 0, " "  # the next cell of a table
        if before.endswith(SOFT_HYPHEN):
            return 1, ""
        if before[-1] in "-–—/" and not before[-2:-1].isspace():
            if before[-1] != "-":
                return 0, ""
            tail = _TAIL.search(before.rpartition(" ")[2][-60:])
            head = _WORD.match(after)
            if tail and head and self._is_soft(tail[0][:-1].split("-")[-1], head[0].split("-")[0]):
                return 1, ""
            return 0, " " if head and head[0] in ("and", "or") else ""  # "pre- and post-war"
        return 0, " "

    def join(self, lines: list[str]) -> str:
        text = lines[0]
        for line in lines[1:]:
            trim, between = self.joint(text, line)
            text = text[: len(text) - trim] + between + line
        return text.replace(SOFT_HYPHEN, "")

    def _is_soft(self, first: str, second: str) -> bool:
        """Whether the hyphen between these two is there only because the line broke."""
        a, b = first.lower(), second.lower()
        solid = self.words[a + b]
        hyphenated = self.pairs[a, b]
        if solid or hyphenated:
            return solid >= hyphenated
        if (first[-1].islower() and second[0].isupper()) or (first.isupper() and second[0].islower()):
            return False
        if len(a) == 1 or a in _ALWAYS_HYPHENATED or b in ("and", "or"):
            return False
        if not self.hyphenates:
            return len(self.words) < 300 and not (a in self.words or b in self.words or a in self.leads)
        if (
            any(a + b[:-cut] in self.words for cut in (1, 2, 3) if len(b) > cut + 1)
            or a + b + "s" in self.words
        ):
            return True
        if a in _PREFIXES or b in _ENDINGS or min(len(a), len(b)) < 3:
            return True
        both_are_words = (a in self.words or a in self.leads) and (b in self.words or b in self.tails)
        return not (both_are_words and (a in self.leads or b in self.tails or min(len(a), len(b)) > 4))
