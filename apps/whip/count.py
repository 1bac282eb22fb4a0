"""The real count of a bill: where members stand, and the package that would pass it."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.core.cache import caches

from apps.bills.models import Bill
from apps.chambers.head_count import Voter
from apps.chambers.names import TAG, name_words
from apps.desk.reprints import carry_over
from apps.whip.amendments import SheetAmendment, SheetAmendments
from apps.whip.models import VotesNeeded
from apps.whip.naming import in_full, in_order, package_in_words, title_of
from apps.whip.positions import STANCES, Stance
from apps.whip.rows import MemberRow
from apps.whip.search import Answer, Clash, counting_leaners, smallest_package, votes_with

HOUR = 3_600


@dataclass(frozen=True)
class Finding:
    """The search's answer, with whom its package wins and loses."""

    package: list[str]  # the amendments' names
    votes: int
    needed: int
    short: int
    proven: bool
    as_it_stands: int  # the votes with no amendment
    won: list[str]
    lost: list[str]
    sentence: str


@dataclass
class AmendmentCount:
    """Where members stand on one amendment."""

    amendment: SheetAmendment
    among: SheetAmendments
    totals: dict[Stance, int]
    wins: int  # members whose terms name it
    loses: int
    unavailable: str

    @property
    def instruction(self) -> str:
        return self.among.instruction(self.amendment)


def find(
    voters: Sequence[Voter], clashes: Collection[Clash], needed: int, names: Mapping[int, str]
) -> Finding:
    """`names` has what the amendments are called, in the order in which to list them."""
    answer = _remembered(voters, clashes, needed)
    package = set(answer.package)
    named = [name for number, name in names.items() if number in package]
    moved = [each for each in voters if each.votes_for(package) != each.in_favour]
    return Finding(
        package=named,
        votes=answer.votes,
        needed=needed,
        short=answer.short,
        proven=answer.proven,
        as_it_stands=votes_with(voters, set()),
        won=[each.name for each in moved if not each.in_favour],
        lost=[each.name for each in moved if each.in_favour],
        sentence=_sentence(answer, named),
    )


def _remembered(voters: Sequence[Voter], clashes: Collection[Clash], needed: int) -> Answer:
    """A hard search is made once for each state of the sheet. Only numbers are kept."""
    terms = [(v.in_favour, [sorted(way) for way in v.won_by], sorted(v.lost_by), v.seats) for v in voters]
    key = "package/" + hashlib.sha256(repr((terms, sorted(clashes), needed)).encode()).hexdigest()
    answer: Answer | None = caches["process"].get(key)
    if answer is None:
        answer = smallest_package(voters, clashes, needed)
        caches["process"].set(key, answer, HOUR)
    return answer


def _sentence(answer: Answer, labels: list[str]) -> str:
    votes = f"{answer.votes} vote{'' if answer.votes == 1 else 's'}"
    needed = f"of the {answer.needed} needed"
    if not answer.short and not labels:
        return f"The bill as it stands has {votes}, and needs {answer.needed}. No amendment is needed."
    if not answer.short:
        which = "The smallest package" if answer.proven else "The smallest package found in the time allowed"
        return (
            f"{which} is {package_in_words(labels)}. With it the bill has {votes}, and needs {answer.needed}."
        )
    none = "No package reaches" if answer.proven else "In the time allowed, no package was found that reaches"
    nearest = f"The nearest is {package_in_words(labels)}, with" if labels else "The bill as it stands has"
    return f"{none} a majority. {nearest} {votes}: {answer.short} short {needed}."


def totals(stances: Iterable[str]) -> dict[Stance, int]:
    counted = Counter(stances)
    return {stance: counted[stance] for stance in STANCES}


