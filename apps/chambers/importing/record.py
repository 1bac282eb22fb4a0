"""A legislature's members and roll calls, whichever files they came from."""

import datetime
from dataclasses import dataclass, field

from apps.chambers.names import Named

YEA, NAY, NO_VOTE = 1, -1, 0
MOST_ROLL_CALLS = 10_000
MOST_PEOPLE = 2_000  # with those who left
LONGEST_NAME = 100
LONGEST_DISTRICT = 60
LONGEST_PARTY = 40


@dataclass(frozen=True)
class RollCall:
    """One recorded vote."""

    date: datetime.date | None
    subject: str
    on_policy: bool = True  # and not on a person, or on nothing that is stated
    procedural: bool = False  # so its subject says little of what the voters stood for


@dataclass
class Person:
    """Someone who sat at some time. Roll calls are named by their place in the record."""

    name: str
    district: str = ""
    votes: dict[int, int] = field(default_factory=dict)
    parties: dict[int, str] = field(default_factory=dict)  # at each roll call, or from -1 for all
    caucus: str = ""  # the party that an independent sits with
    listed_as: str = ""  # their name in the votes' own file, if a roster gives another
    since: datetime.date | None = None
    until: datetime.date | None = None

    @property
    def named(self) -> Named:
        return Named(self.name, self.district)

    def party_at(self, roll_call: int) -> str:
        so_far = [place for place in self.parties if place <= roll_call]
        return self.parties[max(so_far) if so_far else min(self.parties)]


@dataclass
class VotingRecord:
    """All that the files of one import say."""

    people: list[Person]
    roll_calls: list[RollCall]  # the earliest first
    lists_absentees: bool  # if so, whoever a roll call leaves out had no seat
    credit: str
    notes: list[str]
    chamber: str = ""  # its name, if the files give it
    place: str = ""

    def sits(self, person: Person, roll_call: int, day: datetime.date | None) -> bool:
        """Whether they had a seat on the day, whose latest roll call is given."""
        if day and (person.since or person.until):
            return (person.since or day) <= day <= (person.until or day)
        if not self.lists_absentees:
            return True
        return bool(person.votes) and min(person.votes) <= roll_call <= max(person.votes)


def some(names: list[str], most: int = 12) -> str:
    """For a note, which says how many it leaves out."""
    more = f", and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
