"""What a committee leaves behind. Its events carry the same objects, one at a time."""

from typing import Literal

from pydantic import BaseModel

from apps.procedures.interface import Outcome, Unamended
from apps.procedures.shared.bill_lookup import Citation
from apps.procedures.shared.structured_summary import StructuredSummary

Bench = Literal["expert", "stakeholder", "resident"]
Verdict = Literal["support", "support with conditions", "oppose"]


class CommitteeSeat(BaseModel):
    """A member of the committee."""

    id: str
    number: int  # all that the others know them by
    bench: Bench
    name: str
    description: str

    def __str__(self) -> str:
        return self.name


class MemberTurn(BaseModel):
    """One turn by one member: a ballot or a speech."""

    key: str
    member: str
    read: list[str] = []  # the provisions they looked up for it


class CriterionScore(BaseModel):
    """A member's score on one criterion, from 1 to 10, with the reason and the passage cited."""

    criterion: str
    score: int | None  # None if they could not tell
    reason: str
    cites: Citation


class Ballot(MemberTurn):
    """A member's scores in round 1 or round 3. The final one also has their verdict."""

    name: str
    round: Literal[1, 3]
    scores: dict[str, int]
    marks: list[CriterionScore]
    verdict: Verdict | None = None
    reason: str = ""
    condition: str = ""
    persuaded_by: str = ""  # the key of a speech
    contradiction: str = ""


class Speech(MemberTurn):
    """A member's argument in round 2."""

    wave: int
    criterion: str
    text: str
    cites: Citation
    answers: str = ""  # the key of a speech


class Disagreement(BaseModel):
    """A criterion on which the first scores were far apart."""

    criterion: str
    lowest: int
    highest: int
    spread: float


class SynthesisPoint(BaseModel):
    """A point of agreement or of tension, with the members who hold it."""

    text: str
    members: list[str]


class Condition(SynthesisPoint):
    """A condition that members set for their support."""

    key: str
    provision: str = ""
    problem: str = ""  # why it has no amendment


class Synthesis(BaseModel):
    """The count of the final ballots, and a model's account of what they share and where they differ."""

    recommendation: Verdict | Literal["divided", "undecided"]
    votes: dict[str, int]
    consensus: list[SynthesisPoint] = []
    tensions: list[SynthesisPoint] = []
    conditions: list[Condition] = []
    written: bool = False  # if not, only the count stands


class Minutes(BaseModel):
    """The record of all that a committee did."""

    members: list[CommitteeSeat] = []
    criteria: list[str] = []
    briefing: StructuredSummary | None = None
    ballots: list[Ballot] = []
    disagreements: list[Disagreement] = []
    speeches: list[Speech] = []
    missing: list[str] = []  # the keys of turns that got no usable answer
    synthesis: Synthesis | None = None


class CommitteeOutcome(Outcome, Minutes):
    """The result of an expert and resident committee."""

    @property
    def choosers(self) -> set[str]:
        return {seat.id for seat in self.members}

    @property
    def unamended(self) -> Unamended:
        if not self.synthesis or not self.synthesis.written:
            return Unamended("The synthesis got no usable answer, so no member's condition was drafted.")
        if not self.synthesis.conditions:
            return Unamended("The synthesis lists no condition to draft.")
        if not any(each.provision for each in self.synthesis.conditions):
            return Unamended("The committee set conditions, but none names a provision to change.")
        return Unamended("The committee set conditions, but no usable draft was made of them.")
