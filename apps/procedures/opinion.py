"""The rating that every procedure asks for in the same words."""

from pathlib import Path

from pydantic import Field

from apps.llm.interface import Prompt, Source
from apps.llm.prompts import Prompts
from apps.llm.replies import ReplyModel, Sentence
from apps.personas.persona import Member

COMMON = Path(__file__).parent / "prompts"
PROMPTS = Prompts(COMMON)
OPINION = 150  # characters in a usual one, for estimates


class Opinion(ReplyModel):
    reason: Sentence
    rating: float | None = Field(ge=-1, le=1)


def rating_prompt(text: str, member: Member, sources: tuple[Source, ...] = ()) -> Prompt:
    return PROMPTS.render(
        "rate",
        shared=text,
        speaker=member.id,
        sources=sources,
        member=member,
        proposal="",
        first_reading=False,
    )
