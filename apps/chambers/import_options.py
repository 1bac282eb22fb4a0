"""The options of an import, apart from the importer, which is slow to load."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ChamberOptions:
    """What a curator can say about an import."""

    as_at: datetime.date | None = None  # by default, the day of the last roll call
    members: Sequence[str] = ()  # of a committee
    majority: Sequence[str] = ()  # parties
    has_government: bool = False
