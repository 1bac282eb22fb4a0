"""An impact note, as it is stored, shown to raters and corrected by staff."""

from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import BaseModel

from apps.procedures.shared.prompting import PROMPTS

Size = Literal["slight", "moderate", "large"]
Direction = Literal["gain", "lose"]
Baseline = Literal["current law", "the text as it stands"]
NoteTest = Literal["", "second asking", "harm", "undoing"]
NOTE_EVENT = "note"  # the kind of event that holds one
# Staff's corrections are a setting of the job: corrected notes by key. It is read under this key and name.
CORRECTIONS = "corrected_notes"
EVERYONE = "everyone"  # the one group that nobody need be placed in
WEIGHTS: dict[Size, float] = {"slight": 0.4, "moderate": 0.7, "large": 1.0}
MOST_EFFECTS = 8  # that one reply may name


class Effect(BaseModel):
    """What one group gains or loses, and the passage that does it."""

    group: str
    direction: Direction
    what: str
    size: Size
    passage: str  # its id in the print
    citation: str

    def avoided(self) -> "Effect":
        """What it means to the group if this does not happen."""
        direction = "lose" if self.direction == "gain" else "gain"
        return self.model_copy(update={"direction": direction, "what": f"would otherwise {self.what}"})


class ImpactNote(BaseModel):
    """A neutral account of a provision against current law, or of a change against the text as it stands."""

    key: str
    provision: str
    section_key: str
    label: str
    passages: dict[str, str]  # the citation of each in the provision, by its id
    baseline: Baseline
    subject: str = ""  # the words that it is about, unless they are the provision as printed
    now: str
    instead: str
    effects: list[Effect]
    calls: list[str] = []  # the keys of those that wrote it
    test: NoteTest = ""  # if it is not about the bill or a proposal, but tests the model or the panel
    corrected_by: str = ""  # the name of whoever on the staff rewrote it

    @property
    def is_a_control(self) -> bool:
        """Staff cannot correct one, or they could make a control pass."""
        return self.test in ("second asking", "harm")

    @property
    def weight(self) -> float:
        return sum(WEIGHTS[each.size] for each in self.effects)

    @property
    def texts(self) -> list[str]:
        """What a rater who was shown it may repeat."""
        return [self.now, self.instead, *(f"{effect.group} {effect.what}" for effect in self.effects)]


def with_notes(text: str, notes: Iterable[ImpactNote | None]) -> str:
    """The text as a prompt shows it, followed by whichever of these notes were written."""
    return "\n\n".join([text, *(PROMPTS.part("note", note=note) for note in notes if note)])


def overview_of(notes: Sequence[ImpactNote], room: int) -> str:
    """As many of the weightiest as fit in so many characters, in the order of the text."""
    lines = {note.key: PROMPTS.part("note_in_brief", note=note) for note in notes}
    shown = set()
    for note in sorted(notes, key=lambda note: -note.weight):
        if len(lines[note.key]) <= room:
            room -= len(lines[note.key])
            shown.add(note.key)
    kept = [line for key, line in lines.items() if key in shown]
    return PROMPTS.part("notes_overview", lines=kept, left_out=len(lines) - len(kept)) if kept else ""
