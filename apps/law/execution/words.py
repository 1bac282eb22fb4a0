"""Finds the words that an instruction quotes. They must be there exactly, apart from spacing and type."""

import functools
import re
from collections.abc import Sequence
from dataclasses import replace

from apps.law.execution.parts import DoesNotFitError, MissingWordsError, PartFinder, Span
from apps.law.instructions import Parts, Stretch, Target, Words
from apps.law.paragraphs import tidy
from apps.law.text import BREAKS, HEADING_END, LABEL, SPACE, is_break
from apps.text.shortening import shortened

Match = tuple[int, int]

_TOKEN = re.compile(rf"\. ?—|{LABEL}|\w+|\S")
_ALIKE = {mark: f"[{group}]" for group in ("“”‘’\"'", "\\-–—") for mark in group if mark != "\\"}
_ALIKE["—"] = f"[-–—{HEADING_END}]"
_GAP = f"{SPACE}*"
_NEXT_BREAK = re.compile(f"[{BREAKS}{HEADING_END}]")
# The Code's editors add these after a label, so a bill that quotes the Act lacks them.
_EDITORS_WORDS = rf"(?: of this (?:section|title)| [^{BREAKS}{HEADING_END}]+{HEADING_END})??"
_MARK_NAMES = {".": "period", ",": "comma", ";": "semicolon", ":": "colon", "—": "dash", ")": "parenthesis"}
_MOST_QUOTED = 80  # characters, in a message


@functools.lru_cache(maxsize=512)
def _pattern(quoted: str, any_case: bool) -> re.Pattern[str]:
    tokens = _TOKEN.findall(quoted)
    # A bill prints headings in capitals or small capitals, and the Code does not.
    heading_ends = max(
        (at for at, token in enumerate(tokens) if len(token) > 1 and token[0] == "."), default=0
    )
    opens_a_heading = bool(re.match(rf"{LABEL} [A-Z]{{2}}", quoted))
    pattern = ""
    for at, token in enumerate(tokens):
        if at:
            after_a_label = _EDITORS_WORDS if len(tokens[at - 1]) > 2 and tokens[at - 1][0] == "(" else ""
            between_words = token[0].isalnum() and tokens[at - 1][0].isalnum()
            pattern += after_a_label + (f"{SPACE}+" if between_words else f"{_GAP}?")
        if len(token) > 1 and token[0] == ".":
            pattern += rf"(?:\.? ?—|\.?{HEADING_END})"
        elif token[0].isalpha() and (at < heading_ends or (opens_a_heading and token.isupper())):
            pattern += f"(?i:{re.escape(token)})"
        else:
            pattern += _ALIKE.get(token) or re.escape(token)
    # Neither “he” in “the”, nor “$5,000” in “$5,000,000”, nor “5” in “1395w–5”.
    if quoted[0].isalnum():
        pattern = r"(?<!\w)" + (r"(?<!\d[.,])(?<!\w[-–])" if quoted[0].isdigit() else "") + pattern
    if quoted[-1].isalnum():
        pattern += r"(?!\w)" + (r"(?![-–.,]\d)" if quoted[-1].isdigit() else "")
    return re.compile(pattern, re.IGNORECASE if any_case else 0)


