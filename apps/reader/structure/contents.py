"""Finds tables of contents, whose entries look just like the openings of sections."""

import re
from collections import defaultdict
from collections.abc import Iterator

from apps.reader.layout import Paragraph
from apps.reader.patterns import LEADER, SCHEDULE
from apps.reader.phrases import BILL_HEADING, CONTENTS, FORMULA
from apps.reader.structure.openings import NumberingFamily, SectionOpening, opening_at

_ENACTS = re.compile(r"\b(?:shall|(?:is|are) (?:hereby|amended|repealed))\b")
_OWN_WORDS = re.compile(
    r"\bThis (?:Act|By-?law|Ordinance) (?:may|shall|is|comm|comes)|\b(?:is|are) amended\b|;(?: and| or)?$"
)
_MODAL = re.compile(r"\b(?:may|must|shall)\b")


def find_contents(paragraphs: list[Paragraph], openings: list[SectionOpening]) -> list[range]:
    """Stretches of paragraphs that only list what comes later."""
    last_number = {opening.number: opening.index for opening in openings}
    last_words: dict[str, int] = {}
    for index, paragraph in enumerate(paragraphs):
        if len(paragraph.text) < 300 and not paragraph.text.startswith(("(", "“")):
            last_words[_first_letters(paragraph.text)] = index
        if paragraph.side_note:
            last_words[_first_letters(paragraph.side_note.text)] = index
    for opening in openings:
        last_words[_first_letters(paragraphs[opening.index].text[opening.end :])] = opening.index
    tables = []
    for entries in _bodiless_runs(paragraphs, openings):
        while len(entries) > 1 and _MODAL.search(paragraphs[entries[-1].index].text):
            entries.pop()  # the table has ended, and a number in the text happens to be higher
        first, last = entries[0].index, entries[-1].index
        titles = [
            i for i in range(max(first - 8, 0), first) if CONTENTS.fullmatch(paragraphs[i].text.rstrip(".:"))
        ]
        starts = [_first_letters(paragraphs[entry.index].text[entry.end :]) for entry in entries]
        numbers = sum(last_number[entry.number] > last for entry in entries) / len(entries)
        words = sum(last_words[start] > last for start in starts if start) / len(entries)
        if sum(bool(_MODAL.search(paragraphs[entry.index].text)) for entry in entries) > len(entries) / 2:
            continue
        if len({entry.number for entry in entries}) < 0.6 * len(entries):
            continue  # the first paragraph of one article after another
        if len(entries) >= (2 if titles else 3) and numbers >= 0.6 and (titles or words >= 0.5):
            tables.append(range(titles[-1] if titles else first, _last_entry(paragraphs, last) + 1))
    return sorted([*tables, *_before_the_title(paragraphs)], key=lambda table: table.start)


def _before_the_title(paragraphs: list[Paragraph]) -> Iterator[range]:
    """However a table numbers its entries, it runs from its heading to the law's long title."""
    start = next((i for i, p in enumerate(paragraphs[:100]) if CONTENTS.fullmatch(p.text.rstrip(".:"))), None)
    if start is None:
        return
    last = start
    for index in range(start + 1, len(paragraphs)):
        text = paragraphs[index].text
        if FORMULA.search(text) or (BILL_HEADING.fullmatch(text) and _is_prose(text)):
            yield range(start, _last_entry(paragraphs, last) + 1)
            return
        if _is_sentence(text) or len(text) > 300:
            return
        if opening_at(paragraphs[index], index):
            last = index


def _last_entry(paragraphs: list[Paragraph], last: int) -> int:
    """After the last section, a table goes on to list the schedules and what they hold."""
    for index in range(last + 1, len(paragraphs)):
        text = paragraphs[index].text
        if _is_prose(text) or FORMULA.search(text) or index - last > 3:
            break
        on_the_page = paragraphs[index].spans[0].page == paragraphs[last].spans[0].page
        if LEADER.search(text[-24:]) or (on_the_page and (SCHEDULE.match(text) or _is_paged(text))):
            last = index
    return last


def _is_paged(text: str) -> bool:
    """Whether a page's number follows some words, as against "PART 1"."""
    return bool(re.search(r"\S \S+ \d{1,3}$", text[-60:]))


def _first_letters(text: str) -> str:
    return "".join(filter(str.isalpha, text[:40].lower()))[:18]


def _bodiless_runs(paragraphs: list[Paragraph], openings: list[SectionOpening]) -> list[list[SectionOpening]]:
    """Rising numbers with nothing but headings between them."""
    runs: defaultdict[NumberingFamily, list[list[SectionOpening]]] = defaultdict(list)
    for opening in openings:
        own = runs[opening.family]
        if _is_sentence(paragraphs[opening.index].text):
            own.append([])
            continue
        before = own[-1][-1] if own and own[-1] else None
        if (
            before is None
            or opening.value[0] < before.value[0]
            or opening.index - before.index > 12
            or len(paragraphs[before.index].text) > 400
            or any(
                _is_prose(p.text) or FORMULA.search(p.text)
                for p in paragraphs[before.index + 1 : opening.index]
            )
        ):
            own.append([])
        own[-1].append(opening)
    return [run for own in runs.values() for run in own if run]


def _is_prose(text: str) -> bool:
    return len(text) > 35 and text[-1] in ".;:—" and not text.isupper()


def _is_sentence(text: str) -> bool:
    """A heading may have a verb too, but is short."""
    if _OWN_WORDS.search(text):
        return True
    return (len(text) > 130 and bool(_ENACTS.search(text))) or (len(text) > 200 and bool(_MODAL.search(text)))
