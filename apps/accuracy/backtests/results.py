"""What a backtest leaves behind. Errors are in shares, so 0.1 is ten points."""

from typing import Literal

from pydantic import BaseModel

from apps.accuracy.shares import RightShare


class BacktestScores(BaseModel):
    """How close a set of predictions came to the real answers."""

    accuracy: float
    macro_f1: float
    topline_error: float
    group_error: float
    spread: float | None  # how divided they are, where 1 is as divided as the real ones


class Baseline(BaseModel):
    """The scores of a simple rule that uses no model."""

    name: str
    same: BacktestScores  # on the answers that the model predicted
    whole: BacktestScores  # on all in the benchmark


class BacktestRow(BaseModel):
    """The real and the simulated result for one question, motion or group."""

    name: str
    answers: int
    real: float  # the share in favour
    simulated: float
    accuracy: float


class Backtest(BaseModel):
    """The result of a backtest: the model's scores beside the baselines'."""

    kind: Literal["survey", "votes"]
    sample: str
    accuracy: RightShare
    scores: BacktestScores
    baselines: list[Baseline]
    items: list[BacktestRow]
    groups: list[BacktestRow]
    asked: int  # predictions
    missing: int
    undecided: int
    notices: list[str]

    @property
    def best(self) -> Baseline:
        return max(self.baselines, key=lambda each: each.same.accuracy)
