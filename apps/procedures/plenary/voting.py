"""The votes: on amendments, on the bill as amended, and on motions. Parties vote apart, and code counts."""

from collections.abc import Mapping, Sequence
from typing import Final, Literal

from apps.amendments.anchors import PrintText
from apps.journal.interface import together
from apps.llm.marks import told
from apps.procedures.plenary.ballot_wording import advised, as_put
from apps.procedures.plenary.bound_votes import bound_vote, drafts_of
from apps.procedures.plenary.context import PlenaryContext
from apps.procedures.plenary.counting import count
from apps.procedures.plenary.order_of_business import OrderOfBusiness, clash, furthest_first
from apps.procedures.plenary.record import MovedItem, Vote
from apps.procedures.plenary.speaker import CastVote, Speaker

BILL: Final = "bill"
Kind = Literal["amendment", "bill", "motion"]


Ballots = dict[str, CastVote]  # on one item, by party


class Voting:
    """The votes at the end of a plenary, in their order."""

    def __init__(
        self,
        context: PlenaryContext,
        order: OrderOfBusiness,
        speakers: Mapping[str, Speaker],
        debate: list[str],
        size: int,
    ) -> None:
        self._context = context
        self._order = order
        self._debate = debate
        self._size = 1 if context.sizes.terse else size
        self._voters = {party.name: speakers[party.id] for party in context.chamber.parties}
        self._seats = {party.name: party.seats for party in context.chamber.parties}

    async def hold(self) -> None:
        amendments = furthest_first(self._order.pending("amendment"))
        await self._on_items("amendment", amendments)
        carried = [each for each in amendments if each.carried]
        title = (
            "The bill, as amended by the amendments that were carried" if carried else "The bill as a whole"
        )
        # First, so that they are the last to be left out for want of room.
        self._debate = [*(f"Carried: {as_put(each, self._context)}" for each in carried), *self._debate]
        ballots = await self._ballots(BILL, {BILL: title})
        await self._decide(BILL, BILL, title, ballots[BILL])
        await self._on_items("motion", self._order.pending("motion"))

    async def _on_items(self, kind: Kind, items: Sequence[MovedItem]) -> None:
        context = self._context
        put = dict(
            zip((each.id for each in items), await together(map(self._on_the_ballot, items)), strict=True)
        )
        ballots = await self._ballots(f"{kind}s", put)
        text = PrintText(context.lookup.working_text.sections)
        for item in items:
            own = ballots[item.id]
            if rival := next((each for each in items if each.carried and clash(text, each, item)), None):
                item.settle("fallen", f"It cannot stand with {rival.id}, which was carried first.")
            elif rival := next((e for e in items if e.fate == "undecided" and clash(text, e, item)), None):
                item.settle("undecided", f"It cannot stand with {rival.id}, which is undecided.")
            elif item.advice == "take over" and all(each.cast in ("for", "absent") for each in own.values()):
                item.settle(
                    "taken over", f"The {context.chamber.adviser} took it over, and no party objected."
                )
            else:
                outcome = (await self._decide(kind, item.id, put[item.id], own)).outcome
                assert outcome != "tied"
                item.fate = outcome
            context.journal.emit(f"{item.id}/decided", "item", item.model_dump(mode="json"))

    async def _on_the_ballot(self, item: MovedItem) -> str:
        """An amendment comes with the note on its effect, if there is room."""
        context = self._context
        put = advised(as_put(item, context), item.advice, context.chamber.adviser)
        if item.kind == "motion" or context.lookup.impact is None:
            return put
        notes = await together(
            map(context.lookup.impact.raters.notes.on_amendments, drafts_of(context, item))
        )
        effect = " ".join(told(note.instead) for note in notes if note)
        explained = f"{put} A neutral note on its effect: {effect}"
        return explained if effect and len(explained) <= context.longest_item else put

    async def _decide(self, kind: Kind, item: str, put: str, ballots: Ballots, second: bool = False) -> Vote:
        context = self._context
        casts = {party: each.cast for party, each in ballots.items() if each.cast}
        counted = count(self._seats, casts, context.chamber.rules, second)
        vote = Vote.model_validate(
            {
                "kind": kind,
                "item": item,
                "second": second,
                "parties": {party: casts.get(party, "absent") for party in self._seats},
                "for": counted.in_favour,
                "against": counted.against,
                "outcome": counted.outcome,
                "failed": [party for party in self._seats if party not in casts],
                "reasons": {party: ballots[party].reason for party in casts},
                "calls": {party: each.call for party, each in ballots.items()},
            }
        )
        context.record.votes.append(vote)
        context.journal.emit(f"{item}/vote{2 if second else 1}", "vote", vote.model_dump())
        if not counted.again:
            return vote
        again = await self._ballots(f"{item}-again", {item: f"{put} The first vote on it was tied."})
        return await self._decide(kind, item, put, again[item], second=True)

    async def _ballots(self, name: str, put: Mapping[str, str]) -> dict[str, Ballots]:
        found: dict[str, Ballots] = {item: {} for item in put}

        async def ask(party: str, key: str, items: Sequence[str]) -> None:
            choices = await self._voters[party].vote(key, [put[each] for each in items], self._debate)
            for item, choice in zip(items, choices, strict=True):
                found[item][party] = choice

        moved = {each.id: each for each in self._order.items}
        carried = [each for each in self._order.items if each.kind == "amendment" and each.carried]

        async def cast(party: str, voter: Speaker) -> None:
            for item in put:
                if bound := await bound_vote(self._context, voter, moved.get(item), carried):
                    found[item][party] = bound
            free = {item: words for item, words in put.items() if party not in found[item]}
            sheets = enumerate(self._sheets(f"votes/{name}/{party}", free), 1)
            await together(ask(party, f"votes/{name}/{voter.id}/{number}", items) for number, items in sheets)

        await together(cast(party, voter) for party, voter in self._voters.items())
        return {item: {party: own[party] for party in self._seats} for item, own in found.items()}

    def _sheets(self, key: str, put: Mapping[str, str]) -> list[list[str]]:
        """Each party has the items in an order of its own, so that no place on the sheet favours any."""
        sheets: list[list[str]] = []
        for item in self._context.journal.random(key).sample(list(put), len(put)):
            if sheets and self._fits([*sheets[-1], item], put):
                sheets[-1].append(item)
            else:
                sheets.append([item])
        return sheets

    def _fits(self, sheet: Sequence[str], put: Mapping[str, str]) -> bool:
        return (
            len(sheet) <= self._size and sum(len(put[each]) for each in sheet) <= self._context.longest_item
        )
