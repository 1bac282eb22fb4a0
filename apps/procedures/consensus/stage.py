from collections.abc import Sequence
from dataclasses import dataclass

from apps.journal.interface import Journal
from apps.personas.persona import Member
from apps.procedures.consensus.brief import Brief
from apps.procedures.consensus.seating import Seating
from apps.procedures.consensus.settings import ConsensusSettings
from apps.procedures.matter import Matter


@dataclass(frozen=True)
class Stage:
    """What every part of one run works with."""

    journal: Journal
    settings: ConsensusSettings
    matter: Matter
    brief: Brief
    seating: Seating
    members: Sequence[Member]  # the pool, less the confirmers
