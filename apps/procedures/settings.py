"""The settings that every procedure has, and the marks for those that name something in the workspace."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, field_validator

from apps.chambers.snapshot import ChamberSnapshot
from apps.personas.persona import Member

A_POOL: dict[str, Any] = {"pool": True}  # marks a setting that holds a pool's short name
A_CHAMBER: dict[str, Any] = {"chamber": True}
COLLECTIONS: dict[str, Any] = {"collections": True}
GOAL = ("purpose", "constraints", "locked", "support")
BRIEF = (*GOAL, "add_groups", "remove_groups")  # the settings that a bill keeps between its runs
MOST_NAMED_GROUPS = 8  # in `support`, and again in `add_groups`
LONGEST_GROUP = 120


class Settings(BaseModel):
    """The settings that every procedure has. A field's title, description and bounds make its form field."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, serialize_by_alias=True)

    purpose: str = Field(
        "",
        max_length=1000,
        title="What does the chair want?",
        description="Those who draft are told it, and a change that would defeat it is set aside.",
    )
    constraints: str = Field(
        "",
        max_length=2000,
        title="What must stay?",
        description="One to a line, such as “No new spending”. A change that breaches one is set aside.",
    )
    locked: str = Field(
        "",
        max_length=500,
        title="Sections that must not change",
        description="Their numbers, such as 2, 5-9. They are read but never amended.",
    )
    support: str = Field(
        "",
        max_length=1000,
        title="Whose support is needed?",
        description="One group to a line, such as “Small landlords”. Drafters aim to win them.",
    )
    add_groups: str = Field(
        "",
        max_length=1000,
        title="Further groups to seat",
        description="One to a line. They get stakeholders even if no impact note names them.",
    )
    remove_groups: str = Field(
        "",
        max_length=5000,
        title="Groups not to seat",
        description="One to a line, as the review page names them.",
    )
    collections: str = Field(
        "",
        max_length=2_000,
        title="Evidence",
        description="Collections from the library that the personas draw on.",
        json_schema_extra=COLLECTIONS,
    )
    context: str = Field(
        "",
        max_length=600,
        title="Context",
        description="Anything else that every persona should be told.",
    )
    bills_language: bool = Field(
        False,
        title="Write in the bill's language",
        description="Reasons, speeches and summaries. Amendments are in that language either way.",
    )
    max_cost: float | None = Field(
        None,
        ge=0.001,
        le=1_000_000,
        title="Cap on cost, in US dollars",
        description="Work pauses before it could spend more. Empty for the top of the estimate.",
    )
    max_calls: int | None = Field(
        None,
        ge=1,
        le=100_000_000,
        title="Cap on calls",
        description="It pauses at this many. A model with no known price gets the top of the estimate.",
    )
    concurrency: int | None = Field(
        None,
        ge=1,
        le=1000,
        title="Calls at once",
        description="Leave it empty to follow the model's profile.",
    )

    @field_validator("support", "add_groups")
    @classmethod
    def _few_and_short(cls, text: str) -> str:
        groups = lines_in(text)
        if len(groups) > MOST_NAMED_GROUPS:
            raise ValueError(f"Name at most {MOST_NAMED_GROUPS} groups. This has {len(groups)}.")
        if any(len(each) > LONGEST_GROUP for each in groups):
            raise ValueError(f"Put each group on a line of its own, in at most {LONGEST_GROUP} characters.")
        return text

    @property
    def named_groups(self) -> list[str]:
        return lines_in(f"{self.support}\n{self.add_groups}")

    @property
    def collection_slugs(self) -> list[str]:
        return slugs_in(self.collections)

    @property
    def searches_web(self) -> bool:
        return False

    @property
    def chamber_slug(self) -> str:
        """If it names a chamber, that sits instead of a pool."""
        fields = type(self).model_fields.items()
        return next((getattr(self, name) for name, each in fields if each.json_schema_extra == A_CHAMBER), "")

    @property
    def seats_the_pool(self) -> bool:
        """Whether anyone from the run's own pool would sit."""
        return not self.chamber_slug

    def check_without_text(self, chamber: ChamberSnapshot | None) -> None:
        """Raises SettingError for what the estimate would refuse on any text. It is for presets and arms."""

    @property
    def guests(self) -> list[Member]:
        """Personas that are typed into the settings."""
        return []

    @property
    def benches(self) -> dict[str, str]:
        """The further pools that it seats, by setting."""
        fields = type(self).model_fields.items()
        named = (name for name, each in fields if each.json_schema_extra == A_POOL)
        return {name: getattr(self, name) for name in named if getattr(self, name)}

    def unused_benches(self, pool_is_named: bool) -> set[str]:
        """Those that serve only when a pool is named for the run, or only when none is."""
        return set()


def slugs_in(text: str) -> list[str]:
    return list(dict.fromkeys(text.replace(",", " ").split()))


def lines_in(text: str) -> list[str]:
    return list(dict.fromkeys(line.strip() for line in text.splitlines() if line.strip()))


S = TypeVar("S", bound=Settings)


class SettingError(ValueError):
    """A setting that cannot work, with a message for the person who chose it."""

    def __init__(self, setting: str, message: str) -> None:
        super().__init__(message)
        self.setting = setting
