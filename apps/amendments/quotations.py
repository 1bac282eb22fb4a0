"""Models may quote in their prose. A quotation that code cannot find is marked as such."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from apps.amendments.figures import FIGURE, Figure, figures_in
from apps.amendments.words import words_of
from apps.llm.marks import FIGURE_MARK, MARK

# An apostrophe inside a word neither opens nor closes a quotation.
QUOTATION = re.compile(r"[\"“„«]([^\"“”«»]+)[\"”“»]|(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w))+)['’](?!\w)")
OMISSION = re.compile(r"…|\.\.\.")


class Quotable:
    """The texts a model was shown."""

    def __init__(self, texts: Iterable[str], others: "Quotable | None" = None) -> None:
        self._given = list(texts)
        self._others = others  # which are prepared only once

    @cached_property
    def _texts(self) -> list[str]:
        own = [_bare(text) for text in self._given]  # only once something is quoted
        return own + self._others._texts if self._others else own

    def besides(self, texts: Sequence[str]) -> "Quotable":
        return Quotable(texts, self) if texts else self

    def check(self, prose: str) -> str:
        return QUOTATION.sub(
            lambda found: found[0] + ("" if self._has(found[1] or found[2]) else MARK), prose
        )

    def check_figures(self, prose: str, only_sums: bool = False) -> str:
        """Quotations and figures both. `only_sums` passes numbers that are neither money nor a percentage."""

        def checked(found: re.Match[str]) -> str:
            figure = Figure.of(found)
            known = (only_sums and not figure.unit) or any(map(figure.restates, self._figures))
            return found[0] + ("" if known else FIGURE_MARK)

        return FIGURE.sub(checked, self.check(prose))

    @cached_property
    def _figures(self) -> set[Figure]:
        own = {figure for text in self._given for figure in figures_in(text)}
        return own | self._others._figures if self._others else own

    def has_unbroken(self, quotation: str) -> bool:
        """With no omission, by which true words could be spliced into a false statement."""
        return any(_bare(quotation) in text for text in self._texts)

    def _has(self, quotation: str) -> bool:
        parts = [_bare(part) for part in OMISSION.split(quotation)]
        return any(_in_order([part for part in parts if part.strip()], text) for text in self._texts)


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
