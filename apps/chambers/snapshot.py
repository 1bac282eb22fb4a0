"""A chamber as a run keeps it. It imports no Django."""

from typing import Literal

from pydantic import BaseModel

from apps.chambers.seats import allocate
from apps.personas.persona import Member

CHAIR, MINISTER, COALITION = "chair", "minister", "coalition"
Language = Literal["en", "nl"]
LANGUAGES: dict[Language, str] = {"en": "English", "nl": "Dutch"}


class PartySnapshot(BaseModel):
    """A party as it stood when a run started."""

    id: str
    name: str
    seats: int
    votes: int = 0
    coalition: bool = False
    colour: str
    outlook: str = ""
    style: str = ""
    positions: str = ""
    aliases: list[str] = []

    def __str__(self) -> str:
        return self.name


class StandingOrders(BaseModel):
    """A chamber's rules: its quorum, what follows a tie, and how often each party may intervene."""

    quorum: int  # seats
    second_vote: bool  # after a tie with anyone absent
    interruptions: int  # for each party, in each term
    interruptions_a_speech: int
    motions: int  # for each party
    amendments: int


class PastRollCall(BaseModel):
    """A real vote of an imported chamber."""

    date: str | None  # such as 2024-07-01
    subject: str
    tallies: dict[str, tuple[int, int]]  # yeas and nays, by party id


class ChamberSnapshot(BaseModel):
    """A chamber as it stood when a run started."""

    name: str
    source: str
    language: Language
    parties: list[PartySnapshot]  # as they sit, from left to right
    other_votes: int = 0
    rules: StandingOrders
    chair: str
    minister: str
    minister_title: str
    situation: str = ""
    has_government: bool = True  # if not, `coalition` marks the majority, and the minister manages the bill
    of_blocs: bool = False  # its parties are voting blocs, which were found in roll calls
    address: str = ""  # of its page, if it has roll calls
    roll_calls: list[PastRollCall] = []

    @property
    def size(self) -> int:
        return sum(party.seats for party in self.parties)

    @property
    def has_majority(self) -> bool:
        return any(party.coalition for party in self.parties)

    @property
    def leading_side(self) -> str:
        """What the parties that are marked `coalition` are called."""
        return COALITION if self.has_government else "majority"

    @property
    def adviser(self) -> str:
        """What the office that advises on amendments is called in set phrases."""
        return MINISTER if self.has_government else "bill manager"

    def without_roll_calls(self) -> "ChamberSnapshot":
        return self.model_copy(update={"roll_calls": []})

    @property
    def members(self) -> list[Member]:
        """All who speak. Documents restricted to “coalition” are open to its parties and the minister."""
        parties = []
        for party in self.parties:
            aliases = (*party.aliases, COALITION) if party.coalition else tuple(party.aliases)
            description = f"{party.outlook} {party.style}".strip()
            parties.append(Member(party.id, party.name, description, aliases=aliases))
        minister = Member(MINISTER, self.minister_title, self.minister, aliases=(MINISTER, COALITION))
        return [*parties, minister, Member(CHAIR, "Chair", self.chair)]

    def with_threshold(self, percent: float) -> "ChamberSnapshot":
        """Its seats allocated anew. Raises ValueError with the cause if they cannot be."""
        if lacking := [party.name for party in self.parties if not party.votes]:
            raise ValueError(
                f"A threshold needs every party's votes, and {lacking[0]} has none in this chamber."
            )
        seats = allocate([party.votes for party in self.parties], self.size, self.other_votes, percent)
        parties = [
            party.model_copy(update={"seats": won})
            for party, won in zip(self.parties, seats, strict=True)
            if won
        ]
        return self.model_copy(update={"parties": parties})


def as_recalled(yeas: int, nays: int, subject: str) -> str:
    """As a bloc is reminded of a vote."""
    return f"Your members voted {yeas} for and {nays} against: {subject}"
