"""Looks again wherever the sections skip a number, since what opens one can be printed or read amiss."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise

from apps.reader.layout import Paragraph
from apps.reader.structure.landmarks import opens_back_matter
from apps.reader.structure.openings import SectionOpening, follows, is_first, opening_at

_MISREAD = re.compile(
    r"[.,'‘`·~]? ?(?:([^\W\d][\w.]{1,8}) ?)??"
    r"([\dlIi|!OoSBZ]{1,4}(?: \d\b)?)(?: ?[.,:;·]+(?: |$)|$| (?=[A-Z(]))"
)
_DIGITS = str.maketrans("lIi|!OoSBZ", "1111100582", " ")


def split_at_missed(paragraphs: list[Paragraph], chain: list[SectionOpening]) -> list[Paragraph]:
    """Where a missing number starts a line, that line starts a paragraph."""
    cuts: dict[int, int] = {}
    for before, after, between in _gaps(paragraphs, chain):
        for index in between:
            paragraph = paragraphs[index]
            for span in paragraph.spans[1:]:
                found = opening_at(paragraph, index, span.start)
                if after and not found:
                    found = _misread(paragraph.cut(span.start), index, after)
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
        unlisted = [index for index in between if index not in listed]
        if before and (run := _run_between(before, after, [opening_at(paragraphs[i], i) for i in unlisted])):
            filled += run
            continue
        for index in unlisted:
            found = _opening(paragraphs[index], index, after)
            led_into = before and paragraphs[index - 1].text.endswith(":")
            marked = found and (found.family.noun or found.family.form)
            if found and marked and not led_into and _fits(before, found, after):
                filled.append(found)
                before = found
    return sorted(filled, key=lambda opening: opening.index)


def _run_between(
    before: SectionOpening, after: SectionOpening, found: list[SectionOpening | None]
) -> list[SectionOpening]:
    """All the missing numbers, where they are set in other type and are not the items of a list."""
    run = [before]
    lists = set()
    for each in filter(None, found):
        if each.value == (1,):
            lists.add(each.family)
        alike = each.family.noun == before.family.noun and any(each.family) and each.family not in lists
        if alike and follows(run[-1], each) and each.value < after.value:
            run.append(each)
    return run[1:] if follows(run[-1], after) else []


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
    stands_out = found.spelling == after.spelling and (found.spelling or found.family.form == "bold")
    if after.value[0] - before.value[0] == 2 and stands_out:
        return True  # the one number that is missing, misprinted
    rising = before.value < found.value < after.value
    if is_first(found) and (rising or follows(found, after)):
        return True
    return rising and (
        follows(before, found) or follows(found, after) or found.spelling == after.spelling != ""
    )


def _stands_out(paragraph: Paragraph, start: int, found: SectionOpening, chain: list[SectionOpening]) -> bool:
    """As against a reference at the end of a sentence, which the next line happens to start with."""
    led_into = re.search(r"\b(?:in|of|to|under|by|and|or|see|with) $", paragraph.text[:start], re.I)
    return found.family == chain[0].family and not led_into


def _opening(paragraph: Paragraph, index: int, like: SectionOpening) -> SectionOpening | None:
    found = opening_at(paragraph, index)
    if found and any(found.family) and not re.search(r"[lOS]", found.number):
        return found
    return _misread(paragraph, index, like) or found


def _misread(paragraph: Paragraph, index: int, like: SectionOpening) -> SectionOpening | None:
    """The opening that OCR may have spoiled here, such as "Secllon l2,", if it was printed `like` another."""
    found = _MISREAD.match(paragraph.text)
    if not found or bool(found[1]) != bool(like.spelling):
        return None
    if found[1] and SequenceMatcher(None, found[1].lower().rstrip("."), like.spelling).ratio() < 0.6:
        return None
    if not found[1] and like.family.form != "" and not found[0].strip().endswith(tuple(".,:;·")):
        return None  # a figure that only starts a line
    if not found[1] and found[2].isalpha() and len(found[2]) == 1 and found[2].islower():
        return None  # a list's "i." or "l."
    number = found[2].translate(_DIGITS)
    return replace(like, index=index, number=number, end=found.end(), value=(int(number),))
