"""An amendment: an alteration to one exact print, with its place, its wording and how it fared."""

from collections.abc import Iterable, Sequence

from pydantic import BaseModel

from apps.amendments.alteration import Alteration
from apps.amendments.anchors import Place, PrintText, SectionLocator
from apps.amendments.confirmation import Confirmation, Verdict
from apps.amendments.edits import Edit, RedlinePiece, apply_edits
from apps.amendments.wording.quoting import Quoter
from apps.amendments.wording.style import WordingStyle

NEARBY = 12  # unchanged words that an excerpt keeps on each side of a change


class PlacedChange(BaseModel):
    """One alteration, with its place and its formal instructions."""

    alteration: Alteration
    section: str | None
    citation: str
    page: int | None
    printed_page: str | None
    line: str | None
    old_text: str  # the print's own words, from the first that changes to the last
    new_text: str
    instructions: list[str]
    redline: list[RedlinePiece]

    @property
    def excerpt(self) -> list[RedlinePiece]:
        """Its redline, with stars for unchanged words that are far from any change."""
        pieces = []
        for place, piece in enumerate(self.redline):
            words = piece.text.split(" ")
            if piece.kind == "kept" and len(words) > 3 * NEARBY:
                before = words[:NEARBY] if place else []
                after = words[-NEARBY:] if place < len(self.redline) - 1 else []
                pieces.append(RedlinePiece("kept", " ".join([*before, "* * *", *after])))
            else:
                pieces.append(piece)
        return pieces

    @property
    def cited(self) -> tuple[int, int]:
        """Where its words are, counted from its passage's start. For an insertion, (0, 0): all of it."""
        edits = self.alteration.edits
        return (edits[0].start, edits[-1].end) if edits and self.old_text else (0, len(self.old_text))


class Explanation(BaseModel):
    """A model's account of an amendment in plain words. Only `effect` is fit to leave the office."""

    effect: str
    gains: str = ""
    price: str = ""
    against: str = ""  # the best argument
    call: str = ""  # its key in the journal


class Amendment(PlacedChange):
    """A proposed change to a print, with any that must move with it, and its test result.

    Its place and its old and new text are those of the main change. Its instructions make them all.
    """

    instruction: str
    statement: str  # of its effect, fit to leave the office
    conforming: list[PlacedChange] = []
    explanation: Explanation | None = None
    sources: list[str] = []  # the steps of its procedure that shaped it
    verdict: Verdict = "untested"
    confirmation: Confirmation | None = None
    set_aside: str = ""  # why it is not in the package

    @property
    def alterations(self) -> list[Alteration]:
        return [self.alteration, *(each.alteration for each in self.conforming)]

    def conform(self, text: PrintText, alterations: Iterable[Alteration], style: WordingStyle) -> None:
        """Adds changes to other passages, which then stand or fall with it."""
        further = {line for each in self.conforming for line in each.instructions}
        main = self.model_copy(
            update={"instructions": [each for each in self.instructions if each not in further]}
        )
        for alteration in alterations:
            worded = amendment_of(text.locator(alteration.section), alteration, style)
            self.conforming.append(PlacedChange.model_validate(dict(worded)))
        # A clerk works through the print from its start.
        changes = sorted([main, *self.conforming], key=lambda each: text.order[each.alteration.passage])
        self.instructions = [line for each in changes for line in each.instructions]
        self.instruction = "\n".join(self.instructions)

    def explain(self, explanation: Explanation | None, style: WordingStyle) -> None:
        """A chamber that works in another language keeps the statement that code words in it."""
        self.explanation = explanation
        if explanation and style.language == "en":
            self.statement = explanation.effect


def alterations_kept(amendments: Iterable[Amendment]) -> list[Alteration]:
    """All that the amendments which are not set aside would change."""
    return [alteration for each in amendments if not each.set_aside for alteration in each.alterations]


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
        place = Quoter(locator).words_until(first, 1).place if follows_a_word else locator.place(first)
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
