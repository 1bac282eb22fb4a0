"""What a plenary leaves behind. Its events carry the same objects, one at a time."""

from collections import Counter
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from apps.amendments.amendment import Amendment
from apps.chambers.snapshot import MINISTER, ChamberSnapshot, Language
from apps.procedures.interface import Outcome, Unamended
from apps.procedures.shared.structured_summary import StructuredSummary

Cast = Literal["for", "against", "absent"]
Result = Literal["adopted", "rejected", "tied", "undecided", "no_quorum"]
Advice = Literal[
    "leave to the House", "advise against", "take over", "hold", "premature", "leave to the members"
]
Fate = Literal[
    "adopted", "rejected", "undecided", "no_quorum", "taken over", "held", "fallen", "out of order"
]
Stance = Literal["against", "leaning against", "undecided", "leaning for", "for"]
UNDRAFTED = "No usable draft was made of it."


class Contribution(BaseModel):
    """A speech, an interruption or an answer."""

    key: str
    term: int
    floor: str  # whose turn it is
    speaker: str
    kind: Literal["speech", "interruption", "answer"]
    text: str | None  # None if the call failed
    stance: Stance | None = None  # after a party's speech
    position: str = ""


class Bid(BaseModel):
    """A party's request to interrupt a speech."""

    party: str
    urgency: int
    point: str


class Bidding(BaseModel):
    """The bids to interrupt one speech, and what the chair made of them."""

    key: str
    term: int
    floor: str
    bids: list[Bid] = []
    missing: list[str] = []  # the parties whose call failed
    granted: list[str] = []
    chaired: bool = True  # if not, the chair's call failed and nobody got the floor
    rulings: list[str] = []


class MovedItem(BaseModel):
    """A motion or an amendment."""

    id: str
    kind: Literal["motion", "amendment"]
    mover: str
    key: str  # of the speech that moved it
    text: str
    formal: str = ""  # a motion in its full formula
    provision: str = ""
    drafted: list[Amendment] = []
    advice: Advice | None = None
    advice_reason: str = ""
    fate: Fate | None = None
    ruling: str = ""  # why it was not voted on

    def settle(self, fate: Fate, ruling: str) -> None:
        """Decides it without a vote."""
        self.fate = fate
        self.ruling = ruling

    @property
    def carried(self) -> bool:
        return self.fate in ("adopted", "taken over")

    @property
    def fate_in_words(self) -> str:
        if self.ruling == UNDRAFTED:
            return "with no usable draft"
        if self.fate == "no_quorum":
            return "with no quorum"
        return self.fate or ""


class Vote(BaseModel):
    """One vote of the chamber, counted by seats."""

    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    kind: Literal["amendment", "bill", "motion"]
    item: str
    second: bool = False
    parties: dict[str, Cast]
    in_favour: int = Field(alias="for")
    against: int
    outcome: Result
    failed: list[str] = []  # the parties that are absent because their call failed
    reasons: dict[str, str] = {}
    calls: dict[str, str] = {}


class Hansard(BaseModel):
    """The record of all that was said, moved and voted on in a plenary."""

    house: ChamberSnapshot | None = None  # as it sat, after any threshold
    language: Language = "en"
    briefing: StructuredSummary | None = None
    transcript: list[Contribution] = []
    bidding: list[Bidding] = []
    items: list[MovedItem] = []
    votes: list[Vote] = []


class PlenaryOutcome(Outcome, Hansard):
    """The result of a plenary debate."""

    seats: dict[str, int]

    @property
    def unamended(self) -> Unamended:
        fates = Counter(each.fate_in_words for each in self.items if each.kind == "amendment")
        counts = ", ".join(f"{count} {fate}" for fate, count in fates.items())
        reason = f"Of those moved, none was carried: {counts}." if fates else "None was moved."
        speeches = (each for each in self.transcript if each.term == 2 and each.kind == "speech")
        if silent := sum(each.text is None and each.speaker != MINISTER for each in speeches):
            reason += f" {silent} of the parties gave no usable speech in the term for moving them."
        return Unamended(reason)
