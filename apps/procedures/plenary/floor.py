"""One turn on the floor: a speech, the bids to interrupt it, the chair's grants, and the exchanges."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal

from apps.chambers.snapshot import CHAIR
from apps.journal.interface import together
from apps.llm.marks import told
from apps.procedures.plenary import replies
from apps.procedures.plenary.memory import Memory
from apps.procedures.plenary.order_of_business import OrderOfBusiness
from apps.procedures.plenary.record import Bid, Bidding, Contribution
from apps.procedures.plenary.set_phrases import motion_in_full
from apps.procedures.plenary.sitting import PlenaryContext
from apps.procedures.plenary.speaker import Speaker

HEARD = 12  # remarks


class Floor:
    def __init__(
        self, sitting: PlenaryContext, order: OrderOfBusiness, speakers: Mapping[str, Speaker], memory: Memory
    ) -> None:
        self._sitting, self._order, self._speakers, self._memory = sitting, order, speakers, memory
        self._journal = sitting.journal

    async def give(self, term: int, speaker: Speaker) -> None:
        key, name = f"term{term}/{speaker.id}", self._sitting.names[speaker.id]
        told_ = {
            "headline": f"Term {term}: {name} has the floor.",
            "floor": speaker.id,
            "phase": f"term{term}",
        }
        self._journal.emit(key, "stage", told_)
        turn: list[Contribution] = []
        both: list[Any] = [self._memory.summarised(f"{key}/summary"), self._hold(key, term, speaker, turn)]
        summarised, _ = await together(both)
        self._memory.advance(summarised, turn)

    async def _hold(self, key: str, term: int, speaker: Speaker, turn: list[Contribution]) -> None:
        turn.append(await self._speech(f"{key}/speech", term, speaker))
        if turn[0].text is None:
            return
        bidding = await self._bids(key, turn[0])
        for bid in (bid for party in bidding.granted for bid in bidding.bids if bid.party == party):
            other = self._speakers[bid.party]
            if await self._remark(
                f"{key}/interruption/{other.id}", "interruption", other, turn, point=bid.point
            ):
                self._order.spend(term, other.id)
                await self._remark(f"{key}/answer/{other.id}", "answer", speaker, turn, point="")

    async def _speech(self, key: str, term: int, speaker: Speaker) -> Contribution:
        sitting, rules = self._sitting, self._sitting.house.rules
        moving = term == 2 and speaker.party is not None
        budgets = {"motions": rules.motions * moving, "amendments": rules.amendments * moving}
        amendable = speaker.amendable if budgets["amendments"] else {}
        form = replies.speech(sitting.lengths, bool(speaker.party), **budgets, tags=tuple(amendable))
        tabled = [
            f"{sitting.names[each.mover]} moved {each.id}: {told(each.text)}"
            for each in self._order.pending()
        ]
        lines = [*self._memory.lines(), *tabled]
        values: dict[str, Any] = {"term": term, "party": speaker.party, "amendable": amendable, **budgets}
        reply = await speaker.ask(key, "speech", speaker.guarded(form), lines, informed=True, **values)
        said = Contribution(
            key=key, term=term, floor=speaker.id, speaker=speaker.id, kind="speech", text=None
        )
        if reply:
            self._table(key, speaker, reply)
            said.text = speaker.checked(reply.speech, self._heard())
        if reply and speaker.party:
            said.stance, said.position = reply.stance, speaker.checked(reply.position)
            sitting.positions[speaker.id] = f"{said.stance}: {told(said.position)}"
        return self._recorded(said)

    def _table(self, key: str, speaker: Speaker, reply: Any) -> None:
        items, language = [], self._sitting.record.language
        for motion in getattr(reply, "motions", ()):
            noting, considering = speaker.checked(motion.noting), speaker.checked(motion.considering)
            requests = speaker.checked(motion.requests, demand=True)
            formal = motion_in_full(language, noting, considering, requests)
            items.append(self._order.table("motion", speaker.id, key, requests, formal=formal))
        for change in getattr(reply, "amendments", ()):
            provision = speaker.amendable[change.provision].key
            items.append(
                self._order.table(
                    "amendment",
                    speaker.id,
                    key,
                    speaker.checked(change.change, demand=True),
                    provision=provision,
                )
            )
        for item in items:
            self._journal.emit(f"{item.id}/moved", "item", item.model_dump(mode="json"))

    async def _bids(self, key: str, speech: Contribution) -> Bidding:
        bidding = Bidding(key=f"{key}/chair", term=speech.term, floor=speech.floor)
        if not (bidders := self._order.bidders(speech.term, speech.floor)):
            return bidding
        said = [self._memory.worded(speech)]
        answers = await together(
            self._speakers[party].ask(
                f"{key}/bid/{party}",
                "bid",
                replies.BID,
                [],
                said=said,
                left=self._order.left(speech.term, party),
            )
            for party in bidders
        )
        for party, answer in zip(bidders, answers, strict=True):
            if answer is None:
                bidding.missing.append(party)
            elif answer.urgency:
                point = self._speakers[party].checked(answer.point, [speech.text or ""])
                bidding.bids.append(Bid(party=party, urgency=answer.urgency, point=point))
        if bidding.bids:
            await self._chair(bidding)
        self._sitting.record.bidding.append(bidding)
        self._journal.emit(bidding.key, "bidding", bidding.model_dump())
        return bidding

    async def _chair(self, bidding: Bidding) -> None:
        sitting, names = self._sitting, self._sitting.names
        bids, left = list(bidding.bids), partial(self._order.left, bidding.term)
        self._journal.random(f"{bidding.key}/order").shuffle(bids)
        bids.sort(key=lambda bid: -bid.urgency)
        lines = [
            f"{names[bid.party]} (urgency {bid.urgency}, turns left {left(bid.party)}): {told(bid.point)}"
            for bid in bids
        ]
        ids = {party.name: party.id for party in sitting.house.parties}
        prompt = sitting.prompt(
            "chair", sitting.short, CHAIR, {"lines": lines}, house=sitting.house, floor=names[bidding.floor]
        )
        reply: Any = await self._journal.ask(
            bidding.key, prompt, replies.grants(tuple(ids)), tokens=sitting.lengths.tokens
        )
        wanted = [ids[name] for name in reply.grant] if reply else []
        bidding.chaired = reply is not None
        bidding.granted, bidding.rulings = self._order.grant(
            bidding.term, bidding.floor, [bid.party for bid in bids], wanted
        )

    async def _remark(
        self,
        key: str,
        kind: Literal["interruption", "answer"],
        speaker: Speaker,
        turn: list[Contribution],
        point: str,
    ) -> bool:
        heard = [each for each in turn if each.text]
        said = [self._memory.worded(each) for each in (heard[0], *heard[1:][-1:])]
        form = replies.remark(self._sitting.lengths, kind)
        lines = self._memory.lines(positions=False)[:1]
        reply = await speaker.ask(
            key, kind, form, lines, informed=kind == "answer", said=said, point=told(point)
        )
        text = reply and speaker.checked(next(iter(reply))[1], self._heard())
        turn.append(
            self._recorded(
                Contribution(
                    key=key, term=turn[0].term, floor=turn[0].floor, speaker=speaker.id, kind=kind, text=text
                )
            )
        )
        return reply is not None

    def _heard(self) -> Sequence[str]:
        """What a speaker could be quoting: about the last turn's worth."""
        return [each.text for each in self._sitting.record.transcript[-HEARD:] if each.text]

    def _recorded(self, said: Contribution) -> Contribution:
        self._sitting.record.transcript.append(said)
        self._journal.emit(said.key, "said", said.model_dump())
        return said
