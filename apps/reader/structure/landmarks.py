"""Finds the paragraphs at which a print turns to the law, or away from it."""

import re
from typing import Literal, NamedTuple

from apps.reader.layout import Paragraph
from apps.reader.patterns import LEADER, SCHEDULE
from apps.reader.phrases import (
    ADDRESSES_MEMBERS,
    BILL_HEADING,
    COSTS,
    EXPLANATION,
    FINAL_PROVISION,
    FORMULA,
    leads_into_law,
)
from apps.reader.structure.headings import is_set_as_heading

Kind = Literal["title", "formula", "final provisions", "schedule", "explanation"]
OPENS_LAW = ("title", "formula")
_LETTERED = re.compile(r"^(?:[A-D]|I{1,3})[.)] ")  # such as "A. Begründung"
# OCR puts spaces into words in capitals.
_EXPLANATION_UNSPACED = re.compile(re.sub(r" \??", "", EXPLANATION.pattern), re.I)
_LETTER_SPACED = re.compile(r"(?:\w ){4,}\w\b")


class Landmark(NamedTuple):
    """A paragraph that says what kind of matter follows it."""

    at: int
    kind: Kind


def find_landmarks(paragraphs: list[Paragraph], listed: set[int]) -> list[Landmark]:
    """Those in a table of contents, or in law that the bill quotes, are not the print's own."""
    return [
        Landmark(index, kind)
        for index, paragraph in enumerate(paragraphs)
        if index not in listed and (kind := kind_of(paragraph))
        if kind in OPENS_LAW or not _belongs_to_law(paragraphs, index, kind)
    ]


def _belongs_to_law(paragraphs: list[Paragraph], index: int, kind: Kind) -> bool:
    above = paragraphs[index - 1] if index else None
    if above and leads_into_law(above.text):
        return True
    heads_schedule = above is not None and kind_of(above) == "schedule" and len(above.text) < 20
    return kind == "explanation" and heads_schedule


def kind_of(paragraph: Paragraph) -> Kind | None:
    text = paragraph.text
    # A numbered part of a section is none, and in a long bill that is nearly every paragraph.
    if paragraph.quoted or paragraph.is_row or not text[:1].isalpha() or LEADER.search(text[-24:]):
        return None
    text = unspaced(text)
    if ADDRESSES_MEMBERS.match(text):
        return "explanation"
    if len(text) <= 200:
        if found := SCHEDULE.match(text):
            heads = found.end() == len(text) or found["label"].isupper() or text[-1] not in ".;:,—"
            return "schedule" if heads else None
        if FINAL_PROVISION.fullmatch(text.rstrip(".: ")):
            return "final provisions"
        if text.isupper() and (COSTS.match(text) or _EXPLANATION_UNSPACED.fullmatch(text.replace(" ", ""))):
            return "explanation"
        if EXPLANATION.fullmatch(_LETTERED.sub("", text).rstrip(".: ")) and (
            is_set_as_heading(paragraph) or text[-1] != "."
        ):
            return "explanation"
    # The search is slow, and a finished sentence holds a formula only at its start.
    if len(text) < 1500 and FORMULA.search(text[:120] if text.endswith((".", ";")) else text):
        return "formula"
    # Small capitals may be read as small letters.
    is_title = BILL_HEADING.fullmatch(text.rstrip(".: ")) and (text[0].isupper() or paragraph.centred)
    return "title" if is_title else None


def unspaced(text: str) -> str:
    """For a heading that is set l e t t e r  b y  l e t t e r."""
    return text.replace(" ", "") if _LETTER_SPACED.match(text) else text


def opens_back_matter(paragraph: Paragraph) -> bool:
    return len(paragraph.text) <= 200 and kind_of(paragraph) not in (None, *OPENS_LAW)
