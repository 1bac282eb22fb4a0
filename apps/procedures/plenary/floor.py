"""One turn on the floor: a speech, the bids to interrupt it, the chair's grants, and the exchanges."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal

from apps.chambers.snapshot import CHAIR
from apps.journal.interface import together
from apps.llm.marks import told
from apps.procedures.plenary import replies
from apps.procedures.plenary.context import PlenaryContext
from apps.procedures.plenary.memory import PlenaryMemory
from apps.procedures.plenary.order_of_business import OrderOfBusiness
from apps.procedures.plenary.record import Bid, Bidding, Contribution
from apps.procedures.plenary.set_phrases import motion_in_full
from apps.procedures.plenary.speaker import Speaker

HEARD = 12  # the latest remarks, which a speaker may quote


class Floor:
    """The floor of the chamber, which is given to one speaker at a time."""

    def __init__(
        self,
        context: PlenaryContext,
        order: OrderOfBusiness,
        speakers: Mapping[str, Speaker],
        memory: PlenaryMemory,
    ) -> None:
        self._context = context
        self._order = order
        self._speakers = speakers
        self._memory = memory
        self._journal = context.journal

    async def give(self, term: int, speaker: Speaker) -> None:
        key = f"term{term}/{speaker.id}"
        name = self._context.names[speaker.id]
        headline = f"Term {term}: {name} has the floor."
        self._journal.emit(key, "stage", {"headline": headline, "floor": speaker.id, "phase": f"term{term}"})
        await self._memory.record(f"{key}/summary", self._hold(key, term, speaker))

    async def _hold(self, key: str, term: int, speaker: Speaker) -> list[Contribution]:
        """Returns the speech, and then each interruption and answer."""
        speech = await self._speech(f"{key}/speech", term, speaker)
        turn = [speech]
        if speech.text is None:
            return turn
        bidding = await self._bids(key, speech)
        points = {bid.party: bid.point for bid in bidding.bids}
        for party in bidding.granted:
            other = self._speakers[party]
            turn.append(
                await self._remark(f"{key}/interruption/{party}", "interruption", other, turn, points[party])
            )
            if turn[-1].text is not None:
                self._order.spend(term, party)
                turn.append(await self._remark(f"{key}/answer/{party}", "answer", speaker, turn, point=""))
        return turn

    async def _speech(self, key: str, term: int, speaker: Speaker) -> Contribution:
        context = self._context
        rules = context.chamber.rules
        budgets = {"motions": 0, "amendments": 0}
        if term == 2 and speaker.party is not None:
            budgets = {"motions": rules.motions, "amendments": rules.amendments}
        amendable = speaker.amendable if budgets["amendments"] else {}
        form = replies.speech(context.sizes, speaker.stances, **budgets, tags=tuple(amendable))
        moved = [
            f"{context.names[each.mover]} moved {each.id}: {told(each.text)}"
            for each in self._order.pending()
        ]
        lines = [*self._memory.lines(), *moved]
        values: dict[str, Any] = {"term": term, "party": speaker.party, "amendable": amendable, **budgets}
        values["stances"] = speaker.stances
        reply = await speaker.ask(key, "speech", speaker.guarded(form), lines, informed=True, **values)
        said = Contribution(
            key=key, term=term, floor=speaker.id, speaker=speaker.id, kind="speech", text=None
        )
        if reply:
            self._move_items(key, speaker, reply)
            said.text = speaker.checked(reply.speech, self._heard())
        if reply and speaker.party:
            said.stance = reply.stance
            said.position = speaker.checked(reply.position)
            context.positions[speaker.id] = f"{said.stance}: {told(said.position)}"
        return self._recorded(said)

    def _move_items(self, key: str, speaker: Speaker, reply: Any) -> None:
        items = []
        language = self._context.record.language
        has_government = self._context.chamber.has_government
        for motion in getattr(reply, "motions", ()):
            noting, considering = speaker.checked(motion.noting), speaker.checked(motion.considering)
            requests = speaker.checked(motion.requests, demand=True)
            formal = motion_in_full(language, noting, considering, requests, has_government=has_government)
            items.append(self._order.move("motion", speaker.id, key, requests, formal=formal))
        for change in getattr(reply, "amendments", ()):
            provision = speaker.amendable[change.provision].key
            text = speaker.checked(change.change, demand=True)
            items.append(self._order.move("amendment", speaker.id, key, text, provision=provision))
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
                left=self._order.interruptions_left(speech.term, party),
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
        self._context.record.bidding.append(bidding)
        self._journal.emit(bidding.key, "bidding", bidding.model_dump())
        return bidding

    async def _chair(self, bidding: Bidding) -> None:
        context = self._context
        names = context.names
        bids = list(bidding.bids)
        left = partial(self._order.interruptions_left, bidding.term)
        self._journal.random(f"{bidding.key}/order").shuffle(bids)
        bids.sort(key=lambda bid: -bid.urgency)
        lines = [
            f"{names[bid.party]} (urgency {bid.urgency}, turns left {left(bid.party)}): {told(bid.point)}"
            for bid in bids
        ]
        ids = {party.name: party.id for party in context.chamber.parties}
        prompt = context.prompt(
            "chair",
            context.short_opening,
            CHAIR,
            {"lines": lines},
            chamber=context.chamber,
            floor=names[bidding.floor],
        )
        reply: Any = await self._journal.ask(
            bidding.key, prompt, replies.grants(tuple(ids)), tokens=context.sizes.reply_tokens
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
        turn: Sequence[Contribution],
        point: str,
    ) -> Contribution:
        """The speaker hears the speech, and the latest remark on it."""
        speech, *remarks = [each for each in turn if each.text]
        said = [self._memory.worded(each) for each in (speech, *remarks[-1:])]
        form = replies.remark(self._context.sizes, kind)
        lines = self._memory.first_line()
        reply = await speaker.ask(
            key, kind, form, lines, informed=kind == "answer", said=said, point=told(point)
        )
        text = None
        if reply:
            text = speaker.checked(getattr(reply, replies.REMARK_FIELDS[kind]), self._heard())
        return self._recorded(
            Contribution(
                key=key, term=turn[0].term, floor=turn[0].floor, speaker=speaker.id, kind=kind, text=text
            )
        )

    def _heard(self) -> Sequence[str]:
        """What a speaker could be quoting: about the last turn's worth."""
        return [each.text for each in self._context.record.transcript[-HEARD:] if each.text]

    def _recorded(self, said: Contribution) -> Contribution:
        self._context.record.transcript.append(said)
        self._journal.emit(said.key, "said", said.model_dump())
        return said
