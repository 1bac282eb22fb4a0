"""Keeps an agent from passing on, word for word, what only it may see. A paraphrase is beyond code."""

import re
from collections.abc import Iterable, Iterator, Sequence

from apps.library.interface import Found, Origin

RUN = 6  # words
WITHHELD = "[withheld]"
COPIED = "it names or copies a source that is for your eyes only; use your own words"
WORD = re.compile(r"\w+")


class Shield:
    def __init__(self, secret: Iterable[str], public: Iterable[str] = (), names: Iterable[str] = ()) -> None:
        """Words that are also in a public text are no secret. Nor is a name of one word, such as “Letter”."""
        self._runs = {run for text in secret for run, _, _ in _runs(text, [RUN])}
        for name in (each for each in names if WORD.findall(each)[1:]):
            self._runs.update(run for run, _, _ in _runs(name, [min(len(WORD.findall(name)), RUN)]))
        self._sizes = sorted({len(run) for run in self._runs})
        if self._runs:
            self._runs.difference_update(run for text in public for run, _, _ in _runs(text, self._sizes))

    @classmethod
    def around(cls, found: Sequence[Found], public: Sequence[str], closed: Sequence[Origin] = ()) -> "Shield":
        """Around the restricted passages, and the names of their documents and of the `closed` ones."""
        secret = [each for each in found if each.restricted]
        open_ = (
            words
            for each in found
            if not each.restricted
            for words in (each.text, each.title, each.publisher)
        )
        names = (name for each in (*secret, *closed) for name in (each.title, each.publisher))
        return cls((each.text for each in secret), [*public, *open_], names)

    def __bool__(self) -> bool:
        return bool(self._runs)

    def redacted(self, text: str, mark: str = WITHHELD) -> str:
        if not self._runs:
            return text
        kept, done = "", 0
        for run, start, end in _runs(text, self._sizes):
            if run in self._runs:
                kept += text[done:start] + mark if start >= done else ""
                done = max(done, end)
        return kept + text[done:]


def _runs(text: str, sizes: Sequence[int]) -> Iterator[tuple[tuple[str, ...], int, int]]:
    words = list(WORD.finditer(text))
    plain = tuple(word[0].casefold() for word in words)
    for n, word in enumerate(words):
        for size in sizes:
            if n + size <= len(words):
                yield plain[n : n + size], word.start(), words[n + size - 1].end()
