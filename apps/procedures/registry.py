from typing import Any

from apps.procedures.consensus.procedure import Consensus
from apps.procedures.interface import Procedure

PROCEDURES: dict[str, Procedure[Any, Any]] = {procedure.name: procedure for procedure in [Consensus()]}
