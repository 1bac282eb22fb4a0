"""What an analyst can set for a debate."""

from pydantic import Field, ValidationInfo, field_validator

from apps.personas.limits import LONGEST_DESCRIPTION, LONGEST_NAME
from apps.personas.persona import Member
from apps.procedures.settings import A_POOL
from apps.procedures.shared.fresh_panel import ConfirmingSettings

LONGEST_QUESTION = 600
SIDES = ("first", "second")
DEBATERS = "debaters"
A_NAME = "A persona's name. Empty to take one from the pool."
AN_IDEOLOGY = "To use a persona of your own, give a name above and say here what they believe."


class DebateSettings(ConfirmingSettings):
    """The settings of a researched debate."""

    first: str = Field("", max_length=LONGEST_NAME, title="First side", description=A_NAME)
    first_ideology: str = Field(
        "", max_length=LONGEST_DESCRIPTION, title="First side's ideology", description=AN_IDEOLOGY
    )
    second: str = Field("", max_length=LONGEST_NAME, title="Second side", description=A_NAME)
    second_ideology: str = Field(
        "", max_length=LONGEST_DESCRIPTION, title="Second side's ideology", description=AN_IDEOLOGY
    )
    debaters: str = Field(
        "",
        max_length=50,
        title="Debaters",
        description="Where the sides come from if no pool is named, unless the bill has gainers and losers.",
        json_schema_extra=A_POOL,
    )
    question: str = Field(
        "",
        max_length=LONGEST_QUESTION,
        title="Policy question",
        description="Empty to have a model frame it.",
    )
    edit_question: bool = Field(
        False,
        title="Pause to edit the question",
        description="The run waits for you once a model has framed it.",
    )
    web: bool = Field(
        False,
        title="Search the web",
        description="The agents' search words then go to Tavily. It needs a Tavily key.",
    )
    rounds: int = Field(
        10, ge=0, le=10, title="Tool rounds", description="The most that each side has for its research."
    )
    hits: int = Field(
        5, ge=1, le=10, title="Passages a search", description="The most that one search returns."
    )
    questions: int = Field(
        3, ge=1, le=5, title="Crossfire questions", description="The most that each side asks."
    )
    turns: int = Field(
        12, ge=3, le=40, title="Turns of negotiation", description="The most, for both sides together."
    )
    steps: int = Field(
        12, ge=1, le=12, title="Steps a turn", description="The most, counting the move that ends it."
    )

    @field_validator("first_ideology", "second_ideology")
    @classmethod
    def _named(cls, ideology: str, info: ValidationInfo) -> str:
        side = str(info.field_name).removesuffix("_ideology")
        if ideology and not info.data.get(side):
            raise ValueError(f"Give the {side} side a name, to go with its ideology.")
        return ideology

    @property
    def searches_web(self) -> bool:
        return self.web

    @property
    def guests(self) -> list[Member]:
        typed = ((side, getattr(self, f"{side}_ideology")) for side in SIDES)
        return [
            Member(side, getattr(self, side), ideology, bench=side) for side, ideology in typed if ideology
        ]

    @property
    def seats_the_pool(self) -> bool:
        return len(self.guests) < len(SIDES)

    def unused_benches(self, pool_is_named: bool) -> set[str]:
        return {DEBATERS} if pool_is_named else super().unused_benches(pool_is_named)
