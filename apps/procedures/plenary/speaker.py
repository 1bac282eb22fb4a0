"""A party or the minister: what it alone has looked up, and how its words are checked."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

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
from apps.procedures.plenary.record import Cast
from apps.procedures.shared.bill_lookup import MOST_NAMED, TaggedExtract
from apps.procedures.shared.persona_evidence import passages_for, search_library
from apps.procedures.shared.public_words import made_public
from apps.procedures.shared.working_text import sources_of


class CastVote(NamedTuple):
    cast: Cast | None  # None if the call failed
    reason: str
    call: str


class Speaker:
    def __init__(self, sitting: PlenaryContext, member: Member, party: PartySnapshot | None) -> None:
        self.id = member.id
        self.party = party  # None for the minister
        self.extract = TaggedExtract([])  # of the bill, if that is too long to have whole
        self.read: set[str] = set()
        self.unprepared = 0  # terms in which its look-up got no answer
        self._sitting = sitting
        self._member = member
        self._found: list[FoundPassage] = []  # for this term
        self._ever_found: list[FoundPassage] = []
        self._shield = LeakGuard(())
        self._persona = PROMPTS.part("speaker", member=member, party=party, house=sitting.house)
        self._own = [self._persona, party.positions if party else ""]

    @property
    def amendable(self) -> dict[str, Provision]:
        """By tag, the provisions whose text it has."""
        papers = self._sitting.papers
        return {papers.tags[each.key]: each for each in (papers.whole or self.extract).provisions}

    async def prepare(self, term: int, debate: Sequence[str]) -> None:
        """It chooses what to read of the bill, the library and its own past votes."""
        sitting = self._sitting
        key = f"term{term}/{self.id}/prepare"
        papers = sitting.papers
        holdings = sitting.library.holdings
        names = self._member.names
        tools: dict[str, Any] = {
            "listed": () if papers.whole else tuple(papers.listed),
            "library": bool(holdings.open_to(names)),
            "votes": bool(self.party and holdings.open_to(names, record=True)),
        }
        if not any(tools.values()):
            return
        shared = sitting.short_opening if papers.whole else papers.contents
        wish = await self.ask(
            key, "prepare", replies.wishes(**tools), debate, shared=shared, most=MOST_NAMED, **tools
        )
        if wish is None:
            self.unprepared += 1
        if not papers.whole:
            self.extract = (
                papers.look_up(wish.provisions, wish.search_bill) if wish else papers.look_up([], "")
            )
            self.read.update(each.key for each in self.extract.provisions)
        most = passages_for(sitting.window)
        subject = papers.briefing.purpose if papers.briefing else papers.matter.title
        results = await together(
            search_library(
                sitting.journal,
                f"{key}/{tool}",
                sitting.library,
                getattr(wish, f"search_{tool}", subject),
                names,
                most,
                self.id,
                tool == "votes",
            )
            for tool in ("library", "votes")
            if tools[tool]
        )
        self._found = [each for row in zip_longest(*results) for each in row if each]
        self._ever_found += self._found
        self._shield = LeakGuard.around(
            self._ever_found, [*sitting.texts, *sitting.names.values(), *self._own]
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
        sitting = self._sitting
        extract = self.extract if informed and self.extract.provisions else None
        found = self._found if informed else []
        evidence = [_as_shown(each) for each in found]
        recorded = self.party.positions.splitlines() if self.party else []
        values |= {"persona": self._persona, "position": sitting.positions.get(self.id), "extract": extract}
        lists = {"lines": lines, "evidence": evidence, "positions": recorded}
        opening = sitting.long_opening if informed else sitting.short_opening
        prompt = sitting.prompt(template, shared or opening, self.id, lists, **values)
        if informed:
            read = sources_of((sitting.papers.whole or self.extract).provisions)
            fitted = [each for each in found if as_data(each.text) in prompt.task]
            prompt = replace(
                prompt, sources=(*read, *(Source(each.label, address=each.address) for each in fitted))
            )
        return await sitting.journal.ask(key, prompt, reply, tokens=sitting.sizes.reply_tokens)

    async def vote(self, key: str, put: Sequence[str], debate: Sequence[str]) -> list[CastVote]:
        reply = await self.ask(key, "vote", replies.ballot(len(put)), debate, informed=True, put=put)
        if reply is None:
            return [CastVote(None, "", key)] * len(put)
        return [CastVote(each.vote or "absent", self.checked(each.reason), key) for _, each in reply]

    def guarded(self, reply: Any) -> Any:
        """For a reply with a motion or an amendment, which would mean nothing with words withheld."""
        return self._shield.refusing(reply, replies.moved) if self._shield else reply

    def checked(self, text: str, heard: Sequence[str] = (), demand: bool = False) -> str:
        """Made public, with any quotation or figure marked that it cannot have read or heard."""
        heard = [*heard, *self._sitting.moved]
        known = [*self._own, *(each.as_cited for each in self._ever_found)]
        return made_public(
            text, self._shield, self._sitting.quotable, known=known, heard=heard, demand=demand
        )


def _as_shown(passage: FoundPassage) -> str:
    label = f"{passage.label} (for your eyes only)" if passage.restricted else passage.label
    return f"{label}: {passage.text}"
