"""Between a draft that rounds have changed and alterations to the print, in both directions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from apps.amendments.alteration import Alteration, adding, live_passages, rewording, striking
from apps.amendments.draft import Draft, DraftLine
from apps.amendments.edits import apply_edits
from apps.bills.provisions import Provision
from apps.reader.document import Section


class NetChange(NamedTuple):
    """An alteration that a draft's changes add up to, with the proposals that shaped it."""

    alteration: Alteration
    sources: list[str]


def alterations_of(draft: Draft) -> Iterator[NetChange]:
    """In the print's order. Changes that later ones undid leave nothing."""
    section = draft.provision.section
    lines = _with_replacement(section, [line for line in draft.lines if line.printed or line.text])
    while lines:
        first = lines[0]
        unit = [first, *takewhile(lambda line: _goes_with(first, line), lines[1:])]  # noqa: B023
        lines = lines[len(unit) :]
        if first.added:
            alteration = adding(section, first.origin, "\n".join(line.text for line in unit), first.beside)
        elif not first.text:
            alteration = striking(section, first.origin, unit[-1].origin)
        elif not (alteration := rewording(section, first.origin, first.text)).edits:
            continue
        yield NetChange(alteration, list(dict.fromkeys(source for line in unit for source in line.sources)))


def _with_replacement(section: Section, lines: list[DraftLine]) -> list[DraftLine]:
    """Where a section's only passage is struck and new text follows, that text is the passage's new wording.

    A strike would take the section's number and heading too, and leave the new text nowhere to go.
    """
    if len(live_passages(section)) > 1 or len(lines) < 2 or lines[0].text:
        return lines
    struck, added, *rest = lines
    return [replace(struck, text=added.text, sources=(*added.sources, *struck.sources)), *rest]


def _goes_with(first: DraftLine, line: DraftLine) -> bool:
    """Additions at one point are one amendment, and so is a struck passage with its list."""
    if first.added:
        return line.added and line.origin is first.origin
    return not first.text and not line.text and line.origin.depth > first.origin.depth


def drafts_with(provisions: Sequence[Provision], alterations: Sequence[Alteration]) -> list[Draft]:
    """Each provision that they change, as they would leave it. They must not clash."""
    drafts = []
    for provision in provisions:
        own = [each for each in alterations if each.section == provision.section.key]
        if not own:
            continue
        draft = Draft.of(provision)
        lines = tuple(each for line in draft.lines for each in _altered(line, provision, own))
        if lines != draft.lines:
            drafts.append(replace(draft, lines=lines))
    return drafts


def _altered(line: DraftLine, provision: Provision, alterations: Sequence[Alteration]) -> Iterator[DraftLine]:
    here = [each for each in alterations if each.passage == line.origin.id]
    struck = (each.passages(provision.section) for each in alterations if each.kind == "strike")
    edits = sorted((edit for each in here for edit in each.edits), key=lambda edit: edit.start)
    yield replace(
        line, text="" if any(line.origin in each for each in struck) else apply_edits(line.text, edits)
    )
    for each in sorted(here, key=lambda each: each.kind):
        yield from (DraftLine(line.origin, text, added=True) for text in each.text.splitlines())
