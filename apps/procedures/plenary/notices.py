"""A plenary's verdict in a sentence, and what a reader must be told that it lacks."""

from collections.abc import Iterable, Iterator

from apps.chambers.snapshot import ChamberSnapshot
from apps.evidence.restrictions import WITHHELD
from apps.procedures.plenary.context import PlenaryContext
from apps.procedures.plenary.record import Hansard, Vote
from apps.procedures.plenary.speaker import Speaker


def bill_vote(record: Hansard) -> Vote | None:
    return next((vote for vote in reversed(record.votes) if vote.kind == "bill"), None)


def finding(record: Hansard) -> str:
    vote = bill_vote(record)
    assert vote
    amendments = [item for item in record.items if item.kind == "amendment"]
    amended = " as amended" if any(item.carried for item in amendments) else ""
    doubt = ""
    if any(item.fate == "undecided" for item in amendments):
        doubt = " It voted on a text without the amendments that are undecided."
    tally = f"{vote.in_favour} seats for and {vote.against} against"
    if vote.outcome == "undecided":
        return f"The vote on the bill is undecided: {tally}, which missing answers could have turned."
    if vote.outcome == "no_quorum":
        return f"The vote on the bill had no quorum: {tally}."
    verb = "adopts" if vote.outcome == "adopted" else "rejects"
    return f"The simulated chamber {verb} the bill{amended}, with {tally}.{doubt}"


def notices(
    context: PlenaryContext, elected: ChamberSnapshot, speakers: Iterable[Speaker], failed_summaries: int
) -> Iterator[str]:
    chamber, record, lookup = context.chamber, context.record, context.lookup
    if chamber.parties != elected.parties:
        gone = [
            each.name for each in elected.parties if each.id not in {party.id for party in chamber.parties}
        ]
        was, now = (sum(p.seats for p in each.parties if p.coalition) for each in (elected, chamber))
        yield f"The seats were allocated anew from the same votes, so the coalition has {now}, and had {was}."
        if gone:
            yield f"These parties have no seat: {', '.join(gone)}."
    speakers = list(speakers)
    if not lookup.whole:
        read = {key for each in speakers for key in each.read}
        provisions = len(lookup.working_text.provisions)
        yield f"Speakers had a summary, and looked up {len(read)} of the {provisions} provisions."
    if lookup.unsummarised:
        yield f"The summary lacks {lookup.unsummarised} of the provisions, since calls for it failed."
    if not context.library.holdings.papers and not chamber.roll_calls:
        yield "The parties had only their descriptions, and no programmes or past votes."
    if WITHHELD in record.model_dump_json(include={"transcript", "bidding", "items", "votes"}):
        yield f"“{WITHHELD}” stands for words or a figure that a speaker took from a restricted document."
    for count, what in (
        (
            sum(each.text is None for each in record.transcript),
            "Speeches, interruptions and answers with no usable reply",
        ),
        (sum(len(each.missing) for each in record.bidding), "Bids with no usable reply"),
        (
            sum(not each.chaired for each in record.bidding),
            "Speeches that nobody could interrupt, as the chair failed",
        ),
        (
            sum(each.unprepared for each in speakers),
            "Look-ups with no usable reply, made from the summary instead",
        ),
        (failed_summaries, "Times that the rolling summary failed, and fell behind"),
        (context.crowded, "Prompts with no room for all of the debate, the evidence or the positions"),
        (
            sum(not each.advice and each.fate != "out of order" for each in record.items),
            "Items with no advice",
        ),
        (
            sum(bool(each.failed) for each in record.votes),
            "Votes with a party absent because its call failed",
        ),
    ):
        if count:
            yield f"{what}: {count}."
