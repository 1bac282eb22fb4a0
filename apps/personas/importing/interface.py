from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from apps.personas.persona import Member
from apps.personas.provenance import Provenance
from apps.tables.cells import cleaned


@dataclass(frozen=True)
class ImportOptions:
    """A list of personas takes none of these."""

    only: Sequence[str] = ()  # places, PUMA codes, or COLUMN=VALUE
    area: str = ""  # what to call the place that records are from
    year: str = ""
    size: int | None = None
    weight: str = ""  # a survey's column
    columns: Sequence[str] = ()  # those of a survey that describe people
    seed: int = 1

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "ImportOptions":
        """From a form or a command, where `columns` has commas between."""
        only = given["only"].splitlines() if isinstance(given["only"], str) else given["only"]
        only, columns = ([*filter(None, map(cleaned, each))] for each in (only, given["columns"].split(",")))
        area, year, weight = (" ".join(cleaned(given[name]).split()) for name in ("area", "year", "weight"))
        return cls(only, area, year, given["size"], weight, columns, given.get("seed", cls.seed))


@dataclass
class ImportedPersonas:
    kind: str
    members: list[Member]
    provenance: Provenance | None = None
    source: str = ""
    weighted: bool = field(default=True, kw_only=True)
    notes: list[str] = field(default_factory=list)  # what was left out, or taken to be so


def some(names: Sequence[str], most: int = 3, between: str = "; ") -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return between.join(name[:80] for name in names[:most]) + more