class WordFinder:
    """`claimed` has what the instructions after this one strike, at the same place."""

    def __init__(self, parts: PartFinder, claimed: Sequence[Target] = ()) -> None:
        self._parts, self._text, self._claimed = parts, parts.text, claimed

    def find(self, words: Words, span: Span) -> list[Match]:
        found = self.occurrences(words, span)
        if not found:
            neighbour = words.beside[1].text if words.beside and isinstance(words.beside[1], Words) else ""
            raise MissingWordsError(
                f"{_named(words)} is not {_at(words)} {span.name}.", words.text + neighbour
            )
        if words.every:
            if words.expected and len(found) != words.expected:
                raise DoesNotFitError(
                    f"{_named(words)} is in {span.name} {_times(found)}, not {words.expected}."
                )
            return found
        if words.which:
            if max(map(abs, words.which)) > len(found):
                raise DoesNotFitError(f"{_named(words)} is in {span.name} only {_times(found)}.")
            return [found[number - 1 if number > 0 else number] for number in words.which]
        if len(found) > 1 and re.fullmatch(LABEL, words.text) and found[0][0] == span.unit.start + 1:
            return found[:1]  # the unit's own label, and not a reference to it
        if len(found) > 1:
            found = self._unclaimed(found, words, span)
        if len(found) > 1:
            raise DoesNotFitError(
                f"{_named(words)} is in {span.name} {_times(found)}, "
                "and the bill does not say which is meant."
            )
        return found

    def occurrences(self, words: Words, span: Span) -> list[Match]:
        quoted = tidy(words.text)
        if not quoted:
            return []
        if quoted == "." and span.kind == "heading":
            return [(span.end, span.end)]  # the Code leaves out the period that ends a heading
        if quoted == "." and not words.edge:
            found = [(start, start + 1) for start, _ in self._parts.full_stops(span)]
        else:
            pattern = _pattern(quoted, span.kind == "heading")
            found = [each.span() for each in pattern.finditer(self._text, span.start, span.end)]
            if span.kind not in ("heading", "label"):
                found = [each for each in found if not self._is_in_a_heading(each)]
            if quoted == ",":
                found = [
                    each for each in found if not re.match(r"\d,\d", self._text[each[0] - 1 : each[1] + 1])
                ]
        if words.edge == "end":
            end = self._parts.sure_end(span)
            trailing = " " if words.is_mark else " .,;"
            found = [each for each in found if not self._text[each[1] : end].strip(trailing)]
        elif words.edge == "start":
            start = max(span.start, span.unit.words_start)
            found = [each for each in found if re.fullmatch(_GAP, self._text[start : each[0]])][-1:]
        return self._beside(found, words, span) if words.beside else found

    def stretch(self, stretch: Stretch, span: Span) -> Match:
        first = self._end_of_stretch(stretch.first, span) or (span.start + 1, span.start + 1)
        start = first[1] if stretch.keeps_first else first[0]
        if stretch.last is None:
            return start, self._parts.sure_end(span)
        after = first[1] if isinstance(stretch.last, Words) else first[0]
        last = self._end_of_stretch(stretch.last, span, after)
        assert last
        end = last[0] if stretch.keeps_last else last[1]
        if end <= start:
            raise DoesNotFitError(f"The end of what is to be struck comes before its start in {span.name}.")
        return start, end

    def _end_of_stretch(self, end: Words | Parts | None, span: Span, after: int = 0) -> Match | None:
        if end is None:
            return None
        if isinstance(end, Parts):
            first, last = (self._parts.find(end.paths[at], span) for at in (0, -1))
            return first.start, self._parts.sure_end(last)
        holder = self._parts.find(end.within, span)
        if after > holder.start:
            holder = holder._replace(start=after, name=f"the rest of {holder.name}")
        found = self.find(replace(end, within=()), holder)
        if len(found) > 1:
            raise DoesNotFitError(f"A stretch of words cannot start or end at several places in {span.name}.")
        return found[0]

    def _is_in_a_heading(self, match: Match) -> bool:
        """Words are looked for there only if the bill says so. It quotes a heading with its label or dash."""
        after = _NEXT_BREAK.search(self._text, match[0])
        has_label = is_break(self._text[match[0] - 1]) and self._text[match[0]] == "("
        return bool(after and after[0] == HEADING_END and after.start() >= match[1] and not has_label)

    def _beside(self, found: list[Match], words: Words, span: Span) -> list[Match]:
        assert words.beside
        side, other = words.beside
        if isinstance(other, Parts):
            part = self._parts.find(other.paths[0], span)
            # “‘and’ after paragraph (2)” is the last word of that paragraph.
            ends = [each for each in found if each[1] == (part.end if side == "after" else part.start)]
            return ends or [each for each in found if side == "after" and 0 <= each[0] - part.end <= 1]
        neighbours = self.occurrences(other, span)
        gaps = (
            (each, self._text[near[1] : each[0]] if side == "after" else self._text[each[1] : near[0]], near)
            for each in found
            for near in neighbours
            if (near[1] <= each[0] if side == "after" else each[1] <= near[0])
        )
        return list(dict.fromkeys(each for each, gap, _ in gaps if re.fullmatch(_GAP, gap)))

    def _unclaimed(self, found: list[Match], words: Words, span: Span) -> list[Match]:
        """Instructions in one list are drafted against one text, so none means another's words."""
        taken = [match for target in self._claimed for match in self._claim(target, span, words)]
        free = [
            (start, end)
            for start, end in found
            if not self._parts.redline.maker_of(start) and not any(a <= start and end <= b for a, b in taken)
        ]
        return free or found

    def _claim(self, target: Target, span: Span, words: Words) -> list[Match]:
        """What another instruction strikes, if that is clear and is more than these words."""
        alone = WordFinder(self._parts)
        try:
            if isinstance(target, Parts):
                return [self._parts.find(path, span)[:2] for path in target.paths]
            if isinstance(target, Stretch):
                return [alone.stretch(target, span)]
            return alone.find(target, span) if len(target.text) > len(words.text) else []
        except DoesNotFitError:
            return []


def _named(words: Words) -> str:
    if words.is_mark:
        return f"The {_MARK_NAMES[words.text]}"
    return f"“{shortened(' '.join(words.text.split()), _MOST_QUOTED)}”"


def _at(words: Words) -> str:
    if words.edge:
        return f"at the {words.edge} of"
    return f"{words.beside[0]} the words named, in" if words.beside else "in"


def _times(found: Sequence[Match]) -> str:
    return {1: "once", 2: "twice"}.get(len(found), f"{len(found)} times")
