"""Reads each party's terms off the speeches and votes of a plenary."""

from apps.chambers.head_count import SimulatedAmendment, SimulatedCount, Voter
from apps.chambers.snapshot import PartySnapshot
from apps.llm.marks import unmarked
from apps.procedures.plenary.notices import bill_vote
from apps.procedures.plenary.record import Hansard, MovedItem, Vote


def head_count(record: Hansard) -> SimulatedCount | None:
    final = bill_vote(record)
    if final is None or record.house is None:
        return None
    moved = dict(enumerate((each for each in record.items if each.kind == "amendment"), 1))
    carried = {number: item for number, item in moved.items() if item.carried}
    return SimulatedCount(
        [_voter(record, party, final, carried) for party in record.house.parties],
        [
            SimulatedAmendment(number, item.id, unmarked(item.text), item.fate_in_words, item.carried)
            for number, item in moved.items()
        ],
        list(final.failed),
    )


def _voter(record: Hansard, party: PartySnapshot, final: Vote, carried: dict[int, MovedItem]) -> Voter:
    """Its last speech was on the bill as printed, and its vote on the bill with all that was carried."""
    voted = final.parties[party.name]
    if party.name in final.failed or not carried:
        return Voter(party.name, voted == "for", seats=party.seats)
    stances = [each.stance for each in record.transcript if each.speaker == party.id and each.stance]
    stance = stances[-1] if stances else None
    casts = {vote.item: vote.parties[party.name] for vote in record.votes}
    # One that was taken over had no vote, as no party objected.
    opposed = frozenset(number for number, item in carried.items() if casts.get(item.id) == "against")
    everything = frozenset(carried)
    if voted != "for":
        lost_by = (opposed or everything) if stance in ("for", "leaning for") else frozenset()
        return Voter(party.name, stance == "for", stance == "leaning for", lost_by=lost_by, seats=party.seats)
    won_by = () if stance == "for" else (everything - opposed or everything,)
    return Voter(party.name, stance == "for", stance == "leaning for", won_by, seats=party.seats)
