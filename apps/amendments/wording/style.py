"""What every chamber's wording has, and the phrases that several share."""

import re
from abc import ABC, abstractmethod
from typing import ClassVar

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import Place, SectionLocator
from apps.amendments.wording.quoting import edits_by_cell, without_bars
from apps.reader.document import UNTITLED, Passage

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
LONGEST_QUOTED = 16  # words; a longer strike is given by its two ends


class WordingStyle(ABC):
    """How one chamber's clerks word an amendment. A subclass is listed in this package's `__init__`."""

    name: ClassVar[str]  # stored on a bill, so it must never change
    title: ClassVar[str]
    statement_heading: ClassVar[str] = "Effect"
    language: ClassVar[str] = "en"
    paper: ClassVar[str] = "a4"
    in_columns: ClassVar[bool] = False  # the text before and after is set side by side

    @abstractmethod
    def word(self, locator: SectionLocator, alteration: Alteration) -> list[str]:
        """The formal instructions that make the alteration."""

    def statement(self, place: Place, alteration: Alteration) -> str:
        """What it does to the words, for an amendment whose effect nobody has stated."""
        where, section = provision(place), provision(place, whole=True)
        if alteration.kind == "add":
            return f"After {where}, this amendment would add “{alteration.text}”."
        if alteration.kind == "add_section":
            return f"After {section}, this amendment would add a new section: “{alteration.text}”."
        if alteration.strikes_all_of(place.section):
            return f"This amendment would remove {section}."
        if alteration.kind == "strike":
            struck = " ".join(_words(each, each.text) for each in alteration.passages(place.section))
            return f"In {section}, this amendment would remove “{struck}”."
        passage = place.passage
        edits = (edits_by_cell(passage, alteration.edits) if passage.is_row else None) or alteration.edits
        effects = (
            _effect(_words(passage, passage.text[edit.start : edit.end]), edit.new.strip()) for edit in edits
        )
        return f"In {where}, this amendment would {' and '.join(effects)}."


def _words(passage: Passage, text: str) -> str:
    return without_bars(text) if passage.is_row else text.strip()


def _effect(old: str, new: str) -> str:
    if old and new:
        return f"replace “{old}” with “{new}”"
    return f"add “{new}”" if new else f"remove “{old}”"


def provision(place: Place, *, whole: bool = False, capital: bool = False) -> str:
    """Its citation, or with `whole` its section's, as it reads inside a sentence."""
    name = place.section.label if whole else place.citation
    if not capital and (place.section.number or place.section.label == UNTITLED):
        name = name[0].lower() + name[1:]
    which = place.distinguisher
    if which.divisions:
        return f"{name} ({which.divisions})"
    if which.page:
        return f"{name} (beginning on page {which.page})"
    if which.nth:
        return f"{name} (the {ordinal(which.nth)} so named)"
    return name


def quoted(words: str) -> str:
    """Inner quotation marks are curled, so that it is plain where the quoted matter ends."""
    return '"' + re.sub(r'(?:^|(?<=[\s(\[—]))"', "“", words).replace('"', "”") + '"'


def ordinal(number: int) -> str:
    if number <= len(ORDINALS):
        return ORDINALS[number - 1]
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
