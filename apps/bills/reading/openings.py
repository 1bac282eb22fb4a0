"""Finds every paragraph that might open a section, and sets aside those in a table of contents."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from apps.bills.reading.layout import BOLD, Paragraph
from apps.bills.reading.patterns import BARE_NUMBER, CONTENTS, NAMED_NUMBER, SCHEDULE, roman_value

_NOUNS = {
    "sec": "Section",
    "§": "Section",
    "art": "Article",
    "cla": "Clause",
    "rul": "Rule",
    "reg": "Regulation",
}
_RANGE = re.compile(r"(?:to|and|or) \d")


class Family(NamedTuple):
    """A way of printing numbers. A document's own sections keep to one."""

    noun: str  # empty for a bare number
    form: str


@dataclass(frozen=True, slots=True)
class Opening:
    index: int  # of its paragraph
    number: str
    end: int  # where the words after the number start
    family: Family
    value: tuple[int, ...]  # "52a" is (52, 1) and "4.01" is (4, 1)


def find_openings(paragraphs: list[Paragraph]) -> list[Opening]:
    openings = []
    for index, paragraph in enumerate(paragraphs):
        if found := NAMED_NUMBER.match(paragraph.text):
            noun = found["noun"]
            family = Family(_NOUNS[noun[:3].lower()], "capitals" if noun.isupper() else "")
        elif (found := BARE_NUMBER.match(paragraph.text)) and not _RANGE.match(paragraph.text, found.end()):
            bold = paragraph.styles[found.start("number")] & BOLD
            family = Family("", "bold" if bold else found["stop"])
        else:
            continue
        number = found["number"].replace(" ", "")
        openings.append(Opening(index, number, found.end(), family, _value(number)))
    return openings


def _value(number: str) -> tuple[int, ...]:
    if roman := roman_value(number):
        return (roman,)
    return tuple(int(p) if p.isdigit() else ord(p) - 96 for p in re.findall(r"\d+|[a-z]", number.lower()))


def find_contents(paragraphs: list[Paragraph], openings: list[Opening]) -> list[range]:
    """Stretches of paragraphs that only list what comes later."""
    last_number = {opening.number: opening.index for opening in openings}
    last_words: dict[str, int] = {}
    for index, paragraph in enumerate(paragraphs):
        last_words[_gist(paragraph.text)] = last_words[_gist(paragraph.side_note or "")] = index
    for opening in openings:
        last_words[_gist(paragraphs[opening.index].text[opening.end :])] = opening.index
    tables = []
    for entries in _bodiless_runs(paragraphs, openings):
        first, last = entries[0].index, entries[-1].index
        titles = [i for i in range(max(first - 8, 0), first) if CONTENTS.fullmatch(paragraphs[i].text)]
        gists = [_gist(paragraphs[entry.index].text[entry.end :]) for entry in entries]
        numbers = sum(last_number[entry.number] > last for entry in entries) / len(entries)
        words = sum(last_words[gist] > last for gist in gists if gist) / len(entries)
        if len(entries) >= (2 if titles else 3) and numbers >= 0.6 and (titles or words >= 0.5):
            while last + 1 < len(paragraphs) and _lists_schedule(paragraphs[last + 1], paragraphs[last]):
                last += 1
            tables.append(range(titles[-1] if titles else first, last + 1))
    return sorted(tables, key=lambda table: table.start)


def _lists_schedule(paragraph: Paragraph, before: Paragraph) -> bool:
    return bool(SCHEDULE.match(paragraph.text)) and paragraph.spans[0].page == before.spans[0].page


def _gist(text: str) -> str:
    return re.sub(r"[\W\d]", "", text[:40].lower())[:18]


def _bodiless_runs(paragraphs: list[Paragraph], openings: list[Opening]) -> list[list[Opening]]:
    """Rising numbers with nothing but headings between them."""
    runs: defaultdict[Family, list[list[Opening]]] = defaultdict(list)
    for opening in openings:
        own = runs[opening.family]
        before = own[-1][-1] if own else None
        if (
            before is None
            or opening.value[0] < before.value[0]
            or opening.index - before.index > 12
            or len(paragraphs[before.index].text) > 400
            or any(_is_prose(p.text) for p in paragraphs[before.index + 1 : opening.index])
        ):
            own.append([])
        own[-1].append(opening)
    return [run for own in runs.values() for run in own]


def _is_prose(text: str) -> bool:
    return len(text) > 60 and text[-1] in ".;:—" and not text.isupper()
