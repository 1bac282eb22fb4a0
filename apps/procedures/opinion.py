"""The rating that every procedure asks for in the same words."""

from pathlib import Path

from pydantic import Field

from apps.llm.prompts import Prompts
from apps.llm.replies import ReplyModel, Sentence

COMMON = Path(__file__).parent / "prompts"
PROMPTS = Prompts(COMMON)
OPINION = 150  # characters in a usual one, for estimates


class Opinion(ReplyModel):
    reason: Sentence
    rating: float | None = Field(ge=-1, le=1)
