"""Finds every paragraph that might open a section."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from apps.reader.layout import BOLD, Paragraph
from apps.reader.patterns import BARE_NUMBER, NAMED_NUMBER, NUMBER_WORDS, roman_value

_NOUNS = {
    "sec": "Section",
    "§": "Section",
    "art": "Article",
    "cla": "Clause",
    "rul": "Rule",
    "reg": "Regulation",
}
_RANGE = re.compile(r"(?:to|and|or) \d")


class NumberingFamily(NamedTuple):
    """A way of printing numbers. A document's own sections keep to one."""

    noun: str  # empty for a bare number
    form: str


@dataclass(frozen=True, slots=True)
class SectionOpening:
    """A number at the start of a paragraph, which may open a section."""

    index: int  # of its paragraph
    number: str
    end: int  # where the words after the number start
    family: NumberingFamily
    value: tuple[int, ...]  # "52a" is (52, 1) and "4.01" is (4, 1)
    spelling: str = ""  # of the word before the number


def find_openings(paragraphs: list[Paragraph]) -> list[SectionOpening]:
    return [found for index, paragraph in enumerate(paragraphs) if (found := opening_at(paragraph, index))]


def opening_at(paragraph: Paragraph, index: int, start: int = 0) -> SectionOpening | None:
    text = paragraph.text
    if found := NAMED_NUMBER.match(text, start):
        noun = found["noun"]
        family = NumberingFamily(_NOUNS[noun[:3].lower()], "capitals" if noun.isupper() else "")
    elif (found := BARE_NUMBER.match(text, start)) and not _RANGE.match(text, found.end()):
        noun = ""
        bold = paragraph.styles[found.start("number")] & BOLD
        family = NumberingFamily("", "bold" if bold else found["stop"])
    else:
        return None
    number = re.sub(r" (?=[a-z]$)", "", found["number"])
    return SectionOpening(index, number, found.end(), family, _value(number), noun.lower().rstrip("."))


def _value(number: str) -> tuple[int, ...]:
    if spelled := roman_value(number) or NUMBER_WORDS.get(number.lower()):
        return (spelled,)
    number = re.sub(r"(?<=\d)(?:er|[º°o])\b", "", number)
    return tuple(int(p) if p.isdigit() else ord(p) - 96 for p in re.findall(r"\d+|[a-z]", number.lower()))


def follows(before: SectionOpening, after: SectionOpening) -> bool:
    """Whether `after` has the very next number, as 5, 4A and 4.1 each do after 4."""
    a, b = before.value, after.value
    shared = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    if shared == len(b):
        return False
    return b[shared] == (a[shared] if shared < len(a) else 0) + 1 and all(n <= 1 for n in b[shared + 1 :])


def is_first(opening: SectionOpening) -> bool:
    """1, 1.1, or the 101 or 2001 that starts a title."""
    value = opening.value
    return (value[0] == 1 or value[0] % 100 == 1) and all(part <= 1 for part in value[1:])
