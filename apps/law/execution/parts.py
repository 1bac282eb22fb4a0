"""Finds the part of a section that an instruction names: a unit, a heading, a sentence and so on."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from apps.law.enumerators import RANKS
from apps.law.execution.redline import Redline
from apps.law.instructions import LAST_UNIT, Part, Path
from apps.law.outline import Unit, outline_of
from apps.law.text import BREAK, BREAKS, HEADING_END, is_break, is_unit
from apps.text.sentences import FullStop, full_stop_after

_KINDS = {rank: kind for kind, rank in RANKS.items()}
_STOP = re.compile(rf"[.?][”’\"')\]]*(?=$|[{BREAKS}]| [“\"(\[]?[A-Z]| \(\w+\) [A-Z])")
_NAMED_BY_A_LETTER = re.compile(
    r"(?i:(?:sub)?(?:part|title|chapter|division)s?|schedule|class|and|or) [A-Z]$"
)
_AFTER_AN_ABBREVIATION = re.compile(r" (?:The|Such|An?|Any|Each|In|If|For|No|This|It) ")


class DoesNotFitError(Exception):
    """The message tells counsel why an instruction was not carried out."""


class UnclearLawError(DoesNotFitError):
    """The fault may lie with the file of law, and not with the bill."""


class MissingWordsError(DoesNotFitError):
    """Words that an instruction quotes are not where it says."""

    def __init__(self, message: str, words: str) -> None:
        super().__init__(message)
        self.words = words


class Span(NamedTuple):
    """A stretch of the section, and the unit that it is or lies in."""

    start: int
    end: int
    unit: Unit
    kind: str = "unit"
    name: str = "the section"  # for messages
    is_loose: bool = False  # as the `Part` that led to it is

    def holder_for(self, rank: int) -> Unit:
        """The unit in which one of this rank is to be found or put."""
        holders = self.unit.holders() if self.is_loose else ()
        return next((each for each in holders if each.rank < rank), self.unit)


class PartFinder:
    """Looks in the section as the instructions so far have left it."""

    def __init__(self, redline: Redline) -> None:
        self.redline, self.text = redline, redline.text
        self.root = outline_of(self.text)
        self.whole = Span(0, len(self.text), self.root)

    def find(self, path: Path, within: Span | None = None, *, prefer_old: bool = False) -> Span:
        """`prefer_old` settles a label that the bill has for the moment given to two units."""
        span = within or self.whole
        for part in path:
            if part.kind == "unit":
                unit = self._unit(span.holder_for(part.rank), part, prefer_old)
                span = Span(unit.start, unit.end, unit, "unit", name_of(unit), part.is_loose)
            else:
                start, end = self._stretch(span, part)
                unit = span.unit.at(start) if part.kind == "definition" else span.unit
                is_a_unit = part.kind == "definition" and (start, end) == (unit.start, unit.end)
                span = Span(start, end, unit, "unit" if is_a_unit else part.kind, _name_of_part(part, span))
        return span

    def sure_end(self, span: Span) -> int:
        if span.end == span.unit.end and span.unit.may_end_earlier and span.kind == "unit":
            raise UnclearLawError(
                f"The text on hand does not show whether the unnumbered words at the end of {span.name} "
                "are part of it. The official XML would."
            )
        if span.kind == "unit" and span.end == span.unit.end and self._has_a_stray_list(span.unit):
            raise UnclearLawError(
                f"The text on hand does not show whether the list at the end of {span.name} is part of it, "
                "as no words lead into the list. The official XML would."
            )
        return span.end

    def _has_a_stray_list(self, unit: Unit) -> bool:
        """A copy of a law may lose the unnumbered line between two lists."""
        if not unit.parent or not unit.children or unit.children[0].start != unit.line_end:
            return False
        own_words, first = self.text[unit.words_start : unit.line_end], unit.children[0]
        return own_words.endswith((".", "; and", "; or")) and self.text[first.label_end :][:1].islower()

    def _unit(self, holder: Unit, part: Part, prefer_old: bool) -> Unit:
        found = [each for each in holder.children if each.label.replace("–", "-") == part.value]
        if part.value == LAST_UNIT:
            found = [each for each in holder.children[-1:] if each.rank == part.rank]
        # A bill may say again where it is: “Subsection (b) is amended in subsection (b)(2)”.
        restated = [each for each in holder.holders() if each.label == part.value and each.rank == part.rank]
        if restated and not any(each.rank == part.rank for each in found):
            return restated[0]
        found = found or list(self._pushed_down(holder, part))
        if part.which and len(found) > 1:
            return found[part.which - 1]
        if len(found) > 1 and (part.is_new or prefer_old):
            found = [
                each for each in found if bool(self.redline.maker_of(each.start + 2)) == part.is_new
            ] or found
        wanted = f"{_KINDS.get(part.rank, 'unit')} ({part.value})"
        if not found:
            raise DoesNotFitError(f"There is no {wanted} in {name_of(holder)}.")
        if len(found) > 1:
            raise DoesNotFitError(f"There is more than one {wanted} in {name_of(holder)}.")
        return found[0]

    def _pushed_down(self, holder: Unit, part: Part) -> Iterator[Unit]:
        """The bill may have put a new unit between the two, and still name them as it did before."""
        for child in holder.children:
            is_ours = part.is_new or self.redline.maker_of(child.start + 2)
            if is_ours and child.rank < part.rank:
                for each in child.children:
                    is_new = bool(self.redline.maker_of(each.start + 2))
                    if each.label == part.value and each.rank == part.rank and (is_new or not part.is_new):
                        yield each
                yield from self._pushed_down(child, part)

    def _stretch(self, span: Span, part: Part) -> tuple[int, int]:
        unit = span.unit
        if part.kind == "heading":
            return self._heading(unit, part.value)
        if part.kind == "label":
            return unit.start + 1, unit.words_start if part.value else unit.label_end
        if part.kind == "text":
            return max(span.start, unit.words_start), span.end
        if part.kind in ("preceding", "following"):
            return self._matter(unit, part)
        if part.kind == "sentence":
            return self._sentence(span, int(part.value), part.is_new)
        if part.kind == "proviso":
            return _counted(self._provisos(span), int(part.value or 0), "proviso", span)
        if part.kind == "definition":
            return self._definition(span, part.value)
        if part.kind == "table" and (first_row := self.text.find(" | ", span.start, span.end)) > 0:
            start = max(found.start() for found in BREAK.finditer(self.text, span.start, first_row))
            after = BREAK.search(self.text, self.text.rfind(" | ", span.start, span.end), span.end)
            return start, after.start() if after else span.end
        raise UnclearLawError(f"The text on hand shows no table in {span.name}.")

    def _heading(self, unit: Unit, kind: str) -> tuple[int, int]:
        if kind == "section":
            unit = self.root
        elif kind in RANKS:
            unit = next((each for each in unit.holders() if each.rank == RANKS[kind]), unit)
        if not unit.has_heading:
            raise UnclearLawError(f"The text on hand shows no heading for {name_of(unit)}.")
        return unit.label_end, unit.words_start - 1

    def _matter(self, unit: Unit, part: Part) -> tuple[int, int]:
        if not unit.children:
            raise DoesNotFitError(f"There is no list in {name_of(unit)}.")
        first_or_last = unit.children[0 if part.kind == "preceding" else -1]
        item = self._unit(unit, part, prefer_old=False) if part.value else first_or_last
        holder = item.parent or item
        if part.kind == "preceding":
            return holder.start, item.start
        later = [each.start for each in holder.children if each.start >= item.end]
        # A list of its own, such as (i) and (ii), may follow the unnumbered words.
        is_flush = item.end < holder.end and not is_unit(self.text[item.end])
        if not is_flush and not later:
            raise DoesNotFitError(f"No words follow {name_of(item)} in {name_of(holder)}.")
        return item.end, holder.end

    def _sentence(self, span: Span, number: int, is_as_amended: bool) -> tuple[int, int]:
        start, end = _counted(list(self.sentences(span)), number, "sentence", span)
        counted_past = (span.start, start) if number > 0 else (end, span.end)
        gained = 0
        for piece in self.redline.changes_between(*counted_past):
            stops = len(_STOP.findall(piece.text.strip()))
            gained += stops if piece.kind == "inserted" else -stops
        if gained and not is_as_amended:
            raise DoesNotFitError(
                f"The bill has added or struck a sentence in {span.name}, and does not say how to count them."
            )
        return start, end

    def sentences(self, span: Span) -> Iterator[tuple[int, int]]:
        start = max(span.start, span.unit.words_start)
        for end in [*(end for _, end in self.full_stops(span)), span.end]:
            while start < end and (self.text[start] == " " or is_break(self.text[start])):
                start += 1
            if start < end:
                yield start, end
            start = max(start, end)

    def full_stops(self, span: Span) -> Iterator[tuple[int, int]]:
        """Those that end sentences, each with any closing quotation mark."""
        for found in _STOP.finditer(self.text, max(span.start, span.unit.words_start), span.end):
            before, end = self.text[max(found.start() - 12, 0) : found.start()], found.end()
            kind = full_stop_after(before)
            if (
                kind is FullStop.SENTENCE
                or self.text[end : end + 1] != " "
                or (kind is FullStop.INITIAL and _NAMED_BY_A_LETTER.search(before))
                or (kind is not FullStop.ABBREVIATION and _AFTER_AN_ABBREVIATION.match(self.text, end))
            ):
                yield found.span()

    def _provisos(self, span: Span) -> list[tuple[int, int]]:
        starts = [found.start() for found in re.compile(r"\bProvided\b").finditer(self.text, *span[:2])]
        ends = [end for _, end in self.sentences(span)]
        return [
            (start, min(following, *(end for end in ends if end > start)))
            for start, following in pairwise([*starts, span.end])
        ]

    def _definition(self, span: Span, term: str) -> tuple[int, int]:
        defines = re.compile(rf"(?:\bterms? |[){BREAKS}{HEADING_END}] ?)[“‘\"]{re.escape(term)}[”’\"]", re.I)
        units = {span.unit.at(found.end() - 1) for found in defines.finditer(self.text, *span[:2])}
        if len(units) != 1 or span.unit in units:
            raise DoesNotFitError(f"No one unit of {span.name} defines “{term}”.")
        unit = units.pop()
        return unit.start, unit.end


def name_of(unit: Unit) -> str:
    if not unit.parent:
        return "the section"
    first = next(each for each in unit.holders() if each.parent and not each.parent.parent)
    return f"{_KINDS.get(first.rank, 'unit')} {unit.path}"


def _name_of_part(part: Part, holder: Span) -> str:
    names = {
        "preceding": "the opening words",
        "following": "the closing words",
        "sentence": "the last sentence" if part.value == "-1" else f"sentence {part.value}",
        "definition": f"the definition of “{part.value}”",
    }
    return f"{names.get(part.kind, f'the {part.kind}')} of {holder.name}"


def _counted(found: Sequence[tuple[int, int]], number: int, kind: str, span: Span) -> tuple[int, int]:
    """A number of 0 asks for the only one."""
    if abs(number) > len(found) or (not number and len(found) != 1):
        raise DoesNotFitError(
            f"There {'is 1 ' + kind if len(found) == 1 else f'are {len(found)} {kind}s'} in {span.name}."
        )
    return found[number - 1 if number > 0 else number]
