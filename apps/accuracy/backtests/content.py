"""What real people answered, as a benchmark keeps it."""

import datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from apps.evidence.voting_records import Cast

YES, NO, NEITHER = "y", "n", "-"


class SurveyQuestion(BaseModel):
    """One question, with every respondent's answer."""

    code: str
    wording: str
    weight: str  # its key in the survey's weights
    answers: str  # one character for each respondent


class Survey(BaseModel):
    """A survey's respondents, their weights and their answers."""

    kind: Literal["survey"] = "survey"
    area: str = ""
    traits: list[str]
    groups: list[str]  # traits; errors are shown by the first
    respondents: list[list[str]]  # their traits, and never an answer
    weights: dict[str, list[float]]
    questions: list[SurveyQuestion]
    warnings: list[str] = []  # for every backtest to carry

    def trait(self, name: str) -> list[str]:
        place = self.traits.index(name)
        return [each[place] for each in self.respondents]

    @property
    def summary(self) -> str:
        return f"{len(self.respondents):,} respondents on {len(self.questions):,} questions"


class VotedMotion(BaseModel):
    """A motion, and how each party voted on it."""

    id: str
    subject: str
    text: str
    date: datetime.date
    settled: datetime.date  # the latest date in its row, which may be that of the vote
    sponsor: str
    advice: str
    outcome: str
    parties: dict[str, Cast]


class RecordedVotes(BaseModel):
    """A chamber's votes, parted into those that parties may look up and those to predict."""

    kind: Literal["votes"] = "votes"
    record: list[VotedMotion]  # all settled before the first that is held out
    held_out: list[VotedMotion]

    @property
    def parties(self) -> list[str]:
        return sorted({party for each in self.held_out for party in each.parties})

    @property
    def summary(self) -> str:
        return (
            f"{len(self.held_out):,} motions from {self.held_out[0].date}, "
            f"with {len(self.record):,} earlier ones as the record"
        )


Content = Survey | RecordedVotes
CONTENT: TypeAdapter[Content] = TypeAdapter(Annotated[Content, Field(discriminator="kind")])
