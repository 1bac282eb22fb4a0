"""Carries one instruction to the exact tokens of a print."""

import re
from dataclasses import dataclass, replace

from apps.amendments.alteration import end_of_list, live_passages
from apps.amendments.anchors import SectionLocator
from apps.amendments.draft import ENUMERATOR
from apps.amendments.filed.finding import Finder, Run, Scope, is_on, is_whole, matches, passages_named
from apps.amendments.filed.instruction import (
    EACH,
    End,
    Instruction,
    MisfitError,
    NewText,
    Point,
    ProvisionName,
    Provisions,
    Stretch,
    UnplacedError,
    Where,
    Words,
)
from apps.amendments.wording.quoting import Quoter
from apps.reader.document import Passage, Section, steps_of

QUOTED_PROVISION = re.compile(r"“\(\w+\) ")
SHORT_TITLE = re.compile(r"This (?:Act|division) may be cited as")


@dataclass(frozen=True)
class Splice:
    """Tokens that go, and the text that comes in their place. An insertion has one empty run."""

    runs: tuple[Run, ...]  # one for each section that it reaches
    new: NewText
    leans_forward: bool = False  # an insertion that belongs with the words after it
    is_provision: bool = False  # an insertion of whole paragraphs, between passages

    @property
    def is_insertion(self) -> bool:
        return self.runs[0].first == self.runs[0].stop

    @property
    def passage(self) -> Passage:
        """The first that it strikes from, or the one that its new text follows."""
        run = self.runs[0]
        return run.locator.tokens[max(run.first - 1, 0) if self.is_insertion else run.first].passage

    @property
    def is_in_a_quotation(self) -> bool:
        """Whether the bill is here setting out words for another law."""
        return self.passage.quoted or self.passage.text.startswith(("“", "‘", '"'))


