"""What a fresh panel made of an amendment, or of several together."""

from typing import Literal

from pydantic import BaseModel

Verdict = Literal["confirmed", "unconfirmed", "harmful", "untested"]


class GroupGain(BaseModel):
    group: str
    raters: int
    gain: float


class Objection(BaseModel):
    persona: str
    loss: float
    reason: str


class Confirmation(BaseModel):
    asked: int
    paired: int  # those who rated the text both with the change and without
    verdict: Verdict = "untested"
    gain: float | None = None
    low: float | None = None
    high: float | None = None
    gainers: int = 0
    losers: int = 0
    groups: list[GroupGain] = []  # the worst off first
    objection: Objection | None = None
    differences: dict[str, float] = {}  # by rater
