"""An amendment: an alteration to one exact print, with its place, its wording and how it fared."""

from collections.abc import Sequence

from pydantic import BaseModel

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import Place, SectionLocator
from apps.amendments.confirmation import Confirmation, Verdict
from apps.amendments.edits import Edit, RedlinePiece, apply_edits
from apps.amendments.wording.style import WordingStyle


class Amendment(BaseModel):
    """A proposed change to a print, with its place, its formal instruction and its test result."""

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


def amendment_of(locator: SectionLocator, alteration: Alteration, style: WordingStyle) -> Amendment:
    redline = alteration.redline(locator.section)
    tokens = locator.range_of(alteration.passage)
    place = locator.end_place(tokens.stop) if alteration.text else locator.place(tokens.start)
    old, new = "", alteration.text
    if alteration.kind == "strike":
        old = redline[0].text
    elif alteration.kind == "reword":
        old, new = _changed_words(place.passage.text, alteration.edits)
        first = locator.index(alteration.passage, alteration.edits[0].start)
        # An insertion is placed by the word that it follows, if there is one.
        follows_a_word = not old and first != tokens.start
        place = locator.words_until(first, 1).place if follows_a_word else locator.place(first)
    named = locator.place(locator.range_of(alteration.sibling(locator.section).id).start)
    instructions = style.word(locator, alteration)
    return Amendment(
        alteration=alteration,
        section=locator.section.number,
        citation=_citation(named, alteration),
        page=place.span.page,
        printed_page=place.span.printed_page,
        line=place.line,
        old_text=old,
        new_text=new,
        instructions=instructions,
        instruction="\n".join(instructions),
        statement=style.statement(named, alteration),
        redline=redline,
    )


def _changed_words(printed: str, edits: Sequence[Edit]) -> tuple[str, str]:
    """The stretch from the first edit to the last, as printed and as amended."""
    start, end = edits[0].start, edits[-1].end
    amended = apply_edits(printed, edits)
    unchanged_at_end = len(printed) - end
    return printed[start:end].strip(), amended[start : len(amended) - unchanged_at_end].strip()


def _citation(place: Place, alteration: Alteration) -> str:
    whole = alteration.kind == "add_section" or alteration.strikes_all_of(place.section)
    name = place.section.label if whole else place.citation
    return f"After {name}" if alteration.text else name
