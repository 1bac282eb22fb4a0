"""Finds every paragraph that might open a section."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

from apps.reader.layout import BOLD, Paragraph
from apps.reader.patterns import (
    BARE_NUMBER,
    BARE_ROMAN,
    HAN_DIGITS,
    INSERTIONS,
    NAMED_NUMBER,
    NOUN_OF,
    NUMBER_THEN_NOUN,
    NUMBER_WORDS,
    roman_value,
)

# A code's own numbers, such as 7-20.30.010. They usually go up in tens.
_CODE_NUMBER = re.compile(r"\d+[A-Z]?(?:[.-]\d+[A-Z]?)*[.-]\d{3,}[A-Z]?")
_RANGE = re.compile(r"(?:to|and|or) \d")


class NumberingFamily(NamedTuple):
    """A way of printing numbers. A document's own sections keep to one."""

    noun: str  # empty for a bare number
    form: str  # "capitals" for a noun; "bold", "roman", "code" or the stop after it for a bare number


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
    noun = ""
    if found := NAMED_NUMBER.match(text, start) or NUMBER_THEN_NOUN.match(text, start):
        noun = found["noun"].rstrip(".")
        family = NumberingFamily(NOUN_OF.get(noun.lower(), "Article"), "capitals" if noun.isupper() else "")
    elif (found := BARE_NUMBER.match(text, start)) and not _RANGE.match(text, found.end()):
        family = NumberingFamily("", _bare_form(paragraph, found))
    elif found := BARE_ROMAN.match(text, start):
        family = NumberingFamily("", "roman")
    else:
        return None
    number = re.sub(r" (?=[a-z]$)|(?<=[º°])[º°]", "", found["number"])
    return SectionOpening(index, number, found.end(), family, _value(number), noun.lower())


def _bare_form(paragraph: Paragraph, found: re.Match[str]) -> str:
    if _CODE_NUMBER.fullmatch(found["number"]):
        return "code"
    return "bold" if paragraph.styles[found.start("number")] & BOLD else found["stop"]


def _value(number: str) -> tuple[int, ...]:
    if lettered := re.fullmatch(r"(\d.*) (?!BIS|TER)([A-Z]{1,3})", number):
        return _before(_value(lettered[1]), lettered[2])
    if re.fullmatch("[A-H]", number):
        return (_count(number.lower()),)
    if spelled := roman_value(number) or NUMBER_WORDS.get(number.lower()) or _han_value(number):
        return (spelled,)
    if number.isalpha():
        return roman_value(number[:-1]), ord(number[-1].lower()) - 96  # such as "IIa"
    number = re.sub("[⁰¹²³⁴-⁹]+", lambda raised: f".{normalize('NFKC', raised[0])}", number)
    number = re.sub(r"(?<=\d)(?:er|[º°]+|o)\b", "", number.lower())
    return tuple(map(_count, re.findall(rf"\d+|{'|'.join(INSERTIONS)}|[a-z]", number)))


def _before(value: tuple[int, ...], letters: str) -> tuple[int, ...]:
    """In France, "2 A" is put in before "2", and "2 AA" before that."""
    past_z = 100
    return *value[:-1], value[-1] - 1, *(past_z + _count(letter) for letter in letters.lower()), 2 * past_z


def _count(part: str) -> int:
    if part in INSERTIONS:
        return INSERTIONS.index(part) + 1
    return int(part) if part.isdigit() else ord(part) - 96


def _han_value(number: str) -> int:
    """0 if it is not written in Chinese numerals."""
    total = digit = 0
    for character in number:
        if character in "十百":
            total += (digit or 1) * (10 if character == "十" else 100)
        digit = max(HAN_DIGITS.find(character), 0)
    return total + digit


def follows(before: SectionOpening, after: SectionOpening) -> bool:
    """Whether `after` has the very next number, as 5, 4A and 4.1 each do after 4."""
    a, b = before.value, after.value
    shared = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    if shared == len(b):
        return False
    if after.family.form == "code" and len(b) > 1:
        return b[shared] - (a[shared] if shared < len(a) else 0) in (1, 5, 10) and shared > 0
    return b[shared] == (a[shared] if shared < len(a) else 0) + 1 and all(n <= 1 for n in b[shared + 1 :])


def is_first(opening: SectionOpening) -> bool:
    """1, 1.1, or the 101 or 2001 that starts a title."""
    value = opening.value
    if opening.family.form == "code":
        return value[-1] in (1, 5, 10, 100, 101)
    return (value[0] == 1 or value[0] % 100 == 1) and all(part <= 1 for part in value[1:])
