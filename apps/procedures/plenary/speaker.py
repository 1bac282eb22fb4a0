"""A party or the minister: what it alone has looked up, and how its words are checked."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple, get_args

from apps.bills.provisions import Provision
from apps.chambers.snapshot import PartySnapshot
from apps.evidence.interface import FoundPassage
from apps.evidence.restrictions import LeakGuard
from apps.journal.interface import together
from apps.llm.interface import Source
from apps.llm.prompts import as_data
from apps.personas.persona import Member
from apps.procedures.plenary import replies
from apps.procedures.plenary.context import PlenaryContext
from apps.procedures.plenary.prompting import PROMPTS
from apps.procedures.plenary.record import Cast, Stance
from apps.procedures.shared.bill_lookup import MOST_NAMED, TaggedExtract
from apps.procedures.shared.persona_evidence import passages_for, search_library
from apps.procedures.shared.public_words import made_public
from apps.procedures.shared.rating.whole_bill import BillStake
from apps.procedures.shared.working_text import sources_of


class CastVote(NamedTuple):
    """One party's vote on one item, with the key of the call that gave it."""

    cast: Cast | None  # None if the call failed
    reason: str
    call: str


class Speaker:
    """A party or the minister, with what it alone has read."""

    def __init__(self, context: PlenaryContext, member: Member, party: PartySnapshot | None) -> None:
        self.id = member.id
        self.party = party  # None for the minister
        self.extract = TaggedExtract([])  # of the bill, if that is too long to have whole
        self.stake: BillStake | None = None  # where code works it out
        self.read: set[str] = set()
        self.unprepared = 0  # terms in which its look-up got no answer
        self._context = context
        self.member = member
        self._found: list[FoundPassage] = []  # for this term
        self._ever_found: list[FoundPassage] = []
        self._guard = LeakGuard(())
        self._persona = PROMPTS.part("speaker", member=member, party=party, chamber=context.chamber)
        self._own = [self._persona, party.positions if party else ""]

    @property
    def amendable(self) -> dict[str, Provision]:
        """By tag, the provisions whose text it has."""
        lookup = self._context.lookup
        return {lookup.tags[each.key]: each for each in (lookup.whole or self.extract).provisions}

    @property
    def stances(self) -> tuple[Stance, ...]:
        """A party with a clear stake cannot speak for the other side."""
        if self.party is None:
            return ()
        side = self.stake.side if self.stake else None
        return tuple(each for each in get_args(Stance) if side is None or each.endswith(side))

    async def weigh_the_bill(self) -> None:
        if self.party and (impact := self._context.lookup.impact):
            self.stake = await impact.stake_of(self.member, "champions")

    async def prepare(self, term: int, debate: Sequence[str]) -> None:
        """It chooses what to read of the bill, the library and its own past votes."""
        context = self._context
        key = f"term{term}/{self.id}/prepare"
        lookup = context.lookup
        holdings = context.library.holdings
        names = self.member.names
        record_in_library = bool(self.party and holdings.open_to(names, record=True))
        tools: dict[str, Any] = {
            "listed": () if lookup.whole else tuple(lookup.listed),
            "library": bool(holdings.open_to(names)),
            "votes": record_in_library or context.roll_calls.has_any_of(self.id),
        }
        if not any(tools.values()):
            return
        shared = context.short_opening if lookup.whole else lookup.contents
        wish = await self.ask(
            key, "prepare", replies.wishes(**tools), debate, shared=shared, most=MOST_NAMED, **tools
        )
        if wish is None:
            self.unprepared += 1
        if not lookup.whole:
            self.extract = (
                lookup.look_up(wish.provisions, wish.search_bill) if wish else lookup.look_up([], "")
            )
            self.read.update(each.key for each in self.extract.provisions)
        most = passages_for(context.window)
        subject = lookup.summary.purpose if lookup.summary else lookup.working_text.title
        results = await together(
            search_library(
                context.journal,
                f"{key}/{tool}",
                context.library,
                getattr(wish, f"search_{tool}", subject),
                names,
                most,
                self.id,
                tool == "votes",
            )
            for tool, held in (("library", tools["library"]), ("votes", record_in_library))
            if held
        )
        results = [*results, context.roll_calls.of(self.id, getattr(wish, "search_votes", subject), most)]
        self._found = [each for row in zip_longest(*results) for each in row if each]
        self._ever_found += self._found
        self._guard = LeakGuard.around(
            self._ever_found, [*context.texts, *context.names.values(), *self._own]
        )

    async def ask(
        self,
        key: str,
        template: str,
        reply: Any,
        lines: Sequence[str],
        *,
        shared: str = "",
        informed: bool = False,
        **values: Any,
    ) -> Any:
        """An `informed` prompt has the text and the evidence. The many others have only the summary."""
        context = self._context
        extract = self.extract if informed and self.extract.provisions else None
        found = self._found if informed else []
        evidence = [_as_shown(each) for each in found]
        if informed:
            letters = context.lookup.working_text.letters.lines(self.extract.provisions, whole_bill=True)
            evidence = [line for turn in zip_longest(letters, evidence) for line in turn if line]
        recorded = self.party.positions.splitlines() if self.party else []
        values |= {"persona": self._persona, "position": context.positions.get(self.id), "extract": extract}
        values["stake"] = self.stake
        lists = {"lines": lines, "evidence": evidence, "positions": recorded}
        opening = context.long_opening if informed else context.short_opening
        prompt = context.prompt(template, shared or opening, self.id, lists, **values)
        if informed:
            read = sources_of((context.lookup.whole or self.extract).provisions)
            fitted = [each for each in found if as_data(each.text) in prompt.task]
            prompt = replace(
                prompt, sources=(*read, *(Source(each.label, address=each.address) for each in fitted))
            )
        return await context.journal.ask(key, prompt, reply, tokens=context.sizes.reply_tokens)

    async def vote(self, key: str, put: Sequence[str], debate: Sequence[str]) -> list[CastVote]:
        reply = await self.ask(key, "vote", replies.ballot(len(put)), debate, informed=True, put=put)
        if reply is None:
            return [CastVote(None, "", key)] * len(put)
        return [CastVote(each.vote or "absent", self.checked(each.reason), key) for _, each in reply]

    def guarded(self, reply: Any) -> Any:
        """For a reply with a motion or an amendment, which would mean nothing with words withheld."""
        return self._guard.refusing(reply, replies.moved) if self._guard else reply

    def checked(self, text: str, heard: Sequence[str] = (), demand: bool = False) -> str:
        """Made public, with any quotation or figure marked that it cannot have read or heard."""
        heard = [*heard, *self._context.moved]
        known = [*self._own, *(each.as_cited for each in self._ever_found)]
        return made_public(text, self._guard, self._context.checker, known=known, heard=heard, demand=demand)


def _as_shown(passage: FoundPassage) -> str:
    label = f"{passage.label} (for your eyes only)" if passage.restricted else passage.label
    return f"{label}: {passage.text}"
