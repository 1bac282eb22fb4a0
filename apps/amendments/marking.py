"""A section with alterations marked in it, from which the text before and after can both be read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apps.amendments.alteration import Alteration, live_passages
from apps.amendments.edits import RedlinePiece, redline
from apps.reader.document import Section


class MarkedParagraph(NamedTuple):
    """A paragraph with its struck and inserted words marked."""

    pieces: list[RedlinePiece]
    depth: int = 0
    heading: bool = False

    @property
    def before(self) -> str:
        return "".join(piece.text for piece in self.pieces if piece.kind != "inserted")

    @property
    def after(self) -> str:
        return "".join(piece.text for piece in self.pieces if piece.kind != "struck")

    @property
    def changed(self) -> bool:
        return any(piece.kind != "kept" for piece in self.pieces)


def marked(section: Section, alterations: Sequence[Alteration]) -> Iterator[MarkedParagraph]:
    """Alterations to other sections are passed over. They must not clash."""
    own = [each for each in alterations if each.section == section.key]
    struck = {passage.id for each in own if each.kind == "strike" for passage in each.passages(section)}
    gone = any(each.strikes_all_of(section) for each in own)
    for part in section.head:
        # The headings of the divisions that it opens come first, and outlive it.
        division = any(part.text in name for name in section.within) and part.text != section.heading
        if part.text:
            yield MarkedParagraph(
                [RedlinePiece("struck" if gone and not division else "kept", part.text)], heading=True
            )
    for passage in live_passages(section):
        here = [each for each in own if each.passage == passage.id]
        edits = sorted(
            (edit for each in here for edit in each.edits), key=lambda edit: (edit.start, edit.end)
        )
        pieces = (
            [RedlinePiece("struck", passage.text)] if passage.id in struck else redline(passage.text, edits)
        )
        yield MarkedParagraph(pieces, passage.depth)
        for each in sorted(here, key=lambda each: each.kind):
            for number, text in enumerate(each.text.splitlines()):
                new_section = each.kind == "add_section"
                heading = new_section and not number and "\n" in each.text
                yield MarkedParagraph(
                    [RedlinePiece("inserted", text)],
                    0 if new_section else each.sibling(section).depth,
                    heading,
                )


def excerpt(rows: Sequence[MarkedParagraph]) -> list[MarkedParagraph | None]:
    """Headings, the changed rows and their neighbours. None stands for each run of the others."""
    shown: list[MarkedParagraph | None] = []
    for number, row in enumerate(rows):
        if row.heading or any(each.changed for each in rows[max(number - 1, 0) : number + 2]):
            shown.append(row)
        elif not shown or shown[-1]:
            shown.append(None)
    return shown
