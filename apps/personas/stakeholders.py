"""The groups that a bill affects, and the drafted personas who speak for them. It imports no Django."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest

from pydantic import BaseModel

from apps.personas.persona import Member

BENCH = "stakeholder"
STAKE = "stake"  # the trait that names a stakeholder's group
PUBLIC = "The public"
# Of a name that joins several, or that goes on to say which of them, as in “Farmers who rent”.
PARTS = re.compile(r",? (?:and|or) |, | (?=who |that |\w+ing )")
DRAFTED_EVENT = "drafted"  # the kind of event that holds personas whom a run made for itself


class StakeGroup(BaseModel):
    """People or bodies who stand to gain or lose in the same way."""

    name: str
    named_as: list[str] = []  # by the notes, whose words are often fuller
    stakes: dict[str, float] = {}  # by provision: the weight of their gains less that of their losses
    weight: float = 0  # of all their gains and losses
    gains: str = ""  # the weightiest, in a note's words, with its citation
    loses: str = ""
    needed: bool = False  # staff have said that its support is
    people: list[Member] = []  # the first deliberates, and the others are kept fresh to confirm
    letter: str = ""  # the id of the real letter that it was seated from, if it was

    def __str__(self) -> str:
        return self.name

    @property
    def balance(self) -> float:
        """Above zero if they gain by the bill as a whole."""
        return round(sum(self.stakes.values()), 3)

    def stake_in(self, provisions: Iterable[str]) -> float | None:
        """None if it has none. A group that staff added and no note names is asked about everything."""
        own = [self.stakes[key] for key in provisions if key in self.stakes]
        return sum(own) if own or not self.stakes else None


class Stakeholders(BaseModel):
    """The groups that have seats in a run, and those that the notes name but nobody speaks for."""

    groups: list[StakeGroup] = []
    unvoiced: list[StakeGroup] = []  # the weightiest
    more_unvoiced: int = 0

    @property
    def members(self) -> list[Member]:
        return [member for group in self.groups for member in group.people]

    @property
    def drafted(self) -> list[StakeGroup]:
        """The groups that were not seated from a letter."""
        return [group for group in self.groups if not group.letter]

    @property
    def provisions(self) -> set[str]:
        return {key for group in self.groups for key in group.stakes}

    def touched_by(self, provisions: Collection[str]) -> list[StakeGroup]:
        """Those whom staff need or seated from a letter come first. Then losers and gainers take turns."""
        touched = [each for each in self.groups if each.stake_in(provisions) is not None]
        first = [each for each in touched if each.needed] + [each for each in touched if each.letter]
        return first + in_turns((each for each in touched if each not in first), provisions)

    def speakers_on(self, provisions: Collection[str]) -> list[Member]:
        return [group.people[0] for group in self.touched_by(provisions)]

    def as_staff_ask(
        self, needed: Sequence[str], added: Sequence[str], removed: Sequence[str]
    ) -> "Stakeholders":
        """With a seat for each group that staff name. One that is new has no people yet."""
        known = {same_name(each.name): each for each in reversed([*self.groups, *self.unvoiced])}
        seated = {same_name(each.name): each for each in self.groups}
        for name in removed:
            seated.pop(same_name(name), None)
        # “Journalists” also means the group “Journalists and editors”.
        parts = {same_name(part): each for each in known.values() for part in PARTS.split(each.name)}
        for name in (*added, *needed):
            group = (parts | known).get(same_name(name)) or StakeGroup(name=name)
            seated[same_name(group.name)] = group.model_copy(update={"needed": name in needed})
        others = [each for each in (*self.groups, *self.unvoiced) if same_name(each.name) not in seated]
        return Stakeholders(groups=list(seated.values()), unvoiced=others, more_unvoiced=self.more_unvoiced)


def in_turns(groups: Iterable[StakeGroup], provisions: Collection[str]) -> list[StakeGroup]:
    """The worst off, the best off, the next worst and so on, so that any first few have both sides."""

    def stake(group: StakeGroup) -> float:
        return group.stake_in(provisions) or 0

    ranked = sorted(groups, key=lambda group: -abs(stake(group)))
    losers = [each for each in ranked if stake(each) < 0]
    others = [each for each in ranked if stake(each) >= 0]
    return [each for pair in zip_longest(losers, others) for each in pair if each]


def same_name(name: str) -> str:
    """A capital, an article or a plural makes no new group."""
    return " ".join(name.casefold().split()).removeprefix("the ").rstrip(".eisy")


def means(name: str, group: str) -> bool:
    """Whether staff's name is the group's, or one of those that it joins together."""
    return same_name(name) in map(same_name, (group, *PARTS.split(group)))
