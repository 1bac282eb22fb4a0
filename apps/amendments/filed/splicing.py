"""Turns an amendment's splices into alterations, which are what the desk stores."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise

from apps.amendments import alteration as alter
from apps.amendments.alteration import Alteration, live_passages
from apps.amendments.anchors import PrintText
from apps.amendments.clashes import clashes_in
from apps.amendments.edits import Edit
from apps.amendments.filed.finding import Run, is_whole
from apps.amendments.filed.instruction import UnplacedError
from apps.amendments.filed.placing import Splice, own_start
from apps.amendments.words import words_of
from apps.reader.document import Passage, Section, steps_of

NEW_SECTION = re.compile(r"(?:SEC(?:TION)?\b|Sec\.|Section [\d_]+\.|(?:TITLE|DIVISION|Subtitle) [\w_]+\b)")
ENUMERATOR = re.compile(r"[‘“\"']*\((\w{1,6})\)")
HUGS_THE_WORD_BEFORE = tuple(",.;:)]”’—?!")
HUGS_THE_WORD_AFTER = tuple("([“‘—")
OVERLAP = "Two of its instructions change the same words."
HEADING = "It changes a number or a heading, and the desk holds changes only to a bill's text."


def alterations_of(text: PrintText, splices: Sequence[Splice]) -> list[Alteration]:
    """In the print's order, with all the edits to one passage in one alteration."""
    splicer = _Splicer()
    for splice in splices:
        splicer.make(splice)
    found = splicer.alterations(text)
    if not found:
        raise UnplacedError("It would change nothing in this print.")
    if clashes_in(text, found):
        raise UnplacedError(OVERLAP)
    return sorted(found, key=lambda each: (text.order[each.passage], bool(each.text)))


def inserted_text(splice: Splice) -> str:
    """Marks around it are kept only where the bill is itself quoting other law."""
    return splice.new.text if splice.is_in_a_quotation else splice.new.unquoted or splice.new.text


class _Splicer:
    def __init__(self) -> None:
        self._edits: dict[tuple[str, str], list[Edit]] = defaultdict(list)  # by section and passage
        self._whole: list[Alteration] = []

    def alterations(self, text: PrintText) -> list[Alteration]:
        found = []
        for (key, passage_id), edits in self._edits.items():
            passage = next(each for each in text.sections[key].passages if each.id == passage_id)
            merged = _merged(passage, edits)
            found.append(Alteration(kind="reword", section=key, passage=passage_id, edits=merged))
        return found + self._whole

    def make(self, splice: Splice) -> None:
        new, run = inserted_text(splice), splice.runs[0]
        if splice.is_provision:
            self._add(run, new, splice.new.is_section)
        elif splice.is_insertion:
            self._insert(run, new, splice.leans_forward)
        else:
            # The new text takes the place of the first run.
            self._replace(run, new, splice.new.is_set_out)
            for each in splice.runs[1:]:
                self._replace(each, "", is_set_out=False)

    def _add(self, run: Run, new: str, is_section: bool = False) -> None:
        section, after = run.section, run.locator.tokens[run.stop - 1].passage
        if after is live_passages(section)[-1] and (is_section or NEW_SECTION.match(new)):
            added = alter.adding_section(section, new)
        else:
            added = alter.adding(section, after, new, _ranks_with(section, after, new))
        for place, each in enumerate(self._whole):  # a second addition at one point follows the first
            if (each.kind, each.passage) == (added.kind, added.passage):
                self._whole[place] = each.model_copy(update={"text": f"{each.text}\n{new}"})
                return
        self._whole.append(added)

    def _insert(self, run: Run, new: str, leans_forward: bool) -> None:
        token = run.locator.tokens[run.first if leans_forward else run.first - 1]
        if token.passage in run.section.head:
            raise UnplacedError(HEADING)
        first, *further = new.split("\n")
        ends_passage = not leans_forward and token.end == len(token.passage.text)
        if further and ends_passage:
            self._add(run, "\n".join(further))
            new = first
        at = token.start if leans_forward else token.end
        self._edit(run.section, token.passage, at, at, new)

    def _replace(self, run: Run, new: str, is_set_out: bool) -> None:
        locator, section = run.locator, run.section
        body = locator.range_of(live_passages(section)[0].id).start
        is_named = bool(section.number) or section.kind == "schedule"
        is_all = run.stop == len(locator.tokens) and run.first <= own_start(locator)
        if is_all and is_named and (run.first < body or not new):
            if run.first < own_start(locator):
                raise UnplacedError(HEADING)
            self._whole.append(alter.striking(section, live_passages(section)[0], live_passages(section)[-1]))
            if new:
                self._add(run, new, is_section=True)
            return
        if is_set_out and new and not (run.first >= body and is_whole(run) and "\n" in new):
            run, new = _without_what_stays(run, new)
        if run.first == run.stop:
            if new:
                self._insert(run, new, leans_forward=run.first == body)
        elif run.first < body:
            raise UnplacedError(HEADING)
        else:
            self._replace_in_body(run, new)

    def _replace_in_body(self, run: Run, new: str) -> None:
        locator, section = run.locator, run.section
        parts = []
        for _, group in groupby(range(run.first, run.stop), key=lambda at: locator.tokens[at].passage.id):
            own = list(group)
            parts.append(Run(locator, own[0], own[-1] + 1))
        first, *further = new.split("\n")
        last = parts[-1]
        if further and not is_whole(Run(locator, locator.range_of(_passage(last).id).start, last.stop)):
            first, further = new, []  # the rest of a paragraph follows, so there is no room for others
        struck = []
        for part in parts:
            words = first if part is parts[0] else ""
            if is_whole(part) and not words:
                struck.append(_passage(part))
            else:
                start, end = locator.tokens[part.first].start, locator.tokens[part.stop - 1].end
                self._edit(section, _passage(part), start, end, words)
        if struck:
            strike = alter.striking(section, struck[0], struck[-1])
            if strike.strikes_all_of(section):
                raise UnplacedError(f"It strikes all the words of {section.label}, but not its heading.")
            self._whole.append(strike)
        if further:
            self._add(parts[0], "\n".join(further))

    def _edit(self, section: Section, passage: Passage, start: int, end: int, new: str) -> None:
        self._edits[section.key, passage.id].append(Edit(start, end, " ".join(new.split())))


