"""Amendments as Florida's chambers word them: whole printed lines go, and are given again as amended."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import SectionLocator, Token
from apps.amendments.edits import apply_edits
from apps.amendments.wording.us_state import UsState

FEWEST_LINES_A_PAGE = 20


class FloridaSenate(UsState):
    """The Florida Senate's style: “Delete lines 23 - 25 and insert:”.

    Where whole lines cannot be given exactly, it names the words, in the neutral form.
    """

    name = "florida_senate"
    title = "Florida Senate"
    verb = "Delete"
    dash = " - "
    between = "Between lines {0} and {1} insert:"

    def word(self, locator: SectionLocator, alteration: Alteration) -> list[str]:
        instruction = self._by_lines(locator, alteration)
        if not instruction:
            return super().word(locator, alteration)
        if locator.section.kind == "front":
            return [f"In the title: {instruction}"]
        return [instruction]

    def _by_lines(self, locator: SectionLocator, alteration: Alteration) -> str:
        changed = _changed_tokens(locator, alteration)
        first, last = (_line_of(locator.tokens[at]) for at in (changed[0], changed[-1]))
        if first is None or last is None or not locator.lines_run_on:
            return ""
        if locator.tokens[changed[-1]].passage.is_row:  # its last word need not be on its last line
            return ""
        if alteration.text:
            where = self.between.format(last, last + 1)
            return f"{where}\n{alteration.text}" if locator.closes(changed.stop) else ""
        on_the_lines = [each for each in locator.tokens if first <= (_line_of(each) or 0) <= last]
        if any(
            each.passage.is_row for each in on_the_lines
        ):  # a line of a table holds parts of several cells
            return ""
        kept = list(_as_amended(on_the_lines, locator, alteration))
        if None in kept:
            return ""
        lines = f"line {first}" if first == last else f"lines {first}{self.dash}{last}"
        words = "".join(filter(None, kept)).strip()
        return f"{self.verb} {lines} and insert:\n{words}" if words else f"{self.verb} {lines}"


class FloridaHouse(FloridaSenate):
    """The Florida House's style, which is the Senate's with “Remove”."""

    name = "florida_house"
    title = "Florida House of Representatives"
    verb = "Remove"
    dash = "-"
    between = "Between lines {0} and {1}, insert:"


def _line_of(token: Token) -> int | None:
    """None unless the lines are numbered straight through the print, as no page is then cited."""
    line, page = token.span.line or "", token.span.page or 1
    return int(line) if line.isdecimal() and int(line) > FEWEST_LINES_A_PAGE * (page - 1) else None


def _changed_tokens(locator: SectionLocator, alteration: Alteration) -> range:
    """For an addition, those of the passage that it follows."""
    own = locator.range_of(alteration.passage)
    if alteration.strikes_all_of(locator.section):
        heading = locator.section.start.line
        first = next((at for at, token in enumerate(locator.tokens) if token.span.line == heading), own.start)
        return range(first, len(locator.tokens))
    if not alteration.edits:
        return range(own.start, locator.range_of(alteration.through or alteration.passage).stop)
    first = locator.index(alteration.passage, alteration.edits[0].start)
    stop = locator.index(alteration.passage, alteration.edits[-1].end)
    if alteration.edits[0].start == alteration.edits[0].end:  # inserted words go with the word before
        first = max(first - 1, own.start)
    return range(first, max(stop, first + 1))


def _as_amended(
    tokens: Sequence[Token], locator: SectionLocator, alteration: Alteration
) -> Iterator[str | None]:
    """What stays of each passage on these lines. None for one that cannot be given exactly."""
    if alteration.strikes_all_of(locator.section):
        return
    struck = {each.id for each in alteration.passages(locator.section) if alteration.kind == "strike"}
    label = None
    for _, run in groupby(tokens, key=lambda token: token.passage.id):
        own = list(run)
        passage, start, end = own[0].passage, own[0].start, own[-1].end
        # The print's own struck words would go with their line, and the reading does not keep their line.
        has_struck_words = any(start - 1 <= each.at <= end + 1 for each in passage.struck)
        runs_on = passage.span_at(end - 1).line != own[-1].span.line  # its last word is hyphenated
        if has_struck_words or runs_on:
            yield None
        elif passage.id not in struck:
            edits = alteration.edits if passage.id == alteration.passage else ()
            start = min([start, *(edit.start for edit in edits)])
            end = max([end, *(edit.end for edit in edits)])
            moved = [replace(edit, start=edit.start - start, end=edit.end - start) for edit in edits]
            opens_a_paragraph = passage.label != label and locator.opens(locator.index(passage.id, start))
            yield ("\n" if opens_a_paragraph else " ") + apply_edits(passage.text[start:end], moved).strip()
            label = passage.label
