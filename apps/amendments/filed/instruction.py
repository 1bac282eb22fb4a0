"""What an instruction says, in whichever chamber's words it was written."""

from dataclasses import dataclass
from typing import Literal

from apps.amendments.anchors import SectionDistinguisher

LAST, EACH = -1, -2  # in place of an ordinal


class UnplacedError(Exception):
    """An amendment cannot be placed for certain. The message says why, in words for staff."""


class MisfitError(UnplacedError):
    """The print does not have what an instruction cites, which counts against its whole paper."""


@dataclass(frozen=True)
class ProvisionName:
    """A provision as an instruction names it. Without a section, it is within the instruction's place."""

    section: str = ""  # such as "section 4", "Schedule 2" or the label of an unnumbered part
    steps: tuple[str, ...] = ()  # ("b", "2") for (b)(2)
    nth_passage: int = 0  # among those with these steps
    which: SectionDistinguisher = SectionDistinguisher()  # noqa: RUF009
    headings: tuple[str, ...] = ()  # of an account in an appropriation, which it is then found by
    is_european: bool = False  # then “paragraph 2” may be the second of those that have no number

    def __str__(self) -> str:
        return (self.section or "paragraph ") + "".join(f"({step})" for step in self.steps)


@dataclass(frozen=True)
class Where:
    """A place as it is cited. Whatever is not said is empty."""

    page: str = ""
    line: str = ""
    provision: ProvisionName | None = None
    divisions: tuple[str, ...] = ()  # such as "title II"

    def __str__(self) -> str:
        if self.line:
            return f"page {self.page}, line {self.line}" if self.page else f"line {self.line}"
        if self.page:
            return f"page {self.page}"
        return str(self.provision or ", ".join(self.divisions) or "the bill")


@dataclass(frozen=True)
class Words:
    """Words that are quoted or, if `text` is empty, a sum of money."""

    text: str
    nth: int = 0  # 0 if they are said to stand there only once
    at_end: bool = False
    is_whole: bool = False  # they are whole passages, set out so that the change can be seen
    where: Where | None = None  # if it is not the instruction's own

    def __str__(self) -> str:
        return f"“{self.text}”" if self.text else "dollar amount"


@dataclass(frozen=True)
class Stretch:
    """All between two ends. An end that is a place is its beginning, or its end."""

    start: Words | Where
    end: Words | Where
    keeps_ends: bool = False  # at Westminster, the words that it runs from and to both stay


@dataclass(frozen=True)
class Provisions:
    """Whole provisions."""

    names: tuple[ProvisionName, ...]
    is_range: bool = False  # with all between the two


@dataclass(frozen=True)
class Point:
    """The point before or after some words, a line or a provision."""

    side: Literal["before", "after"]
    of: Words | Where
    next: Words | Where | None = None  # what is said to follow, in “between lines 9 and 10”
    keeps_last_mark: bool = False  # at Westminster, words “at end” go before the closing punctuation


@dataclass(frozen=True)
class End:
    """The end of the bill, of a division of it, or of its clauses."""

    before: str = ""  # such as "short title"
    of_clauses: bool = False


Target = Words | Stretch | Provisions | Point | End


@dataclass(frozen=True)
class NewText:
    """The words that an instruction inserts, a paragraph to a line."""

    text: str = ""
    is_set_out: bool = False  # after a colon or a dash, as whole provisions are
    is_section: bool = False
    unquoted: str = ""  # without the marks around it, if only the print can tell whether they are part of it


@dataclass(frozen=True)
class Instruction:
    """One order to a clerk: strike the target, put new text in its place, or both."""

    where: Where
    target: Target
    new: NewText = NewText()
