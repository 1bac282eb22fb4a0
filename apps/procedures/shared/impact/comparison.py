"""The words that a note is about: each passage that differs, as it was and as it would be."""

import re
from typing import NamedTuple

from apps.amendments.draft import Draft, DraftChange
from apps.amendments.print_marks import current_law, has_marks, line_pieces
from apps.reader.document import Passage

# Such a section prints current law again, unchanged, so that its references take in the bill's changes.
REENACTS = re.compile(r"\b(?:is|are) re-?enacted to read\b")


class Difference(NamedTuple):
    """One passage before and after. Either may be empty."""

    origin: Passage  # the printed passage that it is, or that it follows
    before: str
    after: str


def from_current_law(draft: Draft) -> list[Difference]:
    """A print with no marks does not show current law, so all of it is taken as new."""
    section = draft.provision.section
    if not has_marks(section):
        if section.passages and REENACTS.search(section.passages[0].text):
            return from_the_print(draft)
        return [Difference(line.origin, "", line.text) for line in draft.live]
    differences = []
    for line in draft.lines:
        pieces = line_pieces(draft, line)
        if any(piece.kind != "kept" for piece in pieces):
            differences.append(Difference(line.origin, current_law(pieces), line.text))
    return differences


def from_the_print(draft: Draft) -> list[Difference]:
    return [
        Difference(line.origin, line.printed, line.text) for line in draft.lines if line.text != line.printed
    ]


def made_by(draft: Draft, change: DraftChange) -> list[Difference]:
    if change.action == "strike":
        return [Difference(line.origin, line.text, "") for line in draft.unit(change.index)]
    if change.action == "add_after":
        return [Difference(draft.unit(change.index)[-1].origin, "", draft.wording(change))]
    line = draft.live[change.index]
    return [Difference(line.origin, line.text, draft.wording(change))]
