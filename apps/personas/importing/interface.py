"""What every kind of import takes and returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from apps.personas.persona import Member
from apps.personas.provenance import Provenance
from apps.tables.cells import cleaned


@dataclass(frozen=True)
class ImportOptions:
    """The choices for importing census files or a survey. A list of personas takes none of them."""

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
        return cls(
            only=_without_blanks(only),
            area=_on_one_line(given["area"]),
            year=_on_one_line(given["year"]),
            size=given["size"],
            weight=_on_one_line(given["weight"]),
            columns=_without_blanks(given["columns"].split(",")),
            seed=given.get("seed", cls.seed),
        )


@dataclass
class ImportedPersonas:
    """The personas read from the files of one import, with their source."""

    kind: str
    members: list[Member]
    provenance: Provenance | None = None
    source: str = ""
    weighted: bool = field(default=True, kw_only=True)
    notes: list[str] = field(default_factory=list)  # what was left out, or taken to be so


def some(names: Sequence[str], most: int = 3, between: str = "; ") -> str:
    """The first few names for a message, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return between.join(name[:80] for name in names[:most]) + more


def _without_blanks(texts: Sequence[str]) -> list[str]:
    return [text for text in map(cleaned, texts) if text]


def _on_one_line(text: str) -> str:
    return " ".join(cleaned(text).split())
