"""A plenary's record as its page and the memo show it."""

from collections.abc import Iterable
from functools import cached_property
from itertools import groupby, islice
from typing import Any, NamedTuple

from apps.chambers.snapshot import PartySnapshot
from apps.procedures.interface import RunEvent
from apps.procedures.plenary.counting import Shortfall, shortfall
from apps.procedures.plenary.notices import bill_vote
from apps.procedures.plenary.order_of_business import TERMS
from apps.procedures.plenary.record import Bidding, Contribution, Hansard, MovedItem, Vote
from apps.procedures.plenary.set_phrases import IN_DUTCH
from apps.procedures.shared.displaying import timeline
from apps.render.hemicycle import Dot, hemicycle

LISTS = {"said": "transcript", "bidding": "bidding", "vote": "votes"}
PHASES = {"term1": "First term", "term2": "Second term", "advice": "Advice", "votes": "Votes"}


class PartyRow(NamedTuple):
    """One party's row on the page: its seats, its speeches and its vote on the bill."""

    party: PartySnapshot
    dots: list[Dot]
    speeches: list[Contribution | None]  # in each term
    cast: str  # on the bill
    call: str

    @property
    def moved(self) -> bool:
        """From its first stance to its second, or to a vote that goes against either."""
        stances = [each.stance for each in self.speeches if each and each.stance]
        opposite = {"for": "against", "against": "for"}.get(self.cast)
        return len(set(stances)) > 1 or any(each.endswith(opposite) for each in stances if opposite)


class SpeakingTurn(NamedTuple):
    """A speech, with the bids to interrupt it and the exchanges that followed."""

    speech: Contribution
    exchanges: list[Contribution]
    bidding: Bidding | None


class Division(NamedTuple):
    """An item, or the bill, with its votes."""

    item: MovedItem | None
    advice: str
    votes: list[Vote]
    sides: dict[str, list[tuple[str, str, str]]]  # each party of the last vote, with its reason and its call
    short: Shortfall | None

    @property
    def vote(self) -> Vote | None:
        return self.votes[-1] if self.votes else None


class PlenaryDisplay:
    """A plenary as its page and the memo show it."""

    def __init__(self, record: Hansard, now: dict[str, Any] | None = None, linked: bool = True) -> None:
        """`now` has the latest of what the run has announced, and is None once it has ended."""
        announced = now or {}
        self.record = record
        self.linked = linked  # to the print, which a mediator's draft is not
        self.headline = announced.get("headline", "Starting.")
        self.floor = announced.get("floor", "")
        self.parties = record.house.parties if record.house else []
        self.names = {member.id: member.name for member in record.house.members} if record.house else {}
        self.items = {item.id: item for item in record.items}
        self.ended = now is None
        self._phase = len(PHASES) if now is None else list(PHASES).index(now.get("phase", "term1"))

    @classmethod
    def from_events(cls, events: Iterable[RunEvent]) -> "PlenaryDisplay":
        fields: dict[str, Any] = {name: [] for name in LISTS.values()}
        items = {}
        linked = True
        for kind, data in events:
            if kind == "stage":
                fields |= data
            elif kind == "item":
                items[data["id"]] = data
            elif kind in LISTS:
                fields[LISTS[kind]].append(data)
            elif kind == "starting_text":
                linked = False
        return cls(Hansard.model_validate(fields | {"items": list(items.values())}), fields, linked)

    @property
    def timeline(self) -> list[tuple[str, str]]:
        return timeline(PHASES.values(), self._phase)

    @cached_property
    def benches(self) -> list[PartyRow]:
        dots = iter(hemicycle(sum(party.seats for party in self.parties) or 1))
        vote = bill_vote(self.record)
        speeches = {
            (each.speaker, each.term): each for each in self.record.transcript if each.kind == "speech"
        }
        return [
            PartyRow(
                party,
                list(islice(dots, party.seats)),
                [speeches.get((party.id, term)) for term in (1, 2)],
                vote.parties[party.name] if vote else "",
                vote.calls[party.name] if vote else "",
            )
            for party in self.parties
        ]

    @cached_property
    def turns(self) -> list[SpeakingTurn]:
        bidding = {(each.term, each.floor): each for each in self.record.bidding}
        grouped = (
            (key, list(said)) for key, said in groupby(self.record.transcript, lambda e: (e.term, e.floor))
        )
        return [SpeakingTurn(said[0], said[1:], bidding.get(key)) for key, said in grouped]

    @property
    def terms(self) -> list[tuple[str, list[SpeakingTurn]]]:
        return [
            (PHASES[f"term{n}"], list(turns))
            for n, turns in groupby(self.turns, lambda each: each.speech.term)
        ]

    @property
    def speaking(self) -> list[SpeakingTurn]:
        in_debate = not self.ended and self._phase < len(TERMS)
        return self.turns[-1:] if in_debate else []

    @cached_property
    def bill(self) -> Division:
        return self._division(None)

    @cached_property
    def divisions(self) -> dict[str, Division]:
        return {item.id: self._division(item) for item in self.record.items}

    @property
    def groups(self) -> list[tuple[str, list[Division]]]:
        """The amendments and then the motions, with those that were carried first."""
        ordered = sorted(self.divisions.values(), key=lambda each: not (each.item and each.item.carried))
        kinds = ((f"{kind.capitalize()}s", kind) for kind in ("amendment", "motion"))
        return [
            (title, [each for each in ordered if each.item and each.item.kind == kind])
            for title, kind in kinds
        ]

    @property
    def counts(self) -> list[tuple[str, int, int, int]]:
        """For each kind, how many were carried, rejected, or neither."""
        found = []
        for title, own in self.groups:
            carried = sum(bool(each.item and each.item.carried) for each in own)
            rejected = sum(bool(each.item and each.item.fate == "rejected") for each in own)
            found.append((title, carried, rejected, len(own) - carried - rejected))
        return found

    def _division(self, item: MovedItem | None) -> Division:
        votes = [each for each in self.record.votes if each.item == (item.id if item else "bill")]
        advice: str = item.advice if item and item.advice else ""
        if item and item.advice and self.record.language == "nl":
            advice = f"{IN_DUTCH[item.advice]} ({advice})"
        sides: dict[str, list[tuple[str, str, str]]] = {}
        short = None
        if votes:
            vote = votes[-1]
            for party, cast in sorted(
                vote.parties.items(), key=lambda each: ("for", "against", "absent").index(each[1])
            ):
                side = "no answer" if party in vote.failed else cast
                sides.setdefault(side, []).append((party, vote.reasons.get(party, ""), vote.calls[party]))
            if vote.outcome != "adopted":
                quorum = self.record.house.rules.quorum if self.record.house else 0
                short = shortfall(vote, {party.name: party.seats for party in self.parties}, quorum)
        return Division(item, advice, votes, sides, short)