class WhipCount:
    """A bill's whip sheet at one moment. It holds nothing that was simulated."""

    def __init__(self, bill: Bill) -> None:
        carry_over(bill)
        self.bill = bill
        self.amendments = SheetAmendments(bill)
        members = sorted(bill.whipped_members.all(), key=lambda each: _by_surname(each.name))
        self.rows = [MemberRow(member, self.amendments) for member in members]
        self.stated_need = VotesNeeded.objects.filter(bill=bill).values_list("votes", flat=True).first()
        self.needed = self.stated_need or len(members) // 2 + 1

    @property
    def totals(self) -> dict[Stance, int]:
        return totals(row.member.stance for row in self.rows)

    @property
    def by_party(self) -> dict[str, dict[Stance, int]]:
        """The largest party first."""
        parties = Counter(row.member.party for row in self.rows)
        return {
            party: totals(row.member.stance for row in self.rows if row.member.party == party)
            for party, _ in parties.most_common()
        }

    @cached_property
    def firm(self) -> Finding:
        """Counting only those who are for the bill, or have said what would win them."""
        return find(self._voters, self._clashes, self.needed, self._names)

    @cached_property
    def with_leaners(self) -> Finding | None:
        """None if nobody leans for it."""
        if not self.totals["leaning_for"]:
            return None
        return find(counting_leaners(self._voters), self._clashes, self.needed, self._names)

    @property
    def package(self) -> list[SheetAmendment]:
        """The amendments of `firm`."""
        return [self.amendments.by_name[name] for name in self.firm.package]

    @property
    def clashes(self) -> list[tuple[str, str]]:
        """Among the amendments that could win someone."""
        return [(self._names[one], self._names[other]) for one, other in sorted(self._clashes)]

    @cached_property
    def cautions(self) -> list[str]:
        """What the search could not use, and what a whip would want to look at again."""
        said = [f"{title_of(name)} is left out, as {why}." for name, why in self._left_out.items()]
        if adopted := sorted(self.amendments.adopted, key=in_order):
            said.append(
                f"The bill as it stands is counted with {package_in_words(adopted)}, as "
                "adopted in the markup. Positions that were taken before then may have changed."
            )
        said += [
            f"{title_of(name)} was adopted and has not been placed, so what fell with it is unknown."
            for name in adopted
            if name not in self._numbers
        ]
        if self.needed > len(self.rows):
            said.append(f"The bill needs {self.needed} votes, and the sheet lists only {len(self.rows)}.")
        reworded: dict[str, list[str]] = {}
        for row in self.rows:
            for name in row.reworded_since_promised:
                reworded.setdefault(name, []).append(str(row.member))
            if row.needs_a_deleted_amendment:
                said.append(
                    f"{row.member} asked for an amendment that was deleted, which cannot win them now."
                )
            if row.ways and row.member.stance == "for":
                said.append(
                    f"{row.member} is down as for the bill as it stands, so is counted even without "
                    f"{row.won_by_in_words}. If that is a condition, change their position."
                )
        for name in sorted(reworded, key=in_order):
            said.append(
                f"{title_of(name)} has changed since it was said to win {'; '.join(reworded[name])}. That "
                "does not count until you ask again, and say so on the member's page."
            )
        backers = {name: self.totals_on(name)["for"] for name in self.firm.package}
        if unsure := [f"{n} on {in_full(key)}" for key, n in backers.items() if 2 * n <= len(self.rows)]:
            said.append(
                f"Each amendment must itself be adopted, and of {len(self.rows)} members too few are yet "
                f"down as for it: {', '.join(unsure)}."
            )
        return said

    def totals_on(self, name: str) -> dict[Stance, int]:
        given = self._stances_by_amendment.get(name, [])
        counted = totals(given)
        counted["not_asked"] += len(self.rows) - len(given)
        return counted

    def on_amendments(self, amendments: Iterable[SheetAmendment]) -> list[AmendmentCount]:
        wins = Counter(name for row in self.rows for name in {n for way in row.ways for n in way})
        loses = Counter(name for row in self.rows for name in row.lost_by)
        return [
            AmendmentCount(
                each,
                self.amendments,
                self.totals_on(each.name),
                wins[each.name],
                loses[each.name],
                self._why_left_out(each.name),
            )
            for each in amendments
        ]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        """The search knows an amendment by its number on the desk, as it can use no other."""
        return {name: each.item.number for name, each in self.amendments.by_name.items() if each.item}

    @cached_property
    def _names(self) -> dict[int, str]:
        return {number: name for name, number in self._numbers.items()}

    @cached_property
    def _clashes(self) -> frozenset[Clash]:
        usable = self._asked_for - self._left_out.keys()
        return self.amendments.clashes_among({self._numbers[name] for name in usable})

    @cached_property
    def _stances_by_amendment(self) -> dict[str, list[Stance]]:
        found: dict[str, list[Stance]] = {}
        for row in self.rows:
            for name in row.spoke_on:
                found.setdefault(name, []).append(row.stance_on(name))
        return found

    @cached_property
    def _asked_for(self) -> set[str]:
        return {name for row in self.rows for way in row.ways for name in way} - self.amendments.adopted

    @cached_property
    def _left_out(self) -> dict[str, str]:
        reasons = {name: self._why_left_out(name) for name in sorted(self._asked_for, key=in_order)}
        return {name: why for name, why in reasons.items() if why}

    def _why_left_out(self, name: str) -> str:
        if name in self.amendments.adopted:
            return "it was adopted in the markup, and is part of the bill"
        if why := self.amendments.why_unavailable(self.amendments.by_name[name]):
            return why
        against = self.totals_on(name)["against"]
        if against and 2 * against >= len(self.rows):
            return f"{against} of {len(self.rows)} members are against it, so it would not be adopted"
        return ""

    @cached_property
    def _voters(self) -> list[Voter]:
        return [self._voter(row) for row in self.rows]

    def _voter(self, row: MemberRow) -> Voter:
        """Their terms as they now stand, since what was adopted has met or broken some of them."""
        name, stance, adopted = str(row.member), row.member.stance, self.amendments.adopted
        if not adopted.isdisjoint(row.lost_by):
            return Voter(name, in_favour=False)
        void = {*self._left_out, *row.reworded_since_promised}
        ways = [frozenset(way) - adopted for way in row.ways if void.isdisjoint(way)]
        in_favour = stance == "for" or frozenset() in ways
        still_needed = tuple(frozenset(self._numbers[each] for each in way) for way in ways if way)
        lost_by = frozenset(self._numbers[each] for each in row.lost_by if each in self._numbers)
        return Voter(name, in_favour, stance == "leaning_for", still_needed, lost_by)


def _by_surname(name: str) -> list[str]:
    words = name_words(TAG.sub("", name))
    return [*words[-1:], *words]
