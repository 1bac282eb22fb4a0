"""Models may quote in their prose. A quotation that code cannot find is marked as such."""

import re
from collections.abc import Iterable
from functools import cached_property

from apps.amendments.words import words_of

MARK = " [quotation not found in the text]"
# An apostrophe inside a word neither opens nor closes a quotation.
QUOTATION = re.compile(r"[\"“„«]([^\"“”«»]+)[\"”“»]|(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w))+)['’](?!\w)")
FIGURE_MARK = " [figure not found in the text]"
FIGURE = re.compile(r"(\d+(?:[.,]\d+)*)(?:%|[a-z]{1,2}\b| (?:percent|[mb]illion))?")
OMISSION = re.compile(r"…|\.\.\.")


class Quotable:
    """The texts a model was shown."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._given = list(texts)

    @cached_property
    def _texts(self) -> list[str]:
        return [_bare(text) for text in self._given]  # only once something is quoted

    def check(self, prose: str) -> str:
        return QUOTATION.sub(
            lambda found: found[0] + ("" if self._has(found[1] or found[2]) else MARK), prose
        )

    def check_figures(self, prose: str) -> str:
        """For a summary, where a sum reads as the text's own."""
        return FIGURE.sub(
            lambda found: found[0] + ("" if _digits(found[1]) in self._figures else FIGURE_MARK),
            self.check(prose),
        )

    @cached_property
    def _figures(self) -> set[str]:
        return {_digits(figure) for text in self._given for figure in FIGURE.findall(text)}

    def _has(self, quotation: str) -> bool:
        parts = [_bare(part) for part in OMISSION.split(quotation)]
        return any(_in_order([part for part in parts if part.strip()], text) for text in self._texts)


def _digits(figure: str) -> str:
    return figure.removesuffix(".00").replace(",", "")


def _in_order(parts: list[str], text: str) -> bool:
    position = 0
    for part in parts:
        if (position := text.find(part, position)) < 0:
            return False
        position += len(part) - 1
    return True


def _bare(text: str) -> str:
    """Words alone, since writers move commas inside their quotation marks."""
    return (
        f" {' '.join(w.plain.casefold() for w in words_of(text) if len(w.plain) > 1 or w.plain.isalnum())} "
    )
