"""Checks the quotations and figures in a model's prose, and marks those that code cannot find."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from apps.amendments.arithmetic import Arithmetic
from apps.amendments.figures import FIGURE, Figure, figures_in
from apps.amendments.proposing import proposes_figure, proposes_wording
from apps.amendments.supposing import is_a_nickname, is_supposed
from apps.amendments.words import words_of
from apps.llm.marks import FIGURE_MARK, MARK

# An apostrophe inside a word neither opens nor closes a quotation.
QUOTATION = re.compile(r"[\"“„«]([^\"“”«»]+)[\"”“»]|(?<!\w)['‘]((?:[^'‘’]|(?<=\w)['’](?=\w))+)['’](?!\w)")
OMISSION = re.compile(r"…|\.\.\.")
REST_OF_WORD = re.compile(r"(?:-[a-z]+){0,3}", re.IGNORECASE)  # a mark follows “three-year”, not “three”
MARKED = re.compile(
    f"(?:{QUOTATION.pattern}){re.escape(MARK)}"
    f"|{FIGURE.pattern}{REST_OF_WORD.pattern}{re.escape(FIGURE_MARK)}",
    re.IGNORECASE,
)
Excuse = Callable[[re.Match[str]], bool]


class QuotationChecker:
    """A checker of prose against the texts that its writer was shown.

    What is already marked in those texts vouches for nothing, so no invention spreads.
    """

    def __init__(self, texts: Iterable[str], others: "QuotationChecker | None" = None) -> None:
        self._given = [
            MARKED.sub("…", each) if MARK in each or FIGURE_MARK in each else each for each in texts
        ]
        self._others = others  # which are prepared only once

    @cached_property
    def _texts(self) -> list[str]:
        own = [_bare(text) for text in self._given]  # only once something is quoted
        return own + self._others._texts if self._others else own

    def besides(self, texts: Sequence[str]) -> "QuotationChecker":
        """A checker that knows these texts too."""
        return QuotationChecker(texts, self) if texts else self

    def check(self, prose: str, demand: bool = False) -> str:
        """For all that a speaker says. A `demand`, such as a condition, may ask for what is not there."""
        return self._marked(
            prose,
            lambda found: proposes_wording(found, demand) or is_a_nickname(found),
            lambda found: (
                not Figure.of(found).is_quantity or proposes_figure(found, demand) or is_supposed(found)
            ),
        )

    def check_figures(self, prose: str) -> str:
        """For an account of the text, which asks for nothing, and whose section numbers must be right too."""
        return self._marked(prose, lambda _: False, _says_nothing)

    def _marked(self, prose: str, excuses_quotation: Excuse, excuses_figure: Excuse) -> str:
        marks = [(_end_of_word(found), FIGURE_MARK) for found in self._unfounded(prose, excuses_figure)]
        marks += [
            (found.end(), MARK)
            for found in QUOTATION.finditer(prose)
            if not self._has(found[1] or found[2]) and not excuses_quotation(found)
        ]
        for end, mark in sorted(marks, reverse=True):
            prose = prose[:end] + mark + prose[end:]
        return prose

    def _unfounded(self, prose: str, excuses: Excuse) -> Iterator[re.Match[str]]:
        """The figures that are neither excused, nor in the texts, nor worked out from such figures."""
        sound = []
        doubtful = []
        for found in FIGURE.finditer(prose):
            if excuses(found) or any(map(Figure.of(found).restates, self._figures)):
                sound.append(found)
            else:
                doubtful.append(found)
        for found in doubtful:
            if self._arithmetic.bears_out(found, sound):
                sound.append(found)
            else:
                yield found

    @cached_property
    def _arithmetic(self) -> Arithmetic:
        return Arithmetic(self._given, self._others._arithmetic if self._others else None)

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


def _says_nothing(found: re.Match[str]) -> bool:
    """As in “one of them”, or the noughts of “5:00”."""
    if found["numeral"]:
        return not Figure.of(found).is_quantity
    return found["digits"] == "00" and found.string.endswith(":", 0, found.start())


def _end_of_word(found: re.Match[str]) -> int:
    rest = REST_OF_WORD.match(found.string, found.end())
    return rest.end() if rest else found.end()


def _in_order(parts: list[str], text: str) -> bool:
    position = 0
    for part in parts:
        position = text.find(part, position)
        if position < 0:
            return False
        position += len(part) - 1
    return True


def _bare(text: str) -> str:
    """Words alone, since writers move commas inside their quotation marks."""
    words = [word.plain.casefold() for word in words_of(text) if len(word.plain) > 1 or word.plain.isalnum()]
    return f" {' '.join(words)} "
