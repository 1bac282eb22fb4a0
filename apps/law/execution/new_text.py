"""Fits a bill's new text to its place: as lines of their own, or as words within a line, properly spaced."""

import re

from apps.law.citations import SECTION_NUMBER
from apps.law.execution.redline import Splice
from apps.law.outline import Unit
from apps.law.paragraphs import opening_label, section_line, structured, tidy
from apps.law.text import (
    BREAK,
    HEADING_END,
    LABEL,
    LINE,
    flush_break,
    is_break,
    is_unit,
    level_of,
    unit_break,
)

_SECTION_HEAD = re.compile(rf"(§ ?|(?i:sec(?:tion|\.)) )({SECTION_NUMBER})\.? ?")
_CLOSES = ",;:.)]”’—?"
_OPENS = "([“‘—-–/$"


def paragraphs_of(new: str) -> list[str]:
    """What a bill quotes in single marks, the law has in double ones."""
    new = re.sub(r"(?<![\w'])[`']([^`'\n]+)'(?!\w)", r"“\1”", new)
    new = re.sub(r"‘([^‘’]*(?:(?<=\w)’(?=\w)[^‘’]*)*)’", r"“\1”", new)
    return [paragraph for line in new.split("\n") if (paragraph := tidy(line))]


def opens_a_unit(new: str) -> bool:
    return bool(opening_label(new.strip()))


def is_a_section(new: str) -> bool:
    return bool(_SECTION_HEAD.match(new.strip()))


def whole_section(new: str, number: str = "") -> str:
    """`number` is the section's in the Code, as printed there, which may not be its number in the Act."""
    first, *rest = paragraphs_of(new)
    head = _SECTION_HEAD.match(first)
    assert head
    heading = first[head.end() :]
    if head[1] in ("Sec. ", "Section "):  # an older style, in which the text runs on from the number
        heading, rest = "", [heading, *rest]
    return section_line(number or head[0].strip(), heading.removesuffix(".")) + structured(rest, dashed=True)


def as_lines(new: str, rank: int, level: int) -> str:
    """New units that rank with a unit of this rank and level, or unnumbered words of the unit above them."""
    text = structured(paragraphs_of(new), rank, dashed=True)
    first = next((line for line in LINE.findall(text) if is_unit(line)), None)
    shift = level - rank if first and level_of(first) == rank else 0

    def shifted(found: re.Match[str]) -> str:
        old = level_of(found[0])
        if is_unit(found[0]):
            return unit_break(old + shift)
        return flush_break(old + shift if old else max(level - 1, 0))

    return BREAK.sub(shifted, text)


def lines_under(new: str, holder: Unit) -> str:
    if holder.children:
        return as_lines(new, holder.children[-1].rank, holder.children[-1].level)
    return as_lines(new, holder.rank + 1 if holder.parent else 0, holder.level + 1 if holder.parent else 0)


def words_for(text: str, start: int, end: int, new: str, unit: Unit) -> Splice:
    """`unit` holds the character at `start`. The words may take away its label, or open new units."""
    if is_break(text[start : start + 1]) and start < end:
        start += 1
        unit = unit.at(start)
    takes_the_label = start == unit.start + 1 and unit.parent is not None and start < end
    opens_the_words = not text[unit.words_start : start].strip() or is_break(text[start - 1])
    if opens_a_unit(new) and (takes_the_label or start == unit.start + 1):
        return _opening(text, unit.start, end, as_lines(new, unit.rank, unit.level))
    if opens_a_unit(new) and (
        new.startswith("\n") or "\n" in new.strip() or (opens_the_words and start >= unit.label_end)
    ):
        if is_break(text[start - 1]):
            start -= 1
        return _opening(text, start, end, lines_under(new, unit))
    first, *rest = paragraphs_of(new) or [""]
    is_in_the_heading = start < unit.words_start <= end or (start == unit.label_end and not unit.has_heading)
    if is_in_the_heading and (heading := re.match(r"([^—]*?)\. ?— ?", first)):
        first = heading[1] + HEADING_END + first[heading.end() :]
    elif start < unit.words_start <= end and unit.has_heading and start > unit.label_end:
        first = HEADING_END + first
    words = first + (lines_under("\n".join(rest), unit) if rest else "")
    if takes_the_label and end >= unit.label_end - 1:
        # With its label gone, the line is the words of the unit above.
        return _opening(text, unit.start, end, flush_break(unit.level - 1) + words)
    return _spaced(text, start, end, words)


def _opening(text: str, start: int, end: int, lines: str) -> Splice:
    """New lines, which what is left of the old line then follows."""
    spaced = _spaced(text, start, end, lines)
    return spaced._replace(new=spaced.new.lstrip(" "))


def _spaced(text: str, start: int, end: int, words: str) -> Splice:
    """One space between words, and none before a comma or inside brackets."""
    while start < end and text[start] == " ":
        start += 1
    while start < end and text[end - 1] == " ":
        end -= 1
    left, right = start, end
    while text[left - 1] == " ":
        left -= 1
    while text[right : right + 1] == " ":
        right += 1
    before, after = text[left - 1], text[right : right + 1]
    if not words:
        gap = _gap(before, after, had_none=left == start and right == end)
        if gap and left < start:
            return Splice(start, right, "")
        return Splice(left, end, "") if gap and right > end else Splice(left, right, gap)
    # “section 5” and “(a)” close up, as do the parts of a word that had no spaces.
    cites_on = bool(re.match(LABEL, words) and re.search(r"(?:\d[A-Za-z]*|\))$", text[:left][-8:]))
    closes_up = left == start and (cites_on or (start < end and text[start] not in _CLOSES))
    space_before = "" if closes_up else _gap(before, words[0])
    goes_on = right == end and (after == "(" or (start < end and text[end - 1] not in _CLOSES))
    space_after = "" if goes_on and not is_break(words[-1]) else _gap(words[-1], after)
    if space_before and left < start:
        left, space_before = start, ""
    if space_after and right > end:
        right, space_after = end, ""
    return Splice(left, right, space_before + words + space_after)


def _gap(before: str, after: str, had_none: bool = False) -> str:
    is_an_edge = not after or is_break(before) or is_break(after) or HEADING_END in (before, after)
    if had_none and not (before.isalnum() and after.isalnum()):
        return ""
    return "" if is_an_edge or before in _OPENS or after in _CLOSES else " "
