"""An amendment: an alteration to one exact print, with its place, its wording and how it fared."""

from pydantic import BaseModel

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import Place, SectionLocator
from apps.amendments.confirmation import Confirmation, Verdict
from apps.amendments.edits import RedlinePiece, apply_edits
from apps.amendments.wording.style import WordingStyle


class Amendment(BaseModel):
    alteration: Alteration
    section: str | None
    citation: str
    page: int | None
    printed_page: str | None
    line: str | None
    old_text: str  # the print's own words, from the first that changes to the last
    new_text: str
    instructions: list[str]
    instruction: str
    statement: str  # of its effect, fit to leave the office
    redline: list[RedlinePiece]
    sources: list[str] = []  # the steps of its procedure that shaped it
    verdict: Verdict = "untested"
    confirmation: Confirmation | None = None
    set_aside: str = ""  # why it is not in the package

    @property
    def cited(self) -> tuple[int, int]:
        """Where its words are, counted from its passage's start. For an insertion, (0, 0): all of it."""
        edits = self.alteration.edits
        return (edits[0].start, edits[-1].end) if edits and self.old_text else (0, len(self.old_text))


def amendment_of(text: SectionLocator, alteration: Alteration, chamber: WordingStyle) -> Amendment:
    redline, old, new = alteration.redline(text.section), "", alteration.text
    own = text.range_of(alteration.passage)
    place = text.end_place(own.stop) if new else text.place(own.start)
    if alteration.kind == "strike":
        old = redline[0].text
    elif alteration.kind == "reword":
        printed, start, end = place.passage.text, alteration.edits[0].start, alteration.edits[-1].end
        amended = apply_edits(printed, alteration.edits)
        old, new = printed[start:end].strip(), amended[start : len(amended) - (len(printed) - end)].strip()
        first = text.index(alteration.passage, start)
        place = text.place(first) if old or first == own.start else text.words_until(first, 1).place
    named = text.place(text.range_of(alteration.sibling(text.section).id).start)
    instructions = chamber.word(text, alteration)
    return Amendment(
        alteration=alteration,
        section=text.section.number,
        citation=_citation(named, alteration),
        page=place.span.page,
        printed_page=place.span.printed_page,
        line=place.line,
        old_text=old,
        new_text=new,
        instructions=instructions,
        instruction="\n".join(instructions),
        statement=chamber.statement(named, alteration),
        redline=redline,
    )


def _citation(place: Place, alteration: Alteration) -> str:
    whole = alteration.kind == "add_section" or alteration.strikes_all_of(place.section)
    name = place.section.label if whole else place.citation
    return f"After {name}" if alteration.text else name
