"""What an analyst can set for a committee."""

import re
import zlib
from typing import NamedTuple

from pydantic import Field, field_validator

from apps.procedures.settings import A_POOL
from apps.procedures.shared.fresh_panel import ConfirmingSettings

MOST_ON_A_BENCH = 20
MOST_DRAFTED = 10
USUAL_RESIDENTS = 8
MOST_CRITERIA = 6
LONGEST_NAME = 40
CRITERIA = """\
Impact: how much good it does the people it touches
Fiscal Responsibility: whether it is prudent with public money
Sustainability: whether it is sound for the environment and can last"""


class Criterion(NamedTuple):
    """One thing that members score a proposal on."""

    name: str
    meaning: str

    @property
    def key(self) -> str:
        """Its field in a reply. Some providers take only ASCII there."""
        name = self.name.lower()
        words = re.findall("[a-z0-9]+", name)
        if not name.isascii():
            words.append(f"c{zlib.crc32(name.encode())}")
        return "_".join(words)


def criteria_in(text: str) -> list[Criterion]:
    lines = (line.partition(":") for line in text.splitlines() if line.strip())
    return [Criterion(name.strip(), meaning.strip()) for name, _, meaning in lines]


class CommitteeSettings(ConfirmingSettings):
    """The settings of an expert and resident committee."""

    jury: str = Field(
        "policy-experts",
        max_length=50,
        title="Jury",
        description=f"A pool of up to {MOST_ON_A_BENCH} experts, who all sit.",
        json_schema_extra=A_POOL,
    )
    experts: int = Field(
        0,
        ge=0,
        le=MOST_DRAFTED,
        title="Experts drafted for the subject",
        description="They sit if no jury is named. A model chooses their fields from the bill's summary.",
    )
    residents: int | None = Field(
        None,
        ge=0,
        le=MOST_ON_A_BENCH,
        title="Residents",
        description=f"How many are drawn from the run's pool. Empty for all of it, or for {USUAL_RESIDENTS} "
        f"if it has more than {MOST_ON_A_BENCH}.",
    )
    criteria: str = Field(
        CRITERIA,
        max_length=1200,
        title="Criteria",
        description="One to a line, as “Name: what it means”, where a high score is good. "
        "Empty to have a model suit them to the subject.",
    )
    waves: int = Field(
        2,
        ge=1,
        le=2,
        title="Waves of argument",
        description="The first is on the widest disagreements, and the second answers the first.",
    )

    @field_validator("criteria")
    @classmethod
    def _distinct_and_few(cls, text: str) -> str:
        found = criteria_in(text)
        if len(found) > MOST_CRITERIA:
            raise ValueError(f"Give at most {MOST_CRITERIA} criteria, one to a line. This has {len(found)}.")
        for number, each in enumerate(found):
            if not each.key or len(each.name) > LONGEST_NAME:
                raise ValueError(
                    f"Start criterion {number + 1} with a name of up to {LONGEST_NAME} characters."
                )
            if each.key in (earlier.key for earlier in found[:number]):
                raise ValueError(f"The criterion “{each.name}” is given twice.")
        return text

    @property
    def drafted_experts(self) -> int:
        return 0 if self.jury else self.experts

    @property
    def seats_the_pool(self) -> bool:
        return self.residents != 0