def _passage(run: Run) -> Passage:
    return run.locator.tokens[run.first].passage


def _without_what_stays(run: Run, new: str) -> tuple[Run, str]:
    """Lines that are struck and given again change only where the two differ."""
    old, words = run.locator.tokens[run.first : run.stop], words_of(new)
    head, tail, most = 0, 0, min(len(old), len(words))
    while head < most and old[head].plain == words[head].plain:
        head += 1
    while tail < most - head and old[-1 - tail].plain == words[-1 - tail].plain:
        tail += 1
    kept = words[head : len(words) - tail]
    return Run(run.locator, run.first + head, run.stop - tail), new[
        kept[0].start : kept[-1].end
    ] if kept else ""


def _merged(passage: Passage, edits: Sequence[Edit]) -> tuple[Edit, ...]:
    """In order, with those that touch made one, and with the spaces that they need."""
    ordered = sorted(edits, key=lambda edit: (edit.start, edit.end))
    if any(one.end > other.start for one, other in pairwise(ordered)):
        raise UnplacedError(OVERLAP)
    joined: list[Edit] = []
    for edit in ordered:
        if joined and not passage.text[joined[-1].end : edit.start].strip():
            last = joined.pop()
            edit = Edit(last.start, edit.end, last.new + _gap(last.new, edit.new) + edit.new)
        joined.append(edit)
    return tuple(spaced_edit(passage.text, edit) for edit in joined)


def spaced_edit(text: str, edit: Edit) -> Edit:
    before, after = text[: edit.start].rstrip(), text[edit.end :].lstrip()
    start, end = len(before), len(text) - len(after)
    lead = _gap(before, edit.new)
    last = edit.new or before
    had_a_space = end > edit.end and last and not last.endswith(HUGS_THE_WORD_AFTER)
    new = lead + edit.new + (" " if had_a_space else _gap(last, after))
    # A space that is already there is left as it is.
    if start < end and text[end - 1] == " " and new.endswith(" "):
        end, new = end - 1, new[:-1]
    if start < end and text[start] == " " and new.startswith(" "):
        start, new = start + 1, new[1:]
    return Edit(start, end, new)


def _gap(before: str, after: str) -> str:
    if not before or not after or before.endswith(HUGS_THE_WORD_AFTER):
        return ""
    return "" if after.startswith(HUGS_THE_WORD_BEFORE) else " "


def _ranks_with(section: Section, after: Passage, new: str) -> Passage:
    """The nearest passage above that is numbered as the new text is: (c) ranks with (b), not with (2)."""
    if not (number := ENUMERATOR.match(new)):
        return after
    depth = after.depth + 1
    for passage in reversed(live_passages(section)[: live_passages(section).index(after) + 1]):
        if passage.depth < depth:
            depth = passage.depth
            if any(_series(step) == _series(number[1]) for step in steps_of(passage.label)[-1:]):
                return passage
    return after


def _series(step: str) -> tuple[bool, bool, bool]:
    return step[0].isdigit(), step[0].isupper(), bool(re.fullmatch("[ivx]+", step, re.IGNORECASE))