class Placer:
    """Makes the splices that an instruction orders."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder

    def splices(self, instruction: Instruction) -> list[Splice]:
        found = self._splices(instruction)
        new, last = instruction.new, found[-1]
        is_for_another_law = new.is_set_out and not new.unquoted and QUOTED_PROVISION.match(new.text)
        leads_into_one = re.search(r"(?:following|follows|:|—)$", last.passage.text)
        if is_for_another_law and not (last.is_in_a_quotation or leads_into_one):
            raise MisfitError(
                "Its new text is quoted for another law, but this print is not quoting one there."
            )
        return found

    def _splices(self, instruction: Instruction) -> list[Splice]:
        where, target, new = instruction.where, instruction.target, instruction.new
        if isinstance(target, Words):
            return [Splice((run,), new) for run in self._finder.words(target, where)]
        if isinstance(target, Stretch):
            return [Splice(self._stretch(target, where, new), new)]
        if isinstance(target, Provisions):
            return self._provisions(target, where, new)
        if isinstance(target, Point):
            return self._points(target, where, new)
        return [self._end(target, where, new)]

    def _one(self, words: Words, where: Where) -> Run:
        if words.nth == EACH:
            raise UnplacedError(f"It runs from or to each {words}, which is no one place.")
        return self._finder.words(words, words.where or where)[0]

    def _stretch(self, target: Stretch, where: Where, new: NewText) -> tuple[Run, ...]:
        if isinstance(target.start, Words):
            start = self._one(target.start, where)
            first = start.stop if target.keeps_ends else start.first
        else:
            start = self._edges(target.start, at_start=True)
            first = start.first
        if isinstance(target.end, Words):
            end = self._far_words(target.end, where, start)
            stop = end.first if target.keeps_ends else end.stop
            is_one_passage = (
                start.locator.tokens[start.first].passage is end.locator.tokens[end.first].passage
            )
            if target.keeps_ends and isinstance(target.start, Where) and is_one_passage:
                first = _after_its_number(start, new)
        else:
            end = self._edges(target.end, at_start=False)
            stop = end.stop
        return self._between(Run(start.locator, first, first), Run(end.locator, stop, stop))

    def _far_words(self, words: Words, where: Where, start: Run) -> Run:
        """Words that end a stretch. With no place of their own, they may be on a later line."""
        if words.where or words.nth or not where.line:
            return self._one(words, where)
        locator = start.locator
        rest = range(start.stop, locator.range_of(locator.tokens[start.stop - 1].passage.id).stop)
        found = [each for each in matches(Scope(locator, rest), words) if each.first in rest] if rest else []
        found = [each for each in found if is_on(locator.tokens[each.first].span, where)] or found
        return found[0] if len(found) == 1 else self._one(words, where)

    def _edges(self, where: Where, *, at_start: bool) -> Run:
        """All of a line or a provision, of which one edge will be used."""
        locator, tokens = self._finder.scope(where)
        run = Run(locator, tokens[0], tokens[-1] + 1)
        if not where.line:
            return _with_its_list(_unbroken(Scope(locator, tokens), where))
        row = locator.tokens[run.first if at_start else run.stop - 1].passage
        if row.is_row:
            own, quoter = locator.range_of(row.id), Quoter(locator)
            run = Run(locator, own.start, own.stop)
            edge = quoter.start_place(own.start) if at_start else quoter.end_place(own.stop)
        else:
            edge = locator.place(run.first) if at_start else locator.end_place(run.stop)
        if not is_on(edge.span, where):
            raise UnplacedError(f"A word or a table's row runs over the edge of {where}.")
        return run

    def _between(self, start: Run, end: Run) -> tuple[Run, ...]:
        keys = [each.key for each in self._finder.law]
        reached = keys[keys.index(start.section.key) : keys.index(end.section.key) + 1]
        runs = []
        for key in reached:
            locator = self._finder.text.locator(key)
            first = start.first if key == reached[0] else 0
            stop = end.stop if key == reached[-1] else len(locator.tokens)
            if first < stop:
                runs.append(Run(locator, first, stop))
        if not runs:
            raise MisfitError("In this print, the words that it strikes would end before they begin.")
        return tuple(runs)

    def _provisions(self, target: Provisions, where: Where, new: NewText) -> list[Splice]:
        runs = [self._provision(target.names[0], where)]
        for name in target.names[1:]:
            if name.section:
                runs.append(self._provision(name, Where(divisions=where.divisions)))
            else:  # it is in the same list as the first
                outer = steps_of(runs[0].locator.tokens[runs[0].first].passage.label)[: -len(name.steps)]
                runs.append(self._named(runs[0].section, ProvisionName(steps=(*outer, *name.steps))))
        if target.is_range:
            return [Splice(self._between(runs[0], runs[-1]), new)]
        return [Splice((run,), new if run is runs[-1] else NewText()) for run in runs]

    def _provision(self, name: ProvisionName, where: Where) -> Run:
        if where.line:
            return self._provision_on_line(name, where)
        if where.provision and not name.section:
            name = replace(where.provision, steps=where.provision.steps + name.steps)
        elif where.provision:
            raise UnplacedError(f"It names {name} inside {where.provision}, which may be in another law.")
        run = self._named(self._finder.section(name, where.divisions), name)
        pages = {run.locator.place(at).page for at in range(run.first, run.stop)}
        if where.page and where.page not in pages:
            raise MisfitError(f"In this print, {name} is not on page {where.page}.")
        return run

    def _named(self, section: Section, name: ProvisionName) -> Run:
        locator = self._finder.text.locator(section.key)
        if not name.steps:
            return Run(locator, own_start(locator), len(locator.tokens))
        tokens = [at for each in passages_named(section, name) for at in locator.range_of(each.id)]
        run = _unbroken(Scope(locator, tokens), Where(provision=name))
        opening = locator.tokens[run.first].passage
        if steps_of(opening.label)[-1:] == [name.steps[-1]] and not _opens_with(opening, name.steps[-1]):
            raise UnplacedError(f"In this print, {name} starts inside another provision's paragraph.")
        return run

    def _provision_on_line(self, name: ProvisionName, where: Where) -> Run:
        locator, tokens = self._finder.scope(
            replace(where, provision=name if name.section else where.provision)
        )
        if name.section:
            run = self._named(locator.section, name)
            if run.first in tokens or is_on(locator.section.start, where):
                return run
        else:
            for passage in live_passages(locator.section):
                own = locator.range_of(passage.id)
                if own.start in tokens and _opens_with(passage, name.steps[-1]):
                    return Run(
                        locator, own.start, locator.range_of(end_of_list(locator.section, passage).id).stop
                    )
        raise MisfitError(f"In this print, {name} does not start on {where}.")

    def _points(self, point: Point, where: Where, new: NewText) -> list[Splice]:
        before = point.side == "before"
        if isinstance(point.of, Words):
            runs = self._finder.words(point.of, where)
        else:
            runs = [self._edges(point.of, at_start=before)]
            if point.of.line and point.of.provision and point.of.provision.is_european:
                runs = [_to_the_end_of_a_passage(runs[0])]
        splices = []
        for run in runs:
            at = run.first if before else run.stop
            if isinstance(point.of, Where) and not new.is_set_out:
                if before:
                    at = _after_its_number(run, new)
                elif point.keeps_last_mark:
                    at = _before_its_last_mark(run, new)
            self._check_what_follows(point, where, run)
            splice = Splice((Run(run.locator, at, at),), new, leans_forward=before)
            if isinstance(point.of, Where) and new.is_set_out:
                splice = self._between_passages(splice, point.of)
            splices.append(splice)
        return splices

    def _check_what_follows(self, point: Point, where: Where, run: Run) -> None:
        if isinstance(point.next, Words) and run.stop < len(run.locator.tokens):
            following = matches(Scope(run.locator, [run.stop]), point.next)
            if not any(each.first == run.stop for each in following):
                raise MisfitError(f"On {where}, {point.of} is not followed by {point.next}.")

    def _between_passages(self, splice: Splice, where: Where) -> Splice:
        """Whole paragraphs go only where a passage ends."""
        run = splice.runs[0]
        locator, at = run.locator, run.first
        if splice.leans_forward:
            names_section = where.provision and not where.provision.steps and not where.line
            if names_section or at == 0:
                return self._after(self._section_before(run.section), splice.new)
        if at == 0 or locator.tokens[at - 1].passage in run.section.head:
            raise UnplacedError(f"It inserts text next to a heading, at {where}.")
        if at != locator.range_of(locator.tokens[at - 1].passage.id).stop:
            raise MisfitError(f"In this print, {where} is in the middle of a paragraph.")
        return replace(splice, leans_forward=False, is_provision=True)

    def _end(self, end: End, where: Where, new: NewText) -> Splice:
        sections = self._finder.within(where.divisions)
        if end.of_clauses:
            sections = [each for each in sections if each.number] or sections
        if not sections:
            raise UnplacedError("This print has no text to follow.")
        last = sections[-1]
        if end.before == "spending reduction account":
            accounts = [
                each for each in sections if end.before in " ".join(p.text for p in each.head).lower()
            ]
            if len(accounts) != 1:
                raise MisfitError("This print has no one spending reduction account.")
            return self._after(self._section_before(accounts[0]), new)
        *others, closing = live_passages(last)
        if SHORT_TITLE.match(closing.text) and not where.divisions and (end.before or not last.number):
            if not others:
                return self._after(self._section_before(last), new)
            locator = self._finder.text.locator(last.key)
            at = locator.range_of(others[-1].id).stop
            return Splice((Run(locator, at, at),), new, is_provision=True)
        if end.before:
            raise UnplacedError("It goes before the short title, but this print does not end with one.")
        return self._after(last, new)

    def _section_before(self, section: Section) -> Section:
        at = [each.key for each in self._finder.law].index(section.key)
        if not at:
            raise UnplacedError("It inserts text before the whole of the bill.")
        return self._finder.law[at - 1]

    def _after(self, section: Section, new: NewText) -> Splice:
        locator = self._finder.text.locator(section.key)
        at = len(locator.tokens)
        return Splice((Run(locator, at, at),), replace(new, is_section=True), is_provision=True)


def own_start(locator: SectionLocator) -> int:
    """The first token of a section's own number or heading, after the headings of divisions that it opens."""
    section = locator.section
    for part in section.head:
        is_division = any(part.text in name for name in section.within) and part.text != section.heading
        if part.text and not is_division:
            return locator.range_of(part.id).start
    return locator.range_of(live_passages(section)[0].id).start


