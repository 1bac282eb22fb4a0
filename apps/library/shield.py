"""Keeps an agent from passing on, word for word, what only it may see. A paraphrase is beyond code."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from pydantic import create_model, model_validator

from apps.library.interface import Found, Origin
from apps.llm.replies import R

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

    def refusing(self, reply: type[R], shared: Callable[[Any], object] = lambda answer: answer) -> type[R]:
        """The same form, but malformed if its `shared` part copies a secret. That part is given as a dict."""

        def in_own_words(answer: R) -> R:
            if any(self.redacted(text) != text for text in _texts(shared(answer.model_dump()))):
                raise ValueError(COPIED)
            return answer

        check: Any = model_validator(mode="after")(in_own_words)
        return create_model(reply.__name__, __base__=reply, __validators__={"in_own_words": check})


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _runs(text: str, sizes: Sequence[int]) -> Iterator[tuple[tuple[str, ...], int, int]]:
    words = list(WORD.finditer(text))
    plain = tuple(word[0].casefold() for word in words)
    for n, word in enumerate(words):
        for size in sizes:
            if n + size <= len(words):
                yield plain[n : n + size], word.start(), words[n + size - 1].end()
