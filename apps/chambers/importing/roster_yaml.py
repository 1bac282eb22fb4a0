"""The roster that the unitedstates/congress-legislators project publishes, in YAML."""

from typing import NamedTuple

import yaml
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from apps.tables.grids import NamedBytes, too_large
from apps.tables.problems import TableError, unparsed

LARGEST_ROSTER = 2 * 2**20  # that of all current members is about half of this


class _Ids(BaseModel):
    bioguide: str


class _Name(BaseModel):
    first: str
    last: str
    official_full: str = ""


class _Term(BaseModel):
    caucus: str = ""


class _Entry(BaseModel):
    id: _Ids
    name: _Name
    terms: list[_Term] = Field(min_length=1)


class RosterEntry(NamedTuple):
    """A member of Congress, as of their latest term."""

    bioguide: str
    name: str
    caucus: str


def is_yaml(file: NamedBytes) -> bool:
    return file.name.lower().endswith((".yaml", ".yml"))


def read_roster(file: NamedBytes) -> list[RosterEntry]:
    """Its terms' dates are not used, since those of members who left early may be the scheduled ones."""
    if len(file.data) > LARGEST_ROSTER:
        raise too_large(file.name, len(file.data), LARGEST_ROSTER)
    try:
        entries = TypeAdapter(list[_Entry]).validate_python(yaml.safe_load(file.data))
    except ValidationError as error:
        first = error.errors()[0]
        where = "It should be a list of legislators, each with id, name and terms"
        if first["loc"]:
            number, *keys = first["loc"]
            where = f"Legislator {int(number) + 1} has no usable {'.'.join(map(str, keys)) or 'entry'}"
        raise TableError(f"{file.name} is not a congress-legislators roster. {where}.") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise unparsed(file.name, "YAML", mark.line + 1 if mark else None) from error
    return [
        RosterEntry(
            each.id.bioguide,
            each.name.official_full or f"{each.name.first} {each.name.last}",
            each.terms[-1].caucus,
        )
        for each in entries
    ]