def _after_its_number(line: Run, new: NewText) -> int:
    """Words at the beginning of a line follow its paragraph's number, unless they bring one."""
    tokens, at = line.locator.tokens, line.first
    passage = tokens[at].passage
    number = None if ENUMERATOR.match(new.text) else ENUMERATOR.match(passage.text)
    while number and at < line.stop - 1 and tokens[at].passage is passage and tokens[at].start < number.end():
        at += 1
    return at


def _before_its_last_mark(line: Run, new: NewText) -> int:
    """A new sentence follows the mark, and so does the “and” between two items."""
    last = line.locator.tokens[line.stop - 1]
    follows = new.text[:1].isupper() or new.text in ("and", "or") or new.text.endswith((".", ";", ","))
    is_closing = last.plain in (".", ";", ",") and last.end == len(last.passage.text)
    return line.stop - 1 if is_closing and not follows else line.stop


def _unbroken(scope: Scope, where: Where) -> Run:
    run = Run(scope.locator, scope.tokens[0], scope.tokens[-1] + 1)
    if run.stop - run.first != len(scope.tokens) or not is_whole(run):
        raise UnplacedError(f"This print has more than one {where}.")
    return run


def _to_the_end_of_a_passage(line: Run) -> Run:
    """The European Parliament cites the line on which a paragraph ends, where the next may also begin."""
    tokens = line.locator.tokens
    ends = [at + 1 for at in range(line.first, line.stop) if tokens[at].end == len(tokens[at].passage.text)]
    return line._replace(stop=ends[0]) if len(ends) == 1 else line


def _with_its_list(run: Run) -> Run:
    last = end_of_list(run.section, run.locator.tokens[run.first].passage)
    return run._replace(stop=max(run.stop, run.locator.range_of(last.id).stop))


def _opens_with(passage: Passage, step: str) -> bool:
    return bool(re.match(rf"[‘“\"']*\(?{re.escape(step)}\b", passage.text))
