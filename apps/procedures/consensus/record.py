"""What the procedure keeps of its work. Its events and its result are both made of these."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from apps.amendments.edits import Piece
from apps.procedures.interface import Outcome
from apps.procedures.scoring import cas, quorum

UNCHANGED = "c0"
Ending = Literal["converged", "stalled", "out_of_rounds", "struck", "no_quorum"]


class Seat(BaseModel):
    id: str
    name: str
    description: str

    def __str__(self) -> str:
        return self.name


class Rating(BaseModel):
    rater: str
    value: float
    reason: str


class Poll(BaseModel):
    """Those asked gave a rating, or did not know, or gave no answer."""

    asked: int = 0
    ratings: list[Rating] = []
    undecided: list[str] = []
    missing: list[str] = []
    score: float | None = None  # None below a quorum
    mean: float | None = None
    spread: float | None = None

    def scored(self, penalty: float, needed: int | None = None) -> Self:
        if len(self.ratings) < (needed or quorum(self.asked)):
            return self
        score = cas([rating.value for rating in self.ratings], penalty)
        return self.model_copy(update={"score": score.value, "mean": score.mean, "spread": score.spread})

    @property
    def answered(self) -> int:
        return self.asked - len(self.missing)

    @property
    def objection(self) -> Rating | None:
        return min((r for r in self.ratings if r.value < 0), key=lambda r: r.value, default=None)


class Reading(Poll):
    provision: str
    section_key: str
    title: str
    examined: bool = False


class Candidate(Poll):
    id: str
    author: str | None  # None for the unchanged text
    reason: str = ""
    place: str = ""
    redline: list[Piece] = []


class Round(BaseModel):
    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    section: str | None
    provision: str
    number: int
    penalty: float = Field(alias="lambda")
    rule: str = "cas"
    panel: list[str]
    candidates: list[Candidate] = []
    winner: str | None = None
    problem: str = ""  # why there is no winner

    def candidate(self, id_: str | None) -> Candidate | None:
        return next((candidate for candidate in self.candidates if candidate.id == id_), None)

    @property
    def chosen(self) -> Candidate | None:
        return self.candidate(self.winner)

    @property
    def unchanged(self) -> Candidate | None:
        return self.candidate(UNCHANGED)

    @property
    def closed(self) -> bool:
        return bool(self.winner or self.problem)

    @property
    def silent(self) -> list[str]:
        """Those who gave no usable proposal."""
        authors = {candidate.author for candidate in self.candidates}
        return [seat for seat in self.panel if seat not in authors]

    @property
    def source(self) -> str:
        """How an amendment refers to this round."""
        return f"{self.provision}/round{self.number}"


class Deliberation(BaseModel):
    provision: str
    section_key: str
    title: str
    ending: Ending | None = None


class ConsensusOutcome(Outcome):
    personas: list[Seat]
    first_reading: list[Reading]
    deliberations: list[Deliberation]
    rounds: list[Round]
