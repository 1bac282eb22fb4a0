"""What a model asked, reading the text as legislative counsel would."""

from typing import Literal

from pydantic import BaseModel

Concern = Literal["drafting", "legal risk"]


class CounselQuestion(BaseModel):
    """A question about one passage, for real counsel to answer."""

    concern: Concern
    question: str
    section_key: str
    passage: str
    citation: str
    as_amended: bool  # an amendment changes or adds the passage
    call: str  # its key in the journal


class CounselPass(BaseModel):
    """The questions, and how much of the text was read for them."""

    questions: list[CounselQuestion]
    read: int
    provisions: int
