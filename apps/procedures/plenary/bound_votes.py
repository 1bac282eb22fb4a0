"""The votes that code casts for a small model's party, which would else contradict its own speech."""

from collections.abc import Sequence

from apps.amendments.draft import Draft
from apps.amendments.net_changes import drafts_with
from apps.procedures.plenary.context import PlenaryContext
from apps.procedures.plenary.record import Cast, MovedItem
from apps.procedures.plenary.speaker import CastVote, Speaker
from apps.procedures.shared.rating.whole_bill import BillImpact


async def bound_vote(
    context: PlenaryContext, voter: Speaker, item: MovedItem | None, carried: Sequence[MovedItem]
) -> CastVote | None:
    """On an item or, with none, on the bill. None where the model is to be asked."""
    impact = context.lookup.impact
    if impact is None or not impact.in_two_steps:
        return None
    if item is None:
        return await _on_the_bill(context, impact, voter, carried)
    if item.mover == voter.id:
        return CastVote("for", "It moved this itself.", item.key)
    if item.kind == "amendment":
        stake = await impact.stake_in_amendment(voter.member, drafts_of(context, item))
        if stake and stake.side:
            return CastVote(stake.side, stake.account, f"champions/{voter.id}/")
    return None


def drafts_of(context: PlenaryContext, *items: MovedItem) -> list[Draft]:
    alterations = [each.alteration for item in items for each in item.drafted]
    return drafts_with(context.lookup.working_text.provisions, alterations)


async def _on_the_bill(
    context: PlenaryContext, impact: BillImpact, voter: Speaker, carried: Sequence[MovedItem]
) -> CastVote | None:
    """It spoke on the bill as printed, so its speech binds it only while its side is the same."""
    if not carried or voter.stake is None:
        return _as_it_spoke(context, voter)
    stake = await impact.stake_of(voter.member, "champions", drafts_of(context, *carried))
    if stake and stake.side == voter.stake.side:
        return _as_it_spoke(context, voter)
    if stake and stake.side:
        reason = f"The amendments carried have changed its stake. {stake.account}"
        return CastVote(stake.side, reason, f"champions/{voter.id}/")
    return None


def _as_it_spoke(context: PlenaryContext, voter: Speaker) -> CastVote | None:
    speeches = [each for each in context.record.transcript if each.speaker == voter.id and each.stance]
    if not speeches or speeches[-1].stance == "undecided":
        return None
    last = speeches[-1]
    cast: Cast = "against" if last.stance in ("against", "leaning against") else "for"
    return CastVote(cast, f"It votes as it last spoke: {last.position}", last.key)
