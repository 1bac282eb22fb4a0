"""Keeps an agent from passing on, word for word, what only it may see. A paraphrase is beyond code."""

import re
from collections.abc import Iterable, Iterator

RUN = 6  # words
WITHHELD = "[withheld]"
WORD = re.compile(r"\w+")


class Shield:
    def __init__(self, secret: Iterable[str], public: Iterable[str] = ()) -> None:
        """Words that are also in a public text are no secret."""
        self._runs = {run for text in secret for run, _, _ in _runs(text)}
        if self._runs:
            self._runs.difference_update(run for text in public for run, _, _ in _runs(text))

    def __bool__(self) -> bool:
        return bool(self._runs)

    def redacted(self, text: str, mark: str = WITHHELD) -> str:
        kept, done = "", 0
        for run, start, end in _runs(text):
            if run in self._runs:
                kept += text[done:start] + mark if start >= done else ""
                done = end
        return kept + text[done:]


def _runs(text: str) -> Iterator[tuple[str, int, int]]:
    words = list(WORD.finditer(text))
    plain = [word[0].casefold() for word in words]
    for n in range(len(words) - RUN + 1):
        yield " ".join(plain[n : n + RUN]), words[n].start(), words[n + RUN - 1].end()
