from pydantic import Field

from apps.procedures.interface import Settings


class ConsensusSettings(Settings):
    agents: int = Field(
        5,
        ge=2,
        le=1000,
        title="Personas in each round",
        description="Each proposes one change and rates the others' proposals.",
    )
    provisions: int = Field(
        5,
        ge=1,
        le=1000,
        title="Provisions to deliberate",
        description="The most contested this many go on from the first reading.",
    )
    max_rounds: int = Field(
        10,
        ge=1,
        le=50,
        title="Most rounds on a provision",
        description="It ends sooner if the panel agrees, or gains nothing for three rounds.",
    )
    readers: int = Field(
        5,
        ge=1,
        le=100,
        title="Readers of each passage",
        description="How many personas see each passage in the first reading.",
    )
    penalty: float = Field(
        0.5,
        alias="lambda",
        ge=0,
        le=10,
        title="Penalty for disagreement",
        description="At 0 only the average rating counts. Higher values favour less divisive changes.",
    )
