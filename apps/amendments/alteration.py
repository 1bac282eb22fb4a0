"""The one stored form of a change to a print. Its wording, redline and place are all derived from it."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from pydantic import BaseModel, ConfigDict

from apps.amendments.cells import edits_in_cells
from apps.amendments.edits import Edit, RedlinePiece, edits_between, redline
from apps.reader.document import Passage, Section

Kind = Literal["reword", "strike", "add", "add_section"]


class Alteration(BaseModel):
    """One change to one section of a print: reworded words, struck passages or added text."""

    model_config = ConfigDict(frozen=True)

    kind: Kind
    section: str
    passage: str  # the first that it changes, or the one that new text follows
    through: str = ""  # the last that it strikes
    beside: str = ""  # what an addition ranks with, if it follows that passage's list
    edits: tuple[Edit, ...] = ()
    text: str = ""  # what it adds, a paragraph to a line

    def passages(self, section: Section) -> Sequence[Passage]:
        """Those that it rewords or strikes, or the one that its new text follows."""
        ids = [passage.id for passage in live_passages(section)]
        return live_passages(section)[ids.index(self.passage) : ids.index(self.through or self.passage) + 1]

    def sibling(self, section: Section) -> Passage:
        """The passage on the same level of the list as the text that it adds or changes."""
        return next(each for each in section.passages if each.id == (self.beside or self.passage))

    def strikes_all_of(self, section: Section) -> bool:
        """Then its number and heading go too."""
        named = bool(section.number) or section.kind == "schedule"
        return self.kind == "strike" and named and len(self.passages(section)) == len(live_passages(section))

    def redline(self, section: Section) -> list[RedlinePiece]:
        if self.kind == "reword":
            return redline(self.passages(section)[0].text, self.edits)
        if self.kind == "strike":
            return [RedlinePiece("struck", " ".join(passage.text for passage in self.passages(section)))]
        return [RedlinePiece("inserted", self.text)]


def live_passages(section: Section) -> list[Passage]:
    """Its passages that still have words. One that the print strikes out whole has none."""
    return [passage for passage in section.passages if passage.text]


def end_of_list(section: Section, passage: Passage) -> Passage:
    """The last of the items that a passage leads into, or else itself."""
    later = live_passages(section)[live_passages(section).index(passage) + 1 :]
    return [passage, *takewhile(lambda each: each.depth > passage.depth, later)][-1]


def rewording(section: Section, passage: Passage, text: str) -> Alteration:
    edits = tuple(edits_in_cells(passage.text, text) if passage.is_row else edits_between(passage.text, text))
    return Alteration(kind="reword", section=section.key, passage=passage.id, edits=edits)


def striking(section: Section, first: Passage, last: Passage) -> Alteration:
    return Alteration(kind="strike", section=section.key, passage=first.id, through=last.id)


def adding(section: Section, after: Passage, text: str, beside: Passage | None = None) -> Alteration:
    rank = beside.id if beside and beside != after else ""
    return Alteration(kind="add", section=section.key, passage=after.id, beside=rank, text=text)


def adding_section(after: Section, text: str) -> Alteration:
    return Alteration(kind="add_section", section=after.key, passage=live_passages(after)[-1].id, text=text)
