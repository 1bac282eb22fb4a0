"""The procedures on offer, by name. A new one is added to this list and nowhere else."""

from typing import Any

from apps.procedures.committee.procedure import Committee
from apps.procedures.consensus.procedure import Consensus
from apps.procedures.debate.procedure import Debate
from apps.procedures.interface import Procedure
from apps.procedures.plenary.procedure import Plenary

_ALL: list[Procedure[Any, Any]] = [Consensus(), Committee(), Debate(), Plenary()]
PROCEDURES = {procedure.name: procedure for procedure in _ALL}
