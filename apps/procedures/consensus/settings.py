"""What an analyst can set for a consensus run."""

from pydantic import Field

from apps.chambers.snapshot import ChamberSnapshot
from apps.procedures.settings import SettingError, Settings
from apps.procedures.shared.scoring import Rule
from apps.procedures.shared.section_names import in_both

RULES = {
    "cas": "Average, less a penalty for disagreement",
    "downside": "Average, less a penalty for those below it",
    "worst_group": "The worst-off group's average",
    "cross_group": "Agreement across all groups",
}


class ConsensusSettings(Settings):
    """The settings of a blind-rating consensus."""

    pinned: str = Field(
        "",
        max_length=500,
        title="Pinned sections",
        description="Their numbers, with commas between. They are deliberated as well as the most contested.",
    )
    max_amendments: int | None = Field(
        None,
        ge=1,
        le=10_000,
        title="Most amendments",
        description="Those with the least gain are left out of the package. Empty for no limit.",
    )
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
    confirmers: int = Field(
        30,
        ge=0,
        le=1000,
        title="Confirmers",
        description="A fresh panel that tests each amendment against the original. 0 for none.",
    )
    rule: Rule = Field(
        "cas",
        title="How a winner is chosen",
        description="The last two compare the groups named below.",
        json_schema_extra={"labels": dict(RULES)},
    )
    group_by: str = Field(
        "",
        max_length=100,
        title="Trait that makes the groups",
        description="Such as income or housing. Empty for their stake or, in a named pool, its first trait.",
    )
    penalty: float = Field(
        0.5,
        alias="lambda",
        ge=0,
        le=10,
        title="Penalty for disagreement",
        description="At 0 only the average rating counts. Higher values favour less divisive changes.",
    )
    critique: bool = Field(
        False,
        title="Revise each winner",
        description="Its author answers the strongest objections, and the revision stands against it.",
    )
    summary: bool = Field(
        True,
        title="Summarise the bill",
        description="So that a persona reading one provision knows what the rest does.",
    )

    def check_without_text(self, chamber: ChamberSnapshot | None) -> None:
        if section := in_both(self.locked, self.pinned):
            raise SettingError("pinned", f"Section {section} is both locked and pinned.")
