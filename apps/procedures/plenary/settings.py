from typing import Literal

from pydantic import Field

from apps.procedures.settings import A_CHAMBER, Settings


class PlenarySettings(Settings):
    chamber: str = Field(
        "tweede-kamer-2025",
        max_length=50,
        title="Chamber",
        description="Its parties, seats and rules.",
        json_schema_extra=A_CHAMBER,
    )
    language: Literal["chamber", "en", "nl"] = Field(
        "chamber",
        title="Language",
        description="In which the debate is held, unless it is set to the bill's.",
        json_schema_extra={"labels": {"chamber": "The chamber's", "en": "English", "nl": "Dutch"}},
    )
    threshold: float | None = Field(
        None,
        ge=0,
        le=30,
        title="Electoral threshold, in percent",
        description="The seats are then allocated anew from the votes. Empty to keep them.",
    )
    interruptions: int | None = Field(
        None,
        ge=0,
        le=10,
        title="Interruptions",
        description="By each party in each term. Empty for the chamber's rule.",
    )
    ballot: int = Field(
        5,
        ge=1,
        le=5,
        title="Items on a ballot",
        description="How many a party votes on in one call. One is dearest, and free of order effects.",
    )
