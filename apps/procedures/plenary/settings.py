"""What an analyst can set for a plenary."""

from typing import Literal

from pydantic import Field

from apps.chambers.snapshot import ChamberSnapshot
from apps.procedures.interface import RunSetup
from apps.procedures.settings import A_CHAMBER, SettingError, Settings


class PlenarySettings(Settings):
    """The settings of a plenary debate."""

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

    def applied_to(self, chamber: ChamberSnapshot) -> ChamberSnapshot:
        """The chamber with the run's changes to it."""
        if self.interruptions is not None:
            rules = chamber.rules.model_copy(update={"interruptions": self.interruptions})
            chamber = chamber.model_copy(update={"rules": rules})
        try:
            return chamber if self.threshold is None else chamber.with_threshold(self.threshold)
        except ValueError as error:
            raise SettingError("threshold", str(error)) from error

    def check_without_text(self, chamber: ChamberSnapshot | None) -> None:
        assert chamber
        self.applied_to(chamber)


def sitting_chamber(setup: RunSetup[PlenarySettings]) -> ChamberSnapshot:
    """The chamber as it sits in this run, after any threshold and any change to its rules."""
    assert setup.chamber
    return setup.settings.applied_to(setup.chamber)
