"""Looks again wherever the sections skip a number, since what opens one can be printed or read amiss."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from apps.reader.layout import Paragraph
from apps.reader.structure.landmarks import opens_back_matter
from apps.reader.structure.openings import SectionOpening, follows, is_first, opening_at

_MISREAD = re.compile(r"((?:sec(?:tion|\.)?|art(?:icle|\.)?) )?([\dlI|OSB]{1,4})[.,] ", re.I)
_DIGITS = str.maketrans("lI|OSB", "111058")


def split_at_missed(paragraphs: list[Paragraph], chain: list[SectionOpening]) -> list[Paragraph]:
    """Where a missing number starts a line, that line starts a paragraph."""
    cuts: dict[int, int] = {}
    for before, after, between in _gaps(paragraphs, chain):
        for index in between:
            paragraph = paragraphs[index]
            for span in paragraph.spans[1:]:
                found = opening_at(paragraph, index, span.start)
                if found and _fits(before, found, after) and _stands_out(paragraph, span.start, found, chain):
                    cuts[index] = span.start
                    before = found
                    break
    pieces: list[Paragraph] = []
    for index, paragraph in enumerate(paragraphs):
        if index in cuts:
            pieces += paragraph.split(cuts[index])
        else:
            pieces.append(paragraph)
    return pieces


def fill_gaps(
    paragraphs: list[Paragraph], chain: list[SectionOpening], listed: set[int]
) -> list[SectionOpening]:
    """Adds a number that is printed unlike the others, or in which OCR took a figure for a letter."""
    filled = list(chain)
    for before, after, between in _gaps(paragraphs, chain):
        if not after:
            continue
        for index in between:
            if index in listed:
                continue
            for found in _readings(paragraphs[index], index):
                led_into = paragraphs[index - 1].text.endswith(":")
                marked = found.family.noun or found.family.form
                if _fits(before, found, after) and marked and not (before and led_into):
                    filled.append(found)
                    before = found
                    break
    return sorted(filled, key=lambda opening: opening.index)


def _gaps(
    paragraphs: list[Paragraph], chain: list[SectionOpening]
) -> Iterator[tuple[SectionOpening | None, SectionOpening | None, list[int]]]:
    """The sections on each side of a skipped number, and the paragraphs between them."""
    if not chain:
        return
    ends: list[SectionOpening | None] = [None, *chain, None]
    for before, after in pairwise(ends):
        if after and (follows(before, after) if before else is_first(after)):
            continue
        between = []
        for index in range(before.index + 1 if before else 0, after.index if after else len(paragraphs)):
            if not after and opens_back_matter(paragraphs[index]):
                break
            if not paragraphs[index].quoted:
                between.append(index)
        yield before, after, between


def _fits(before: SectionOpening | None, found: SectionOpening, after: SectionOpening | None) -> bool:
    neighbour = before or after
    if neighbour is None or found.family.noun != neighbour.family.noun:
        return False
    if after is None:
        return follows(neighbour, found) and found.family == neighbour.family
    if before is None:
        return follows(found, after)
    if found.family != before.family:
        return follows(before, found) and follows(found, after)
    if after.value[0] - before.value[0] == 2 and found.spelling and found.spelling == after.spelling:
        return True  # the one number that is missing, misprinted
    rising = before.value < found.value < after.value
    if is_first(found) and (rising or follows(found, after)):
        return True
    return rising and (follows(before, found) or follows(found, after))


def _stands_out(paragraph: Paragraph, start: int, found: SectionOpening, chain: list[SectionOpening]) -> bool:
    """As against a reference at the end of a sentence, which the next line happens to start with."""
    led_into = re.search(r"\b(?:in|of|to|under|by|and|or|see|with) $", paragraph.text[:start], re.I)
    return found.family == chain[0].family and not led_into


def _readings(paragraph: Paragraph, index: int) -> Iterator[SectionOpening]:
    if found := opening_at(paragraph, index):
        yield found
    if misread := _MISREAD.match(paragraph.text):
        text = f"{misread[1] or ''}{misread[2].translate(_DIGITS)}. {paragraph.text[misread.end() :]}"
        if found := opening_at(replace(paragraph, text=text), index):
            yield found
