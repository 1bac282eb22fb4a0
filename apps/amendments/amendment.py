"""An amendment: the net change to one passage of one exact print."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from pydantic import BaseModel

from apps.amendments.anchors import Site
from apps.amendments.confirmation import Confirmation, Verdict
from apps.amendments.draft import Draft, Line
from apps.amendments.edits import Edit, Piece, apply_edits, edits_between, redline
from apps.amendments.wording.chamber import Chamber


class Amendment(BaseModel):
    section: str | None
    section_key: str
    provision: str
    passage: str
    citation: str
    page: int | None
    printed_page: str | None
    line: str | None
    old_text: str  # the print's own words, from the first that changes to the last
    new_text: str
    instructions: list[str]
    instruction: str
    adds_passage: bool
    edits: list[Edit]
    redline: list[Piece]
    sources: list[str]
    verdict: Verdict = "untested"
    confirmation: Confirmation | None = None
    set_aside: str = ""  # why it is not in the package

    @property
    def cited(self) -> tuple[int, int]:
        """Where its words are in the passage. For an insertion, (0, 0), which stands for all of it."""
        return (self.edits[0].start, self.edits[-1].end) if self.old_text else (0, 0)


def units_of(draft: Draft) -> Iterator[list[Line]]:
    """The lines of each amendment, in the print's order. Changes that later ones undid leave nothing."""
    lines = [line for line in draft.lines if line.printed or line.text]
    while lines:
        line, *lines = lines
        inner = list(takewhile(partial(_struck_within, line), lines))
        lines = lines[len(inner) :]
        if edits_between(line.printed, line.text):
            yield [line, *inner]


def amendment_of(draft: Draft, unit: list[Line], chamber: Chamber) -> Amendment:
    amendment = _amendment(draft, unit[0], edits_between(unit[0].printed, unit[0].text), chamber)
    return _with_its_list(amendment, draft, unit, chamber) if unit[1:] else amendment


def _struck_within(outer: Line, line: Line) -> bool:
    return not outer.text and not line.text and line.origin.depth > outer.origin.depth


def _with_its_list(amendment: Amendment, draft: Draft, unit: list[Line], chamber: Chamber) -> Amendment:
    first, last = (Site(draft.provision.section, line.origin) for line in (unit[0], unit[-1]))
    text, instruction = " ".join(line.printed for line in unit), chamber.word_strike(first, last)
    whole = {"old_text": text, "edits": [Edit(0, len(text), "")], "redline": [Piece("struck", text)]}
    return amendment.model_copy(update={**whole, "instructions": [instruction], "instruction": instruction})


def _amendment(draft: Draft, line: Line, edits: list[Edit], chamber: Chamber) -> Amendment:
    section = draft.provision.section
    site = Site(section, line.origin)
    printed, amended = line.printed, apply_edits(line.printed, edits)
    start, end = edits[0].start, edits[-1].end
    old = printed[start:end]
    if line.added:
        instructions, span = [chamber.word_addition(site, line.text)], site.last
    else:
        instructions = [chamber.word_edit(site, edit) for edit in edits]
        if old.strip():
            span = line.origin.span_at(start + len(old) - len(old.lstrip()))
        else:
            span = site.words_until(start, 1).span if start else site.first
    return Amendment(
        section=section.number,
        section_key=section.key,
        provision=draft.provision.key,
        passage=line.origin.id,
        citation=f"After {site.citation}" if line.added else site.citation,
        page=span.page,
        printed_page=span.printed_page,
        line=span.line,
        old_text=old.strip(),
        new_text=amended[start : len(amended) - (len(printed) - end)].strip(),
        instructions=instructions,
        instruction="\n".join(instructions),
        adds_passage=line.added,
        edits=edits,
        redline=redline(printed, edits),
        sources=list(line.sources),
    )
