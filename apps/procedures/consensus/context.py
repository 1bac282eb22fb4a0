"""What every part of one consensus run works with."""

from collections.abc import Sequence
from dataclasses import dataclass

from apps.journal.interface import Journal
from apps.personas.persona import Member
from apps.personas.stakeholders import Stakeholders
from apps.procedures.consensus.seating import Seating
from apps.procedures.consensus.settings import ConsensusSettings
from apps.procedures.shared.rating.interface import Raters
from apps.procedures.shared.staff_brief import StaffBrief
from apps.procedures.shared.working_text import WorkingText


@dataclass(frozen=True)
class ConsensusContext:
    """The journal, settings, text and personas of one consensus run."""

    journal: Journal
    settings: ConsensusSettings
    working_text: WorkingText
    raters: Raters
    staff_brief: StaffBrief
    seating: Seating
    members: Sequence[Member]  # the pool, less the confirmers
    stakeholders: Stakeholders  # with no groups, if a pool was named
