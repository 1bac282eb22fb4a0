"""Turns one action into splices of the section's text."""

import re
from collections.abc import Sequence
from itertools import pairwise

from apps.law.enumerators import count_near
from apps.law.execution import new_text
from apps.law.execution.parts import DoesNotFitError, PartFinder, Span, name_of
from apps.law.execution.redline import Redline, Splice
from apps.law.execution.words import Match, WordFinder
from apps.law.instructions import (
    Action,
    Append,
    Insert,
    Move,
    Parts,
    Path,
    Redesignate,
    Replace,
    Stretch,
    Target,
    Words,
)
from apps.law.outline import Unit
from apps.law.paragraphs import opening_label
from apps.law.text import BREAK, HEADING_END, flush_break, is_break, is_unit, level_of, unit_break

_REPEALED = re.compile(r"Repealed\. Pub")


class Operation:
    """One action at one place. `claimed` is for `WordFinder`."""

    def __init__(self, redline: Redline, path: Path, claimed: Sequence[Target] = ()) -> None:
        self._parts = PartFinder(redline)
        self._words = WordFinder(self._parts, claimed)
        self._text = redline.text
        self._place = self._parts.find(path)
        if _REPEALED.match(self._text, self._place.unit.label_end):
            raise DoesNotFitError(f"The law on hand says that {name_of(self._place.unit)} is repealed.")

    def splices(self, action: Action) -> list[Splice]:
        match action:
            case Replace(Parts() as parts, new):
                return self._replace_parts(self._spans(parts, prefer_old=True), parts.is_range, new)
            case Replace(Words() | Stretch() as target, new):
                matches = self._matches(target)
                if len(matches) > 1:
                    matches = [each for each in matches if not self._already_reads(each, new)]
                return [self._words_for(start, end, new) for start, end in matches]
            case Insert(side, Parts() as parts, new):
                return [self._insert_beside(span, side, new) for span in self._spans(parts)]
            case Insert(side, Words() | Stretch() as target, new):
                places = [start if side == "before" else end for start, end in self._matches(target)]
                return [self._words_for(at, at, new) for at in places]
            case Append(new):
                return [self._append(new)]
            case Redesignate(parts, labels):
                return self._redesignate(self._spans(parts, prefer_old=True), labels)
            case Move():
                return self._move(action)
        return []  # a change of layout

    def _spans(self, parts: Parts, prefer_old: bool = False) -> list[Span]:
        return [self._parts.find(path, self._place, prefer_old=prefer_old) for path in parts.paths]

    def _matches(self, target: Words | Stretch) -> list[Match]:
        if isinstance(target, Stretch):
            return [self._words.stretch(target, self._place)]
        return self._words.find(target, self._place)

    def _already_reads(self, match: Match, new: str) -> bool:
        """Having just inserted “Assistant Director”, a bill does not mean “Assistant Assistant Director”."""
        start = match[0] - new.find(self._text[slice(*match)])
        return (
            bool(new) and self._text.startswith(new, start) and bool(self._parts.redline.maker_of(match[0]))
        )

    def _words_for(self, start: int, end: int, new: str) -> Splice:
        if start <= 1 and end > start and new_text.is_a_section(new):
            root = self._parts.root
            lines = new_text.whole_section(new, self._text[1 : root.label_end].strip())
            is_mid_line = end < len(self._text) and not is_break(self._text[end])
            return Splice(0, end, lines + flush_break(0) * (is_mid_line and lines.endswith(HEADING_END)))
        unit = self._parts.root.at(start if start < end else start - 1)
        if unit.has_heading and unit.parent and end <= unit.label_end:
            # The Code's editors give a unit a heading, so “(e)(1)” has that between its two labels.
            inner = new.strip().removeprefix(self._text[start:end].strip())
            if (start == end > unit.start + 1 or inner != new.strip()) and new_text.opens_a_unit(inner):
                start, end, new = unit.words_start, unit.words_start, inner
        takes_whole_lines = (
            start < end and is_break(self._text[start]) and is_break(self._text[end : end + 1] or "\ue000")
        )
        if takes_whole_lines and not new:
            return Splice(start, end, "")
        return new_text.words_for(self._text, start, end, new, unit)

    def _replace_parts(self, spans: Sequence[Span], is_range: bool, new: str) -> list[Splice]:
        spans = sorted(spans, key=lambda span: span.start)
        is_together = all(not self._text[a.end : b.start].strip() for a, b in pairwise(spans))
        if not is_together and (is_range or new):
            raise DoesNotFitError(f"Other text lies between {spans[0].name} and {spans[-1].name}.")
        if not is_together:
            return [splice for span in spans for splice in self._replace_parts([span], False, "")]
        first, end = spans[0], self._parts.sure_end(spans[-1])
        if first.kind == "heading":
            return [self._replace_heading(first, new)]
        if first.kind != "unit":
            return [self._words_for(self._start_of_words(first, new), end, new)]
        unit = first.unit
        if not new or new_text.is_a_section(new):
            return [self._words_for(first.start, end, new) if new else Splice(first.start, end, "")]
        if not unit.parent:
            return [Splice(unit.line_end, end, new_text.as_lines(new, 0, 0))]
        if not new_text.opens_a_unit(new):
            if (unit, spans[-1].unit) != (unit.parent.children[0], unit.parent.children[-1]):
                raise DoesNotFitError(f"The new text for {first.name} has no label.")
            return [self._unnumbered_for(unit, end, new)]
        return [Splice(first.start, end, new_text.as_lines(new, unit.rank, unit.level))]

    def _start_of_words(self, span: Span, new: str) -> int:
        """The opening words of a unit keep its label, unless their replacement has one."""
        if span.kind == "preceding" and not new_text.opens_a_unit(new) and not new_text.is_a_section(new):
            return span.unit.words_start
        return span.start

    def _unnumbered_for(self, unit: Unit, end: int, new: str) -> Splice:
        """Words in place of a whole list go on from the words that led into it."""
        if "\n" in new.strip():
            return Splice(unit.start, end, new_text.as_lines(new, unit.rank, unit.level))
        assert unit.parent
        return new_text.words_for(self._text, unit.start, unit.start, new, unit.parent)._replace(end=end)

    def _replace_heading(self, span: Span, new: str) -> Splice:
        words = " ".join(new_text.paragraphs_of(new))
        words = re.sub(r"^(?:\(\w+\)|(?:§|(?i:sec\.|section)) ?\d[\w–-]*\.) ?|\.? ?—?$", "", words)
        return Splice(span.start, span.end + (0 if words or not span.unit.parent else 1), words)

    def _insert_beside(self, span: Span, side: str, new: str) -> Splice:
        at = self._parts.sure_end(span) if side == "after" else span.start
        unit = span.unit
        if span.kind == "heading" and side == "after":
            at += 1
        if span.kind == "unit" and unit.parent and (new_text.opens_a_unit(new) or side == "after"):
            return Splice(at, at, new_text.as_lines(new, unit.rank, unit.level))
        if span.kind == "unit" and not unit.parent:
            raise DoesNotFitError("The new text beside this section has no section number.")
        if span.kind == "text" and is_break(self._text[at : at + 1]):
            at += 1
        return self._words_for(at, at, new)

    def _append(self, new: str) -> Splice:
        place, unit = self._place, self._place.unit
        end = self._parts.sure_end(place)
        if place.kind == "table":
            return Splice(end, end, new_text.as_lines(new, 0, level_of(self._text[place.start]) + 1))
        if place.kind == "unit" and new_text.opens_a_unit(new):
            return self._append_units(new)
        ends_in_a_list = place.kind == "unit" and unit.children and unit.children[-1].end == end
        if ends_in_a_list and re.match(r"\s*[A-Z]", new):
            return Splice(end, end, new_text.as_lines(new, 0, unit.level + 1))
        return self._words_for(end, end, new)

    def _append_units(self, new: str) -> Splice:
        label = opening_label(new.strip())
        holder = self._place.holder_for(count_near(label, self._place.unit.rank + 1).rank)
        end = self._parts.sure_end(Span(holder.start, holder.end, holder, name=name_of(holder)))
        lines = new_text.lines_under(new, holder)
        last = holder.children[-1] if holder.children else None
        if last and last.end < end and level_of(lines) == last.level:
            raise DoesNotFitError(
                f"Unnumbered words follow {name_of(last)}, so the new text could go before them or after."
            )
        if last and level_of(lines) > last.level:
            count = count_near(label, level_of(lines))
            before = [
                count_near(each.label, each.rank) for each in holder.at(end - 1).holders() if each.label
            ]
            if count.number > 1 and count._replace(number=count.number - 1) not in before:
                raise DoesNotFitError(f"({label}) does not follow on from the end of {name_of(holder)}.")
        return Splice(end, end, lines)

    def _redesignate(self, spans: Sequence[Span], labels: Sequence[Path]) -> list[Splice]:
        splices = []
        for span, path in zip(spans, labels, strict=True):
            unit = span.unit
            if span.kind != "unit" or not unit.parent or not path or path[-1].kind != "unit":
                raise DoesNotFitError(
                    f"Plenum gives new labels only to numbered units, and not to {span.name}."
                )
            holders = [each.label for each in unit.parent.holders()][::-1]
            if len(path) > 1 and holders[1 - len(path) :] != [part.value for part in path[:-1]]:
                raise DoesNotFitError(f"The new label would move {span.name} into another unit.")
            start = self._text.index("(", unit.start)
            splices.append(Splice(start, self._text.index(")", start) + 1, f"({path[-1].value})"))
            splices += self._shifted(unit, path[-1].rank - unit.rank)
        return splices

    def _shifted(self, unit: Unit, levels: int) -> list[Splice]:
        """A paragraph that becomes a subparagraph takes all that it holds down with it."""
        splices = []
        for found in BREAK.finditer(self._text, unit.start, unit.end) if levels else ():
            level = max(level_of(found[0]) + levels, 1)
            opening = unit_break(level) if is_unit(found[0]) else flush_break(level)
            splices.append(Splice(*found.span(), opening, is_marked=False))
        return splices

    def _move(self, move: Move) -> list[Splice]:
        spans = self._spans(move.parts)
        if any(span.kind != "unit" or not span.unit.parent for span in spans):
            raise DoesNotFitError("Plenum moves only numbered units.")
        moves = [(span, self._destination(move, span.unit)) for span in spans]
        if any(span.start < at < span.end for span in spans for _, at in moves):
            raise DoesNotFitError("The text would be moved into itself.")
        arriving: dict[int, str] = {}
        for span, at in moves:
            arriving[at] = arriving.get(at, "") + self._text[span.start : self._parts.sure_end(span)]
        leaving = [Splice(span.start, span.end, "") for span in spans]
        return leaving + [Splice(at, at, text) for at, text in arriving.items()]

    def _destination(self, move: Move, unit: Unit) -> int:
        assert unit.parent
        if move.anchor:
            anchor = self._spans(move.anchor)[0]
            return self._parts.sure_end(anchor) if move.side == "after" else anchor.start
        if move.side == "end":
            return self._parts.sure_end(self._place)
        number = count_near(unit.label, unit.rank).number
        others = [each for each in unit.parent.children if each is not unit]
        counts = [count_near(each.label, each.rank).number for each in others]
        if counts != sorted(counts) or not others:
            raise DoesNotFitError(f"The units beside {name_of(unit)} are not in order either.")
        later = [each.start for each, count in zip(others, counts, strict=True) if count > number]
        return later[0] if later else others[-1].end
