"""Finds a passage's references to other parts of the same print."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from operator import eq

from apps.reader.document import Link, Passage, Section, steps_of
from apps.reader.phrases import AMENDS

_PARTS = r"(?:\(\w{1,5}(?:\.\d)?\))"
_NUMBER = rf"(?:\d+[A-Za-z]{{0,2}}(?:[.-]\d+)*|[IVXL]+\b){_PARTS}*"
_ITEM = re.compile(rf"{_NUMBER}|{_PARTS}+")
_REFERENCE = re.compile(
    rf"""(?P<noun>\b(?i:(?:sub-?)?(?:section|paragraph|clause)s?|subdivisions?|articles?|artikel(?:en)?
    |schedules?|annex(?:es)?)|§§?)\ (?P<list>(?:{_ITEM.pattern})
    (?:(?:,|,?\ (?:and|or|to|through|en|et|ou))\ (?:{_ITEM.pattern})(?!\ (?:days|months|years|percent)))*)""",
    re.X,
)
_HERE = re.compile(r",? (?:of|to|van|de la|du) (?:this|the present|deze|dit|présente?)\b")
_ELSEWHERE = re.compile(
    r"(?: \([^)]{3,80}\))?(?:,? (?:of|van|de la|du|des|der) | to (?:the|that) [A-Z]"
    r"|, [A-Z][\w ]+ (?:Code|Statutes)| thereof| TFEU| TEU)"
)
# A state bill that reprints its code cites those passages by the code's numbers, as in “s. 12.05(3)(a)”.
_CODE_NUMBER = re.compile(r"\d+\.\d+")
_CODE_REFERENCE = re.compile(rf"\bs\. ({_CODE_NUMBER.pattern}{_PARTS}*)")
_WIDEST_RANGE = 20


class CrossReferences:
    """An index of a print's sections by number, which turns references into links."""

    def __init__(self, sections: Sequence[Section]) -> None:
        self._sections = sections
        self._numbered: defaultdict[str, list[int]] = defaultdict(list)
        for index, section in enumerate(sections):
            if section.number:
                self._numbered[section.number.lower()].append(index)
            elif section.kind == "schedule":
                self._numbered[section.label.lower()].append(index)
        self._reprinting: dict[str, Section] = {}  # by the number in the code
        for section in sections:
            for passage in section.passages:
                if number := _CODE_NUMBER.match(passage.label):
                    self._reprinting.setdefault(number[0], section)

    def of(self, section: Section) -> Iterator[list[Link]]:
        """The links of each passage in turn."""
        # Where a section amends other law, a bare "section 5" is that law's.
        amends = bool(AMENDS.search(section.text))
        for passage in section.passages:
            links: list[Link] = []
            if not passage.quoted and (not amends or " this " in passage.text):
                for found in _REFERENCE.finditer(passage.text):
                    if _is_own(found, amends):
                        links += self._links(section, passage, found)
            yield links + list(self._to_reprinted_law(passage))

    def _to_reprinted_law(self, passage: Passage) -> Iterator[Link]:
        for found in _CODE_REFERENCE.finditer(passage.text):
            cited = found[1]
            if section := self._reprinting.get(cited.partition("(")[0]):
                labelled = (each for each in section.passages if f"{each.label}(".startswith(f"{cited}("))
                if passages := tuple(each.id for each in labelled):
                    yield Link("reference", found.start(), found.end(), section.key, passages)

    def _links(self, section: Section, passage: Passage, found: re.Match[str]) -> Iterator[Link]:
        noun = found["noun"].lower()
        last: int | None = None
        for item in _ITEM.finditer(passage.text, *found.span("list")):
            number, bracket, rest = item[0].partition("(")
            parts = bracket + rest
            start = found.start() if item.start() == found.start("list") else item.start()
            seen_from = passage.label if last is None else ""
            if noun.startswith("paragraph") and number:
                parts = item[0]
                number = seen_from = ""
            if not number:
                target = section if last is None else self._sections[last]
                if passages := _within(target, parts, seen_from):
                    yield Link("reference", start, item.end(), target.key, passages)
                continue
            name = {"sch": "schedule ", "ann": "annex "}.get(noun[:3], "") + number.lower()
            if (index := self._nearest(name, section)) is None:
                return
            ranged = last is not None and passage.text[: item.start()].endswith((" to ", " through "))
            first = last + 1 if last is not None and ranged and index - last <= _WIDEST_RANGE else index
            for target in self._sections[first : index + 1]:
                passages = _within(target, parts, "") if parts and target is self._sections[index] else ()
                if passages or target is not section:
                    yield Link("reference", start, item.end(), target.key, passages)
            last = index

    def _nearest(self, name: str, section: Section) -> int | None:
        """Where a number recurs, the one in the same division."""

        def shared_divisions(index: int) -> int:
            return sum(takewhile(bool, map(eq, self._sections[index].within, section.within)))

        return max(self._numbered.get(name, ()), key=shared_divisions, default=None)


def _is_own(found: re.Match[str], amends: bool) -> bool:
    if _HERE.match(found.string, found.end()):
        return True
    return not amends and not _ELSEWHERE.match(found.string, found.end())


def _within(section: Section, parts: str, seen_from: str) -> tuple[str, ...]:
    """The passages of "(b)(2)", looked for from the referring passage outward."""
    wanted, outer = steps_of(parts), steps_of(seen_from)
    labels = [
        (passage.id, steps_of(passage.label)) for passage in section.passages if wanted[0] in passage.label
    ]
    for depth in range(len(outer), -1, -1):
        path = outer[:depth] + wanted
        if found := tuple(name for name, steps in labels if steps[: len(path)] == path):
            return found
    return ()
