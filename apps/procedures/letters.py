"""What real letters say of a print, as pages show it and as a run keeps it. It imports no Django."""

from typing import Literal, get_args

from pydantic import BaseModel

Stance = Literal["against", "change", "for"]
Leaning = Literal["against", "change", "for", "divided"]  # of several letters, or of a panel
STANCES: tuple[Stance, ...] = get_args(Stance)
STANCE_WORDS: dict[Stance, str] = {"against": "Against", "change": "Wants it changed", "for": "For"}
WHOLE_BILL = ""  # in place of a section's key


class RealPosition(BaseModel):
    """What one letter says of one section, with its own words for it."""

    id: int
    letter: str
    who: str
    organisation: str = ""
    stance: Stance
    asks: str
    quotation: str
    senders: int = 1
    is_form_letter: bool = False
    added_to_form_letter: bool = False  # these are words that one sender added
    on_earlier_wording: bool = False  # the section reads differently in the print that it was taken on
    checked_by_staff: bool = False

    @property
    def stance_words(self) -> str:
        return STANCE_WORDS[self.stance]


class LetterCount(BaseModel):
    """How many letters take one stance. A form letter is one letter, with many senders."""

    letters: int = 0
    senders: int = 0

    def __str__(self) -> str:
        return f"{self.letters:,}" + (f" ({self.senders:,} senders)" if self.senders > self.letters else "")


class SectionPositions(BaseModel):
    """The positions on one section, or on the bill as a whole."""

    key: str
    label: str
    title: str
    counts: dict[Stance, LetterCount]
    positions: list[RealPosition]  # the stances take turns, so any first few have every side

    @property
    def letters(self) -> int:
        return sum(each.letters for each in self.counts.values())

    @property
    def count_in_words(self) -> str:
        """Such as “2 against (sent by 340), 1 for”."""
        words = {"against": "against", "change": "for changing it", "for": "for"}
        parts = []
        for stance in STANCES:
            if (count := self.counts[stance]).letters:
                senders = f" (sent by {count.senders:,})" if count.senders > count.letters else ""
                parts.append(f"{count.letters:,} {words[stance]}{senders}")
        return ", ".join(parts)

    def abridged(self, most: int) -> "SectionPositions":
        return self.model_copy(update={"positions": self.positions[:most]})


class LetterSeat(BaseModel):
    """A stakeholder whom staff have seated from a letter."""

    letter: str
    name: str
    description: str
    stances: dict[str, Stance]  # by the section's key


class Letters(BaseModel):
    """The letters as they stood when a run started: every count, and the leading positions."""

    sections: list[SectionPositions] = []
    seats: list[LetterSeat] = []
    received: int = 0
    unread: int = 0
