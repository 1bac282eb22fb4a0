"""A section of a bill as it would be printed with amendments, so that its instructions can be read again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from apps.amendments.alteration import Alteration, live_passages
from apps.amendments.draft import Draft, DraftLine
from apps.amendments.edits import edits_between, redline
from apps.amendments.marking import marked
from apps.amendments.print_marks import current_law, has_marks, printed_pieces
from apps.reader.document import Passage, Section, Struck


class Worded(NamedTuple):
    """A printed passage's new words, which are none if it is struck, or new words that follow it."""

    origin: Passage
    text: str
    is_added: bool = False


def as_drafted(draft: Draft) -> Section:
    section = draft.provision.section
    drafted: dict[str, list[Worded]] = {}
    for line in draft.lines:
        drafted.setdefault(line.origin.id, []).append(Worded(line.origin, line.text, line.added))
    lines = (line for each in section.passages for line in drafted.get(each.id, [Worded(each, each.text)]))
    return _reworded(section, lines)


def with_changes(draft: Draft, changes: Iterable[tuple[Passage, str, str]]) -> Section:
    """Each change is a passage with its words before and after. Words that are added follow that passage."""
    lines = list(draft.lines)
    for origin, before, after in changes:
        places = [at for at, line in enumerate(lines) if line.origin.id == origin.id]
        if before and (at := next((at for at in places if lines[at].text == before), None)) is not None:
            lines[at] = replace(lines[at], text=after)
        elif not before and places:
            lines.insert(places[-1] + 1, DraftLine(origin, after, added=True))
    return as_drafted(replace(draft, lines=tuple(lines)))


def as_altered(section: Section, alterations: Sequence[Alteration]) -> Section:
    printed = iter(live_passages(section))
    lines, origin = [], section.passages[0]
    for row in marked(section, alterations):
        if not row.heading:
            origin = next(printed) if row.before else origin
            lines.append(Worded(origin, row.after, is_added=not row.before))
    return _reworded(section, lines)


def _reworded(section: Section, lines: Iterable[Worded]) -> Section:
    passages = tuple(_passages(lines, has_marks(section)))
    return replace(section, passages=passages if any(each.text for each in passages) else ())


def _passages(lines: Iterable[Worded], is_marked: bool) -> Iterator[Passage]:
    for origin, text, is_added in lines:
        if text == origin.text and not is_added:
            yield origin
        elif is_marked:
            yield _with_marks(origin, "" if is_added else current_law(printed_pieces(origin)), text)
        elif text:
            yield replace(origin, text=text, links=(), mended=())


def _with_marks(origin: Passage, law: str, text: str) -> Passage:
    """Marked against current law, as a new print would be."""
    live, struck, inserted = "", [], []
    for piece in redline(law, edits_between(law, text)):
        if piece.kind == "struck":
            struck.append(Struck(len(live), piece.text.strip()))
            continue
        if piece.kind == "inserted":
            inserted.append((len(live), len(live) + len(piece.text)))
        live += piece.text
    return replace(origin, text=live, struck=tuple(struck), inserted=tuple(inserted), links=(), mended=())
