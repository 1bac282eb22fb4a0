"""The rating that every procedure asks for in the same words."""

from collections.abc import Sequence

from pydantic import Field

from apps.amendments.draft import Draft
from apps.bills.background import Background
from apps.llm.interface import Prompt, Source
from apps.llm.replies import ReplyModel, Sentence
from apps.personas.persona import Member
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.working_text import WorkingText

OPINION = 150  # characters in a usual one, for estimates


# A persona's rating of a text. A reply type has no docstring, since that would be sent to the model.
class Opinion(ReplyModel):  # noqa: D101
    reason: Sentence
    rating: float | None = Field(ge=-1, le=1)


def version_of(working_text: WorkingText, drafts: Sequence[Draft] = ()) -> str:
    """A short text as a confirmer is shown it: as these drafts have it, or else as it stands."""
    drafts = drafts or [Draft.of(provision) for provision in working_text.provisions]
    return PROMPTS.part("version", working_text=working_text, drafts=drafts, background=Background())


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
