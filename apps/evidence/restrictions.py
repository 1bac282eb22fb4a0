"""Keeps an agent from passing on the words and figures that only it may see. A paraphrase is beyond code."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from pydantic import create_model, model_validator

from apps.amendments.figures import FIGURE, Figure, figures_in
from apps.evidence.interface import DocumentOrigin, FoundPassage
from apps.llm.replies import R

PHRASE_LENGTH = 6  # this many words in a row count as copied
WITHHELD = "[withheld]"
COPIED = "it names or copies a source that is for your eyes only; use your own words"
DISCLOSED = "it gives a figure from a source that is for your eyes only; leave the figure out"
WORD = re.compile(r"\w+")


class LeakGuard:
    """A check that finds restricted words and figures in a text, to redact them or refuse the reply."""

    def __init__(self, secret: Iterable[str], public: Iterable[str] = (), names: Iterable[str] = ()) -> None:
        """Words that are also in a public text are no secret. Nor is a name of one word, such as “Letter”."""
        self._phrases = {phrase for text in secret for phrase, _, _ in _phrases(text, [PHRASE_LENGTH])}
        for name in names:
            length = len(WORD.findall(name))
            if length > 1:
                self._phrases.update(phrase for phrase, _, _ in _phrases(name, [min(length, PHRASE_LENGTH)]))
        self._secret_figures: set[Figure] = set()
        self._open_figures: set[Figure] = set()
        self._sizes = sorted({len(phrase) for phrase in self._phrases})
        if self._phrases:
            self._phrases.difference_update(
                phrase for text in public for phrase, _, _ in _phrases(text, self._sizes)
            )

    @classmethod
    def around(
        cls, found: Sequence[FoundPassage], public: Sequence[str], closed: Sequence[DocumentOrigin] = ()
    ) -> "LeakGuard":
        """A guard for the restricted passages, their figures, and their sources' names.

        The names of the `closed` documents are guarded too.
        """
        secret = [each for each in found if each.restricted]
        open_ = [*public, *(each.as_cited for each in found if not each.restricted)]
        names = (name for each in (*secret, *closed) for name in (each.title, each.publisher))
        guard = cls((each.text for each in secret), open_, names)
        guard._secret_figures = {f for each in secret for f in figures_in(each.text) if f.is_quantity}
        if guard._secret_figures:
            guard._open_figures = _quantities(open_)
        return guard

    def __bool__(self) -> bool:
        return bool(self._phrases or self._secret_figures)

    def redacted(self, text: str, mark: str = WITHHELD, heard: Sequence[str] = ()) -> str:
        """A figure that has been `heard` aloud is no secret, so an offer can always be answered."""
        kept, done = "", 0
        for start, end in sorted([*self._copied(text), *self._disclosed(text, heard)]):
            if start >= done:  # or else it overlaps the one before, and shares its mark
                kept += text[done:start] + mark
            done = max(done, end)
        return kept + text[done:]

    def refuse(self, text: str, heard: Sequence[str] = ()) -> None:
        """Raises ValueError, which tells the model what to mend, if anything would be withheld."""
        if self._copied(text):
            raise ValueError(COPIED)
        if self._disclosed(text, heard):
            raise ValueError(DISCLOSED)

    def refusing(self, reply: type[R], shared: Callable[[Any], object] = lambda answer: answer) -> type[R]:
        """The same form, but malformed if its `shared` part copies a secret. That part is given as a dict."""

        def in_own_words(answer: R) -> R:
            for text in _texts(shared(answer.model_dump())):
                self.refuse(text)
            return answer

        check: Any = model_validator(mode="after")(in_own_words)
        return create_model(reply.__name__, __base__=reply, __validators__={"in_own_words": check})

    def _copied(self, text: str) -> list[tuple[int, int]]:
        phrases = _phrases(text, self._sizes) if self._phrases else ()
        return [(start, end) for phrase, start, end in phrases if phrase in self._phrases]

    def _disclosed(self, text: str, heard: Sequence[str]) -> list[tuple[int, int]]:
        def secret(figure: Figure) -> bool:
            if not figure.is_quantity or not any(_alike(figure, each) for each in self._secret_figures):
                return False
            return not any(map(figure.restates, self._open_figures | _quantities(heard)))

        return [found.span() for found in FIGURE.finditer(text) if secret(Figure.of(found))]


def _alike(said: Figure, secret: Figure) -> bool:
    """Rounded, or with its unit added or left off, it still tells."""
    return said.restates(secret) or secret.restates(said)


def _quantities(texts: Iterable[str]) -> set[Figure]:
    return {figure for text in texts for figure in figures_in(text) if figure.is_quantity}


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _phrases(text: str, sizes: Sequence[int]) -> Iterator[tuple[tuple[str, ...], int, int]]:
    """Every sequence of words of one of the sizes, with where it starts and ends."""
    words = list(WORD.finditer(text))
    plain = tuple(word[0].casefold() for word in words)
    for n, word in enumerate(words):
        for size in sizes:
            if n + size <= len(words):
                yield plain[n : n + size], word.start(), words[n + size - 1].end()
