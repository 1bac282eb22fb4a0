"""What an import of roll calls found, as it is stored and shown. It imports no Django."""

import datetime

from pydantic import BaseModel


class PredictionScore(BaseModel):
    """How often members voted as the majority of the rest of their party did, and of their bloc."""

    roll_calls: int
    votes: int
    party: float  # in percent
    bloc: float


class HeldOutTest(BaseModel):
    """Blocs that were found on the earlier roll calls alone, tested on the later."""

    earlier: int  # roll calls
    first_day: datetime.date | None  # of the later ones
    all_votes: PredictionScore
    divided: PredictionScore | None  # where a tenth or more of the member's party broke ranks

    @property
    def verdict(self) -> str:
        score = self.all_votes
        return (
            f"On {score.votes:,} votes cast in {score.roll_calls:,} later roll calls, a bloc's majority "
            f"predicted {score.bloc:.1f}% and party alone {score.party:.1f}%."
        )


class ImportReport(BaseModel):
    """The roll calls that a chamber was made from, how well its blocs predict, and what was left out."""

    as_at: datetime.date | None
    roll_calls: int
    test: HeldOutTest | None  # None with too few roll calls
    notes: list[str]
